// Package csv writes and reads exports as RFC 4180 text. NULL is an empty cell, and the
// empty string is "", which is why encoding/csv does not serve.
package csv

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

const lineEnd = "\r\n"

// Check returns a finding for each column that a CSV file cannot hold.
func Check(layout schema.Layout) (findings []schema.Finding) {
	for _, m := range layout.Columns {
		if m.Type.Kind.IsNested() {
			findings = append(findings, schema.Finding{
				Severity: schema.Error, Code: "nested_in_csv", Column: m.Source.Name,
				Message: "a CSV file cannot hold a " + string(m.Type.Kind),
				Fix:     "set type: json, or file_format: parquet",
			})
		}
	}
	return findings
}

type column struct {
	spell convert.Speller
	// guarded is set for text that a spreadsheet must not run.
	guarded bool
}

type writer struct {
	out        io.Writer
	compressor *gzip.Writer
	columns    []column
	text, cell []byte
}

// newWriter starts a CSV file with its header.
func newWriter(out io.Writer, layout schema.Layout, encoding export.Encoding) (export.Writer, error) {
	w := &writer{out: out}
	if encoding.Compression == "gzip" {
		w.compressor = gzip.NewWriter(out)
		w.out = w.compressor
	}
	for i, m := range layout.Columns {
		guarded := encoding.SpreadsheetSafe && m.Type.Kind.IsText()
		w.columns = append(w.columns, column{convert.NewSpeller(m.Type), guarded})
		if i > 0 {
			w.text = append(w.text, ',')
		}
		w.text = appendCell(w.text, []byte(m.Name), encoding.SpreadsheetSafe)
	}
	_, err := w.out.Write(append(w.text, lineEnd...))
	return w, err
}

func (w *writer) Write(batch []*vector.Vector) error {
	w.text = w.text[:0]
	for row := range batch[0].Len() {
		for i, c := range w.columns {
			if i > 0 {
				w.text = append(w.text, ',')
			}
			if !batch[i].Null[row] {
				w.cell = c.spell(w.cell[:0], batch[i], row)
				w.text = appendCell(w.text, w.cell, c.guarded)
			}
		}
		w.text = append(w.text, lineEnd...)
	}
	_, err := w.out.Write(w.text)
	return err
}

func (w *writer) Buffered() int64 { return 0 }

func (w *writer) Close() error {
	if w.compressor == nil {
		return nil
	}
	return w.compressor.Close()
}

func appendCell(text, cell []byte, guarded bool) []byte {
	formula := guarded && looksLikeFormula(cell)
	// Some loaders trim bare cells, and take a leading backslash for NULL or the end of data.
	plainEnds := len(cell) > 0 && cell[0] > ' ' && cell[0] != '\\' && cell[len(cell)-1] > ' '
	if plainEnds && !formula && !bytes.ContainsAny(cell, ",\"\r\n") {
		return append(text, cell...)
	}
	text = append(text, '"')
	if formula {
		text = append(text, '\'')
	}
	for _, c := range cell {
		text = append(text, c)
		if c == '"' {
			text = append(text, '"')
		}
	}
	return append(text, '"')
}

func looksLikeFormula(cell []byte) bool {
	cell = bytes.TrimLeft(cell, " ")
	return len(cell) > 0 && strings.IndexByte("=+-@\t\r\n", cell[0]) >= 0
}
