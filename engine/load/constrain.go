package load

import (
	"context"

	"github.com/typejig/typejig/engine/dialect"
)

// TableName names a table of a destination. Without a schema, it is where the connection finds it.
type TableName struct{ Schema, Name string }

// Constrainer is a Destination that can give its tables their constraints.
type Constrainer interface {
	// Constraints returns those that each of some tables has.
	Constraints(ctx context.Context, tables []TableName) ([]dialect.Existing, error)
	// Constrain runs the SQL of each in turn, and stops with a ConstraintError at the first that fails.
	// Where the database can, it then undoes the others.
	Constrain(ctx context.Context, constraints []dialect.Constraint) error
}

// ConstraintError is a constraint that the database has refused.
type ConstraintError struct {
	dialect.Constraint
	Err error
	// Undone is set if those before it have been taken back.
	Undone bool
}

func (e ConstraintError) Error() string {
	rest := "those before it stay, and another run adds the rest"
	if e.Undone {
		rest = "no constraint was added"
	}
	return "the database refuses " + e.What + ", so " + rest + ": " + e.Err.Error()
}

func (e ConstraintError) Unwrap() error { return e.Err }
