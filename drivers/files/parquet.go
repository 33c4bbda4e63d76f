package files

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/typejig/typejig/drivers/files/internal/infer"
	"github.com/typejig/typejig/drivers/files/internal/input"
	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/drivers/parquet"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// parquetFormat makes one table of Parquet files, which have their types in them.
type parquetFormat struct {
	published *schema.Table
	columns   []schema.Column
}

type parquetFile struct {
	format *parquetFormat
	in     *input.Input
	rows   int64
	names  []string
	// own lasts until the file has joined.
	own []schema.Column
}

func (p *parquetFormat) survey(_ context.Context, in *input.Input) (file, error) {
	f := &parquetFile{format: p, in: in}
	return f, in.ReadFile(func(file *os.File) (err error) {
		f.own, f.rows, err = parquet.Describe(file)
		if infer.Leaves(f.own) > grid.MaxColumns {
			return fmt.Errorf("it has more than the limit of %d columns, with their nested fields", grid.MaxColumns)
		}
		return err
	})
}

func (f *parquetFile) join() (own summary, err error) {
	if err := checkUnits(f.format.columns, f.own); err != nil {
		return own, err
	}
	f.format.columns, f.names = mergeColumns(f.format.columns, f.own)
	own.names, own.rows = f.names, f.rows
	f.own = nil
	return own, nil
}

func (p *parquetFormat) types() []schema.Column { return p.columns }

func (p *parquetFormat) describe(table *schema.Table) error {
	table.Columns = p.columns
	return nil
}

func (f *parquetFile) read(ctx context.Context, scan export.Scan, rows *export.Rows) error {
	if err := refusalOfRows(f.in, f.names, f.format.published); err != nil && f.rows > 0 {
		return err
	}
	rows.From(f.in.Name, "row")
	return f.in.ReadFile(func(file *os.File) error {
		count, err := parquet.Read(ctx, file, scan, rows)
		if err == nil && count != f.rows {
			return input.ErrChanged
		}
		return err
	})
}

// checkUnits refuses durations whose counts mean something else in each file.
func checkUnits(known, added []schema.Column) error {
	isDuration := func(c schema.Column) bool { return strings.HasPrefix(c.Native, "duration[") }
	for _, c := range added {
		if !isDuration(c) {
			continue
		}
		hasOtherUnit := func(other schema.Column) bool {
			return isDuration(other) && other.Native != c.Native && strings.EqualFold(other.Name, c.Name)
		}
		if i := slices.IndexFunc(known, hasOtherUnit); i >= 0 {
			return fmt.Errorf("column %q is %s, but in an earlier file %s: export them apart, or give them one unit",
				c.Name, c.Native, known[i].Native)
		}
	}
	return nil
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
