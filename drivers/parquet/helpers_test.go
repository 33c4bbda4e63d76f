package parquet_test

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typejig/typejig/drivers/parquet"
	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
	"github.com/typejig/typejig/internal/drivertest"
	"github.com/typejig/typejig/internal/testenv"
)

// content is a Parquet file, and the source of an export.
type content []byte

type openContent struct{ *bytes.Reader }

func (openContent) Close() error { return nil }

func (c content) open() export.File { return openContent{bytes.NewReader(c)} }

func (c content) Read(ctx context.Context, scan export.Scan, rows *export.Rows) error {
	_, err := parquet.Read(ctx, c.open(), scan, rows)
	return err
}

// batchFunc is a writer that only looks at its batches.
type batchFunc func(batch []*vector.Vector)

func (f batchFunc) Write(batch []*vector.Vector) error { f(batch); return nil }
func (batchFunc) Buffered() int64                      { return 0 }
func (batchFunc) Close() error                         { return nil }

// scan reads the file as if it had these columns.
func (c content) scan(t testing.TB, columns []schema.Column, look batchFunc) error {
	layout := schema.Layout{Source: schema.Table{Name: "t", Columns: columns}}
	for _, column := range columns {
		layout.Columns = append(layout.Columns, schema.Unchanged(column))
	}
	newWriter := func(io.Writer, schema.Layout, export.Encoding) (export.Writer, error) { return look, nil }
	_, err := export.Run(t.Context(), export.Job{
		Input: export.Input{Reader: c, Layout: layout}, Source: "source", Folder: drivertest.NewFolder(),
		Types:    export.TypeManifest{Name: "t", TargetTable: "t", Columns: export.DescribeColumns(layout, nil)},
		Encoding: export.Encoding{FileFormat: "parquet", Compression: "none"},
		Format:   export.Format{NewWriter: newWriter},
	})
	return err
}

// spell returns the file's values in JSON, row by row, with spaces between.
func (c content) spell(t testing.TB) (string, error) {
	columns, _, err := parquet.Describe(c.open())
	if err != nil {
		return "", err
	}
	return c.spellAs(t, columns)
}

func (c content) spellAs(t testing.TB, columns []schema.Column) (string, error) {
	var spellers []convert.Speller
	for _, column := range columns {
		spellers = append(spellers, convert.NewJSONSpeller(column.Type))
	}
	var text []byte
	err := c.scan(t, columns, func(batch []*vector.Vector) {
		for row := range batch[0].Len() {
			for i, spell := range spellers {
				text = append(spell(text, batch[i], row), ' ')
			}
		}
	})
	return strings.TrimSpace(string(text)), err
}

func (c content) expect(t *testing.T, want string) {
	t.Helper()
	if got, err := c.spell(t); got != want || err != nil {
		t.Errorf("got %.200s and the error %v, want %.200s", got, err, want)
	}
}

func (c content) expectFailure(t *testing.T, phrase string) {
	t.Helper()
	if got, err := c.spell(t); err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %.200s and the error %v, want an error with %q", got, err, phrase)
	}
}

func (c content) columns(t testing.TB) []schema.Column {
	t.Helper()
	columns, _, err := parquet.Describe(c.open())
	if err != nil {
		t.Fatal(err)
	}
	return columns
}

// replaced returns a copy in which some bytes, which must occur, are others.
func (c content) replaced(t *testing.T, old, replacement string) content {
	t.Helper()
	if !bytes.Contains(c, []byte(old)) {
		t.Fatalf("the file has no %q", old)
	}
	return bytes.ReplaceAll(c, []byte(old), []byte(replacement))
}

func load(t testing.TB, path string) content {
	t.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// fromPyarrow writes a table, given as Python for a dictionary of columns, with options of write_table.
func fromPyarrow(t testing.TB, columns, options string) content {
	t.Helper()
	path := filepath.Join(t.TempDir(), "t.parquet")
	testenv.Python(t, "import sys, pyarrow as pa, pyarrow.parquet as pq\nfrom decimal import Decimal\n"+
		"pq.write_table(pa.table("+columns+"), sys.argv[1], "+options+")", path)
	return load(t, path)
}
