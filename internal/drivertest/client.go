package drivertest

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/typejig/typejig/drivers/parquet"
	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// SourceOpener opens a driver's database at an address.
type SourceOpener func(ctx context.Context, address string, dialects *dialect.Library) (export.Database, error)

// Client uses a source as a project does. What a test does not expect to fail is fatal to it.
type Client struct {
	DB export.Database
	t  *testing.T
}

// Connect opens a source until the test ends. The folders hold a project's templates.
func Connect(t *testing.T, open SourceOpener, address string, folders ...string) Client {
	t.Helper()
	dialects, err := dialect.NewLibrary(folders...)
	if err != nil {
		t.Fatal(err)
	}
	db, err := open(t.Context(), address, dialects)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() }) // the test may have closed it
	return Client{DB: db, t: t}
}

// Relations lists those of the database that the address names.
func (c Client) Relations() []export.Relation {
	c.t.Helper()
	relations, err := c.DB.Relations(c.t.Context())
	if err != nil {
		c.t.Fatal(err)
	}
	return slices.DeleteFunc(relations, func(r export.Relation) bool { return r.Elsewhere })
}

// Table returns the input that exports a table or view as it is.
func (c Client) Table(name string) export.Input {
	c.t.Helper()
	named := slices.DeleteFunc(c.Relations(), func(r export.Relation) bool { return r.Name != name })
	if len(named) != 1 {
		c.t.Fatalf("%d relations are named %q", len(named), name)
	}
	tables, err := c.DB.Describe(c.t.Context(), named)
	if err != nil {
		c.t.Fatal(err)
	}
	return c.input(tables[0])
}

// Query returns the input that exports a query as it is.
func (c Client) Query(query string) export.Input {
	c.t.Helper()
	table, err := c.DB.DescribeQuery(c.t.Context(), query)
	if err != nil {
		c.t.Fatal(err)
	}
	input := c.input(table)
	input.Query = query
	return input
}

// Chunked returns the input that exports a table by its first usable key, so many rows at a time.
func (c Client) Chunked(name string, rows int) export.Input {
	c.t.Helper()
	input := c.Table(name)
	key, err := export.ChooseKey(input.Layout.Source, nil)
	if err != nil {
		c.t.Fatal(err)
	}
	input.Chunking = &export.Chunking{Key: key, Rows: rows}
	return input
}

func (c Client) input(table schema.Table) export.Input {
	layout := schema.Layout{Source: table}
	for _, column := range table.Columns {
		layout.Columns = append(layout.Columns, schema.Unchanged(column))
	}
	return export.Input{Reader: c.DB, Layout: layout}
}

// Retyped returns an input whose last column has another type, as an override would give it.
func Retyped(input export.Input, kind schema.Kind) export.Input {
	input.Layout.Columns = slices.Clone(input.Layout.Columns)
	last := &input.Layout.Columns[len(input.Layout.Columns)-1]
	last.Type = schema.Type{Kind: kind}
	last.Members = nil
	return input
}

// Expect checks the rows of an export, in any order. See Exported for their spelling.
func (c Client) Expect(input export.Input, want ...string) {
	c.t.Helper()
	got, err := Exported(c.t.Context(), input)
	if err != nil {
		c.t.Errorf("the export failed: %v", err)
		return
	}
	slices.Sort(got)
	if want = slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		c.t.Errorf("the export has the rows\n%q, want\n%q", got, want)
	}
}

// ExpectFailure checks that an export fails with a message that has a phrase.
func (c Client) ExpectFailure(input export.Input, phrase string) {
	c.t.Helper()
	rows, err := Exported(c.t.Context(), input)
	if err == nil || !strings.Contains(err.Error(), phrase) {
		c.t.Errorf("the export gave %q and the error %v, want an error with %q", rows, err, phrase)
	}
}

// Exported runs a validated export to Parquet, and reads it back. A row is the fixed spellings of its values,
// or NULL, between bars.
func Exported(ctx context.Context, input export.Input) (rows []string, err error) {
	folder := NewFolder()
	_, err = export.Run(ctx, export.Job{
		Input: input, Source: "source", Folder: folder, Workers: 2, Validate: true,
		Types:    export.TypeManifest{Name: "t", TargetTable: "t", Columns: export.DescribeColumns(input.Layout, nil)},
		Encoding: export.Encoding{FileFormat: "parquet", Compression: "snappy"}, Format: parquet.Format,
	})
	if err != nil {
		return nil, err
	}
	finished, err := export.Open(ctx, folder, Formats)
	if err != nil {
		return nil, err
	}
	err = finished.Stream(ctx, func(batch []*vector.Vector) error {
		rows = append(rows, spellBatch(input.Layout, batch)...)
		return nil
	})
	return rows, err
}

func spellBatch(layout schema.Layout, batch []*vector.Vector) []string {
	rows := make([]string, batch[0].Len())
	for i, values := range batch {
		spell := convert.NewSpeller(layout.Columns[i].Type)
		for row := range rows {
			if i > 0 {
				rows[row] += "|"
			}
			if values.Null[row] {
				rows[row] += "NULL"
			} else {
				rows[row] += string(spell(nil, values, row))
			}
		}
	}
	return rows
}
