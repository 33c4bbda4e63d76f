// Package files reads CSV, JSON, xlsx and Parquet files as one table: from disk, a bucket or standard input,
// compressed or in a zip archive. It reads text first for the types that hold every value, unless those are
// published, and then for the rows, each time in blocks that all the cores share.
package files

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/typejig/typejig/drivers/files/internal/infer"
	"github.com/typejig/typejig/drivers/files/internal/input"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/cores"
)

// Files is one or more files of one format, read as one table.
type Files struct {
	options options
	opener  *input.Opener
	inputs  []*input.Input
	// files is set by Describe.
	files []file
}

// format makes one table of the files of one kind.
type format interface {
	// survey reads a file for its columns. It is called for several files at once.
	survey(ctx context.Context, in *input.Input) (file, error)
	// types returns the columns of the files that have joined so far, with their names and types at least.
	types() []schema.Column
	// describe gives a table its columns, once all the files have joined.
	describe(table *schema.Table) error
}

// file is one that has been surveyed.
type file interface {
	// join adds the file's columns to its format's. It is called for one file after another.
	join() (summary, error)
	read(ctx context.Context, scan export.Scan, rows *export.Rows) error
}

// summary is what a survey has found in one file.
type summary struct {
	names    []string
	rows     int64
	findings []schema.Finding
}

// Open prepares some files. It fails if one cannot be reached, or if they are not all of one format.
func Open(ctx context.Context, request project.FileRequest) (*Files, error) {
	o, err := newOptions(request)
	if err != nil {
		return nil, fmt.Errorf("read: %w", err)
	}
	f := &Files{options: o}
	settings := input.Settings{Format: o.Format, Encoding: o.Encoding, Member: o.Member}
	if f.opener, err = input.NewOpener(settings, request.Stdin); err != nil {
		return nil, err
	}
	if err := f.openInputs(ctx, request.Paths); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// atOnce is how many files are opened at the same time, which for objects is mostly waiting.
const atOnce = 8

func (f *Files) openInputs(ctx context.Context, paths []string) error {
	err := each(ctx, atOnce, paths, f.opener.Open, func(opened []*input.Input) error {
		f.inputs = append(f.inputs, opened...)
		return nil
	})
	if err != nil {
		return err
	}
	if len(f.inputs) == 0 {
		return errors.New("there is no file to read")
	}
	first := f.inputs[0]
	if i := slices.IndexFunc(f.inputs, func(in *input.Input) bool { return in.Kind != first.Kind }); i >= 0 {
		return fmt.Errorf("%s is %s, but %s is %s: one export reads one format, so narrow the glob, "+
			"or in an archive set read: {member: ...}", first.Name, first.Kind, f.inputs[i].Name, f.inputs[i].Kind)
	}
	return nil
}

// each does some work for several items at once, and passes on the results in order.
func each[Item, Result any](
	ctx context.Context, width int, items []Item,
	work func(context.Context, Item) (Result, error), use func(Result) error,
) error {
	return cores.InOrder(ctx, width, func(ctx context.Context, start func(func() (Result, error)) error) error {
		for _, item := range items {
			if err := start(func() (Result, error) { return work(ctx, item) }); err != nil {
				return err
			}
		}
		return nil
	}, use)
}

func (f *Files) newFormat() (format, error) {
	kind, o := f.inputs[0].Kind, f.options
	if kind == schema.ParquetSource {
		return &parquetFormat{published: o.published}, nil
	}
	rules, err := infer.NewRules(o.Locale, o.infers(kind))
	if err != nil {
		return nil, fmt.Errorf("read: %w", err)
	}
	switch {
	case kind != schema.JSONSource:
		return newCellFormat(kind, o, rules), nil
	case o.canPresumeKeys(f.inputs):
		return publishedJSON{newJSONFormat(o, rules)}, nil
	}
	return newJSONFormat(o, rules), nil
}

// Describe returns the table, and must come before Read.
func (f *Files) Describe(ctx context.Context) (schema.Table, error) {
	table := schema.Table{Kind: f.inputs[0].Kind, Findings: f.options.unused(f.inputs[0])}
	format, err := f.newFormat()
	if err != nil {
		return table, err
	}
	var differences differences
	f.files = nil
	err = each(ctx, cores.Count(), f.inputs, format.survey, func(surveyed file) error {
		in := f.inputs[len(f.files)]
		f.files = append(f.files, surveyed)
		own, err := surveyed.join()
		if err != nil {
			return in.Explain(err)
		}
		table.EstimatedRows += own.rows
		table.Findings = append(table.Findings, own.findings...)
		if len(f.inputs) > 1 {
			differences.note(in.Name, own.names, format.types())
		}
		return nil
	})
	if err != nil {
		return table, err
	}
	if err := format.describe(&table); err != nil {
		return table, fmt.Errorf("%s %w", f.inputs[0].Name, err)
	}
	table.Findings = slices.Concat(table.Findings, differences.findings(), partitionFindings(f.inputs, table.Columns))
	return table, nil
}

// noColumns is the error of files that hold nothing. It matches project.ErrNoColumns.
type noColumns string

func (e noColumns) Error() string { return string(e) }

func (noColumns) Is(target error) bool { return target == project.ErrNoColumns }

// Read appends the rows of every file, in order. It fails if a file is not as Describe found it.
func (f *Files) Read(ctx context.Context, scan export.Scan, rows *export.Rows) error {
	for _, surveyed := range f.files {
		if err := surveyed.read(ctx, scan, rows); err != nil {
			return err
		}
	}
	return nil
}

// Close removes the temporary copies.
func (f *Files) Close() error { return f.opener.Close() }

// IsEmpty reports whether a column had no value to infer its type from.
func IsEmpty(c schema.Column) bool { return c.Native == infer.Empty }

// fillBlock has a block's rows appended on a core of their own, unless they are too few to be worth it.
// So the rows of many small files still share batches.
func fillBlock(rows *export.Rows, blockBytes int, fill func(*export.Rows) error) error {
	const worthForking = 32 << 10
	if blockBytes < worthForking {
		return fill(rows)
	}
	return rows.Fork(fill)
}
