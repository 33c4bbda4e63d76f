// Package duckdb reads DuckDB files, and loads exports into one.
package duckdb

import (
	"context"
	"io"

	"github.com/typejig/typejig/drivers/files"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
)

// Options overrule what is detected in a file.
//
// Deprecated: Use project.ReadOptions, which has these and more.
type Options struct {
	Format        string   `yaml:"format"`
	Delimiter     string   `yaml:"delimiter"`
	Quote         *string  `yaml:"quote"`
	Header        *bool    `yaml:"header"`
	Skip          *int     `yaml:"skip"`
	NullValues    []string `yaml:"null_values"`
	KeepEmptyRows bool     `yaml:"keep_empty_rows"`
	Locale        string   `yaml:"locale"`
	Encoding      string   `yaml:"encoding"`
	Infer         *bool    `yaml:"infer"`
	Flatten       bool     `yaml:"flatten"`
}

// Files is one or more files of one format, read as one table.
//
// Deprecated: Use files.Files.
type Files struct {
	files *files.Files
	table schema.Table
}

// OpenFiles prepares the files at paths, where "-" is stdin.
//
// Deprecated: Use files.Open.
func OpenFiles(ctx context.Context, paths []string, stdin io.Reader, options Options) (*Files, error) {
	opened, err := files.Open(ctx, project.FileRequest{Paths: paths, Stdin: stdin, ReadOptions: project.ReadOptions{
		Format: options.Format, Delimiter: options.Delimiter, Quote: options.Quote, Header: options.Header,
		Skip: options.Skip, NullValues: options.NullValues, KeepEmptyRows: options.KeepEmptyRows,
		Locale: options.Locale, Encoding: options.Encoding, Infer: options.Infer, Flatten: options.Flatten,
	}})
	if err != nil {
		return nil, err
	}
	return &Files{files: opened}, nil
}

// Describe reads every row, and must come before Read.
func (f *Files) Describe(ctx context.Context) (table schema.Table, err error) {
	f.table, err = f.files.Describe(ctx)
	return f.table, err
}

// Read appends the rows of every file, in order.
func (f *Files) Read(ctx context.Context, scan export.Scan, rows *export.Rows) error {
	return f.files.Read(ctx, scan, rows)
}

// Locate names the row at an index, from 0, as in "orders.csv line 17".
func (f *Files) Locate(ctx context.Context, row int64) string {
	return export.Locate(ctx, f.files, f.table, row)
}

// Close removes the temporary copies.
func (f *Files) Close() error { return f.files.Close() }

// IsEmpty reports whether a column of files had no value to infer its type from.
//
// Deprecated: Use files.IsEmpty.
func IsEmpty(c schema.Column) bool { return files.IsEmpty(c) }
