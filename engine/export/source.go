// Package export moves rows from a source to files in an effective layout. It
// declares the interfaces that drivers implement, and knows none of them.
package export

import (
	"context"

	"github.com/typejig/typejig/engine/schema"
)

// Reader streams the rows of a table, query or file.
type Reader interface {
	// Read appends every row of scan to rows, and returns the first error of rows.End.
	Read(ctx context.Context, scan Scan, rows *Rows) error
}

// Locator is a Reader whose rows have a place that a person can find.
type Locator interface {
	// Locate names the row at an index, from 0, as in "orders.csv line 17".
	// It is called for a few misfits only, and may read the source again.
	Locate(ctx context.Context, row int64) string
}

// Database is a connection to a server. It only ever reads.
type Database interface {
	Reader
	// Relations lists the user's tables and views in order of schema and name.
	Relations(ctx context.Context) ([]Relation, error)
	// Describe returns a table for each relation, in a fixed number of queries.
	Describe(ctx context.Context, relations []Relation) ([]schema.Table, error)
	// DescribeQuery returns the columns of a query without running it.
	DescribeQuery(ctx context.Context, query string) (schema.Table, error)
	Close() error
}

// Relation is a table or view of a Database.
type Relation struct {
	Schema, Name string
	// View is set for views, materialized or not.
	View bool
	// Partition is set for a table whose rows are also read through its parent.
	Partition bool
	// Unqualified is set where the connection finds the relation by its name alone.
	Unqualified bool
	// Elsewhere is set for a relation of another database than the URL names.
	// Only a pattern that names its schema finds it.
	Elsewhere bool
}

// Scan says what a Reader is to read.
type Scan struct {
	// Table is as the driver described it.
	Table schema.Table
	// Query, if set, is what Table describes.
	Query string
	// Where is the user's SQL condition on the rows, if any.
	Where   string
	Columns []ScanColumn
}

// ScanColumn is a source column, and the form in which to deliver it. A column
// in TypedForm fills a vector of its own type. In the other forms it fills a
// vector of strings, with the source's own text or with JSON.
type ScanColumn struct {
	Column schema.Column
	Form   schema.Form
}
