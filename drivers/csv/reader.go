package csv

import (
	"compress/gzip"
	"context"
	"encoding/hex"
	"errors"
	"io"

	"github.com/typejig/typejig/drivers/internal/csvtext"
	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// Format is how exports write and read CSV parts.
var Format = export.Format{NewWriter: newWriter, Read: read}

var errDamaged = errors.New("the CSV part is not as typejig writes it: export again")

// maxRowBytes is as far as a block's offsets reach. A database's rows are not held to the limit on a file's.
const maxRowBytes = 1<<30 - 64

// read takes only what the writer gives.
func read(
	_ context.Context, file export.File, encoding export.Encoding, scan export.Scan, rows *export.Rows,
) (err error) {
	var text io.Reader = file
	if encoding.Compression == "gzip" {
		if text, err = gzip.NewReader(file); err != nil {
			return err
		}
	}
	decoders := make([]decoder, len(scan.Columns))
	for i, c := range scan.Columns {
		decoders[i] = newDecoder(c.Column.Type, encoding)
	}
	reader := csvtext.NewReader(text, csvtext.Dialect{Delimiter: ",", Quote: '"'})
	reader.MaxRowBytes = maxRowBytes
	var block grid.Block
	for {
		if err := reader.Read(&block); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := appendRows(&block, decoders, rows); err != nil {
			return err
		}
	}
}

func appendRows(block *grid.Block, decoders []decoder, rows *export.Rows) error {
	for r := range block.Rows {
		row := &block.Rows[r]
		cells := block.Cells(row)
		if row.Fault != grid.Sound || len(cells) != len(decoders) {
			return errDamaged
		}
		if isHeader := row.Line == 1; isHeader {
			continue
		}
		for i, cell := range cells {
			if cell.Kind == grid.Empty {
				rows.Columns[i].AppendNull()
			} else {
				decoders[i](block.Bytes(cell.Span), rows.Columns[i])
			}
		}
		if err := rows.End(len(block.Bytes(row.Raw))); err != nil {
			return err
		}
	}
	return nil
}

type decoder = func(text []byte, out *vector.Vector)

func newDecoder(t schema.Type, encoding export.Encoding) decoder {
	if encoding.SpreadsheetSafe {
		t.Length = 0 // the apostrophe may pass it
	}
	if t.Kind != schema.Binary {
		return convert.NewDecoder(t)
	}
	return func(text []byte, out *vector.Vector) {
		decoded, err := hex.AppendDecode(out.Bytes, text)
		if err != nil {
			out.AppendReject(string(text), "is not hex")
			return
		}
		out.Bytes = decoded
		out.EndBytes()
	}
}
