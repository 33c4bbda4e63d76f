// Package export moves rows from a source to files in an effective layout. It
// declares the interfaces that drivers implement, and knows none of them.
package export

import (
	"context"
	"errors"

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
	// SeekKey returns a value of scan.Key, or nil if there is no such row. It ignores the scan's conditions.
	SeekKey(ctx context.Context, scan Scan, seek Seek) (Key, error)
	Count(ctx context.Context, scan Scan) (int64, error)
	Close() error
}

// Seek finds a row in key order: the last, or the one that lies Skip rows past the first after a key.
type Seek struct {
	After Key
	Skip  int64
	Last  bool
}

// Splitter is a Reader whose workers can share a snapshot.
type Splitter interface {
	// Split calls read with at most count slices that cover the scan, and that are valid until it returns.
	Split(ctx context.Context, scan Scan, count int, read func([]Slice) error) error
}

// Slice is one worker's share of a snapshot, in the Splitter's own terms. The zero value is every row.
type Slice struct{ Snapshot, Condition string }

// TransientError is a fault of the connection or the server that may pass.
type TransientError struct{ Err error }

func (e TransientError) Error() string { return e.Err.Error() }

func (e TransientError) Unwrap() error { return e.Err }

// ErrSilent is wrapped by the error for a server or a store that was given up because it sent nothing.
var ErrSilent = errors.New("has been silent")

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
	// Materialized is set for a view that stores its rows.
	Materialized bool
	// ParentSchema and Parent name a table whose own export has all of this one's rows and columns.
	ParentSchema, Parent string
}

// Restricted is a Database that can name the tables which Relations leaves out because the user may not read them.
type Restricted interface {
	Unreadable(ctx context.Context) ([]Relation, error)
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
	// Range narrows the rows by the columns of Key.
	Key   []schema.Column
	Range Range
	Slice Slice
	// Count, if set, gets a database's own count of the rows of all slices, in the read's snapshot.
	Count *int64
	// TextEncoding is as in Input.
	TextEncoding string
}

// ScanColumn is a source column, and the form in which to deliver it. A column
// in TypedForm fills a vector of its own type. In the other forms it fills a
// vector of strings, with the source's own text, JSON or bytes.
type ScanColumn struct {
	Column schema.Column
	Form   schema.Form
}
