package duckdb

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/typejig/typejig/drivers/parquet"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// parquetFileSet does without DuckDB, which reads wide decimals as floats.
type parquetFileSet struct {
	inputs []input
	counts rowCounts
}

func (in input) withFile(use func(*os.File) error) error {
	file, err := os.Open(in.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := use(file); err != nil {
		return fmt.Errorf("%s: %w", in.name, err)
	}
	return nil
}

func (f *parquetFileSet) Describe(context.Context) (schema.Table, error) {
	table := schema.Table{Kind: schema.ParquetSource}
	var differences differences
	for _, in := range f.inputs {
		err := in.withFile(func(file *os.File) error {
			columns, rows, err := parquet.Describe(file)
			if err == nil && len(columns) > maxColumns {
				err = fmt.Errorf("it has more than the limit of %d columns", maxColumns)
			}
			if err != nil {
				return err
			}
			var names []string
			table.Columns, names = mergeColumns(table.Columns, columns)
			f.counts = append(f.counts, rows)
			differences.note(in.name, names, table.Columns)
			return nil
		})
		if err != nil {
			return table, err
		}
	}
	table.Findings, table.EstimatedRows = differences.findings(), f.counts.total()
	return table, nil
}

// mergeColumns matches a file's columns to those so far by name, ignoring case.
func mergeColumns(known, added []schema.Column) (merged []schema.Column, names []string) {
	merged = slices.Clone(known)
	unmatched := make(map[string]int, len(known))
	for i, c := range known {
		unmatched[strings.ToLower(c.Name)] = i
	}
	for _, c := range added {
		names = append(names, c.Name)
		i, found := unmatched[strings.ToLower(c.Name)]
		if !found {
			c.Nullable = c.Nullable || len(known) > 0
			merged = append(merged, c)
			continue
		}
		delete(unmatched, strings.ToLower(c.Name))
		merged[i] = widened(merged[i], c)
	}
	for _, i := range unmatched {
		merged[i].Nullable = true
	}
	return merged, names
}

func widened(a, b schema.Column) schema.Column {
	if a.Native == parquet.Untyped {
		b.Name, a, b = a.Name, b, a
	}
	a.Nullable = a.Nullable || b.Nullable
	if b.Native == parquet.Untyped {
		return a
	}
	wide := a.Type.Widen(b.Type)
	a.Fidelity = a.Fidelity.Worst(b.Fidelity).Worst(wide.Fidelity())
	if wide.Kind == schema.String && (!a.Type.Kind.IsText() || !b.Type.Kind.IsText()) {
		a.Fidelity = a.Fidelity.Worst(schema.LogicalString)
	}
	a.Type = wide
	if a.Native != b.Native {
		a.Native = "mixed"
	}
	return a
}

func (f *parquetFileSet) Read(ctx context.Context, scan export.Scan, rows *export.Rows) error {
	for n, in := range f.inputs {
		var count int64
		err := in.withFile(func(file *os.File) (err error) {
			count, err = parquet.Read(ctx, file, scan, rows)
			return err
		})
		if err != nil {
			return err
		}
		if count != f.counts[n] {
			return changedError(in)
		}
	}
	return nil
}

func (f *parquetFileSet) Locate(_ context.Context, row int64) string {
	file, row := f.counts.find(row)
	return fmt.Sprintf("%s row %d", f.inputs[file].name, row+1)
}
