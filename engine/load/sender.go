package load

import (
	"context"
	"slices"

	"github.com/typejig/typejig/engine/dialect"
)

// The template's statements for a load with casts: one makes a temporary table of the file's types, one takes
// rows into it, one casts those into the table, and one drops it.
const (
	stage     dialect.Statement = "stage"
	fillStage dialect.Statement = "fill_stage"
	castStage dialect.Statement = "cast_stage"
	dropStage dialect.Statement = "drop_stage"
)

// Sender fills a table for a database that cannot read the export's files, and is sent their rows instead.
type Sender struct {
	Plan *dialect.Plan
	// Direct is the template's statement that takes rows straight into the table.
	Direct dialect.Statement
	// Stage runs the statement that makes the temporary table.
	Stage func(context.Context, dialect.Statement) error
	// Send runs SQL that takes the export's rows, and Cast SQL that moves them on from the temporary table.
	Send, Cast rowStep
	// IsFollowed is set if another load may need the temporary table's name before the session ends.
	IsFollowed bool
}

// rowStep runs SQL, and returns how many rows the database says it has taken.
type rowStep = func(ctx context.Context, sql string) (int64, error)

// Fill is Session.Fill.
func (s Sender) Fill(ctx context.Context) (int64, error) {
	hasCast := func(c dialect.Spec) bool { return c.CastSQL != "" }
	if !slices.ContainsFunc(s.Plan.Columns, hasCast) {
		return s.run(ctx, s.Direct, s.Send)
	}
	if err := s.Stage(ctx, stage); err != nil {
		return 0, err
	}
	if _, err := s.run(ctx, fillStage, s.Send); err != nil {
		return 0, err
	}
	rows, err := s.run(ctx, castStage, s.Cast)
	if err == nil && s.IsFollowed {
		err = s.Stage(ctx, dropStage)
	}
	return rows, err
}

func (s Sender) run(ctx context.Context, statement dialect.Statement, by rowStep) (int64, error) {
	sql, err := s.Plan.Render(statement)
	if err != nil {
		return 0, err
	}
	return by(ctx, sql)
}
