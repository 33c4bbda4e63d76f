// Package duckdb reads files, CSV and JSON through embedded DuckDB, and loads
// exports into a DuckDB file. DuckDB splits the text; the types are inferred
// here, because its own inference rounds long numbers and guesses at dates.
package duckdb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/typejig/typejig/drivers/duckdb/internal/infer"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// The limits of a file.
const (
	maxRowBytes = 32 << 20
	maxColumns  = 20_000
)

// Files is one or more files of one format, read as one table.
type Files struct {
	fileSet
	paths []string
	spool spool
}

// fileSet is the files of one format.
type fileSet interface {
	Describe(ctx context.Context) (schema.Table, error)
	export.Reader
	export.Locator
}

// OpenFiles prepares the files at paths, where "-" is stdin.
func OpenFiles(ctx context.Context, paths []string, stdin io.Reader, options Options) (*Files, error) {
	if err := options.validate(); err != nil {
		return nil, fmt.Errorf("read: %w", err)
	}
	f := &Files{paths: paths}
	inputs := make([]input, len(paths))
	for i, path := range paths {
		var err error
		if inputs[i], err = f.spool.prepare(ctx, path, stdin, options); err != nil {
			return nil, errors.Join(err, f.Close())
		}
	}
	if i := slices.IndexFunc(inputs, func(in input) bool { return in.kind != inputs[0].kind }); i >= 0 {
		err := fmt.Errorf("%s is %s, but %s is %s: one export reads one format, so narrow the glob",
			inputs[0].name, inputs[0].kind, inputs[i].name, inputs[i].kind)
		return nil, errors.Join(err, f.Close())
	}
	switch inputs[0].kind {
	case schema.JSONSource:
		f.fileSet = &jsonFileSet{inputs: inputs, options: options}
	case schema.ParquetSource:
		f.fileSet = &parquetFileSet{inputs: inputs}
	default:
		f.fileSet = &csvFileSet{inputs: inputs, options: options}
	}
	return f, nil
}

// Describe reads every row, and must come before Read.
func (f *Files) Describe(ctx context.Context) (schema.Table, error) {
	table, err := f.fileSet.Describe(ctx)
	table.Findings = append(table.Findings, partitionFindings(f.paths, table.Columns)...)
	return table, err
}

// IsEmpty reports whether a column of files had no value to infer its type from.
func IsEmpty(c schema.Column) bool { return c.Native == infer.Empty }

// Close removes the temporary copies.
func (f *Files) Close() error { return os.RemoveAll(f.spool.folder) }

// rowCounts has the rows of each file of a set.
type rowCounts []int64

func (counts rowCounts) total() (rows int64) {
	for _, count := range counts {
		rows += count
	}
	return rows
}

// find turns a row of the set into a file, and a row of that file.
func (counts rowCounts) find(row int64) (file int, within int64) {
	for file < len(counts)-1 && row >= counts[file] {
		file, row = file+1, row-counts[file]
	}
	return file, row
}

// appendRow hands the engine one row of text cells, of which nil is NULL.
func appendRow(cells [][]byte, rows *export.Rows) error {
	size := 0
	for i, cell := range cells {
		size += len(cell)
		if cell == nil {
			rows.Columns[i].AppendNull()
		} else {
			rows.Columns[i].AppendBytes(cell)
		}
	}
	return rows.End(size)
}

func changedError(in input) error {
	return fmt.Errorf("%s changed while it was being read: run again once it is complete", in.name)
}
