package files

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// cellReading is one reading of a file's rows.
type cellReading struct {
	*cellFile
	// places has the cell of each of the scan's columns, which is past any row's last if the file lacks it.
	places []int
	// spares are the cells that were taken to be no column, before any of their values had been seen.
	spares []int
	// refusal is the error for any row, or nil.
	refusal error

	mu   sync.Mutex
	seen tally
}

func (f *cellFile) read(ctx context.Context, scan export.Scan, rows *export.Rows) error {
	r := &cellReading{cellFile: f, places: make([]int, len(scan.Columns))}
	r.refusal = refusalOfRows(f.in, f.names, f.published)
	for i, c := range scan.Columns {
		var isInFile bool
		if r.places[i], isInFile = f.places[strings.ToLower(c.Column.Name)]; !isInFile {
			r.places[i] = f.width()
		}
	}
	for place, name := range f.names {
		if name == "" && f.readsOnce {
			r.spares = append(r.spares, place)
		}
	}
	atEnd, err := f.eachPiece(ctx, func(p piece) error {
		return fillBlock(rows, len(p.Text), func(rows *export.Rows) error { return f.in.Explain(r.fill(p, rows)) })
	})
	if err != nil || !f.readsOnce {
		return err
	}
	return rows.Notice(func() ([]schema.Finding, error) {
		r.seen.add(atEnd)
		return f.rowFindings(r.seen), nil
	})
}

func (r *cellReading) fill(p piece, rows *export.Rows) error {
	defer p.release()
	rows.From(r.in.Name, r.unit())
	var spareLine int64
	appendRow := func(cells []grid.Cell, line int64) error {
		if r.refusal != nil {
			return r.refusal
		}
		hasValue := func(place int) bool { return place < len(cells) && cells[place].Kind != grid.Empty }
		if spareLine == 0 && len(r.spares) > 0 && slices.ContainsFunc(r.spares, hasValue) {
			spareLine = line
		}
		return rows.EndAt(line, r.appendCells(p.Block, cells, rows.Columns))
	}
	seen, err := r.eachRow(p, appendRow, func(row badRow) error { return rows.Quarantine(r.quarantined(row)) })
	seen.spareLine = spareLine
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seen.add(seen)
	return err
}

// appendCells returns the size of the values.
func (r *cellReading) appendCells(block *grid.Block, cells []grid.Cell, columns []*vector.Vector) (size int) {
	for i, place := range r.places {
		if place >= len(cells) {
			columns[i].AppendNull()
			continue
		}
		kind, text := cells[place].Kind, block.Bytes(cells[place].Span)
		size += len(text)
		switch {
		case r.isNull(kind, text):
			columns[i].AppendNull()
		case kind == grid.Text:
			appendSheetText(text, columns[i])
		case kind == grid.Error:
			appendValueless(text, reasonOfError(text), columns[i])
		default:
			columns[i].AppendBytes(text)
		}
	}
	return size
}

// appendSheetText quotes a sheet's text as JSON, which sets it apart from its numbers and dates.
func appendSheetText(text []byte, column *vector.Vector) {
	quoted, err := jsontext.AppendQuote(column.Bytes, text)
	if err != nil {
		appendValueless(text, "is not valid Unicode", column)
		return
	}
	column.Bytes = quoted
	column.EndBytes()
}

func reasonOfError(text []byte) string {
	switch {
	case bytes.HasPrefix(text, []byte("=")):
		return "is a formula whose result the workbook has not stored"
	case bytes.HasPrefix(text, []byte("#")):
		return "is an error in the workbook"
	}
	return "is formatted as a date or a time, but is no real one"
}

func appendValueless(text []byte, reason string, column *vector.Vector) {
	column.AppendForeign(string(text), reason)
	column.Rejects[len(column.Rejects)-1].Fix = "mend the cell and save the workbook, or list it under read.null_values"
}
