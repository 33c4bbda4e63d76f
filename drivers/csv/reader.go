package csv

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/hex"
	"errors"
	"io"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// Format is how exports write and read CSV parts.
var Format = export.Format{NewWriter: newWriter, Read: read}

var errDamaged = errors.New("the CSV part is not as typejig writes it: export again")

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
	decoders := make([]func([]byte, *vector.Vector), len(scan.Columns))
	for i, c := range scan.Columns {
		decoders[i] = newDecoder(c.Column.Type, encoding)
	}
	records := records{lines: bufio.NewReaderSize(text, 64<<10)}
	for header := true; ; header = false {
		size, err := records.next()
		if err != nil || size == 0 {
			return err
		}
		for i, decode := range decoders {
			switch cell, ok := records.cut(i == len(decoders)-1); {
			case !ok:
				return errDamaged
			case header:
			case cell == nil:
				rows.Columns[i].AppendNull()
			default:
				decode(cell, rows.Columns[i])
			}
		}
		if !header {
			if err := rows.End(size); err != nil {
				return err
			}
		}
	}
}

func newDecoder(t schema.Type, encoding export.Encoding) func([]byte, *vector.Vector) {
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

type records struct {
	lines        *bufio.Reader
	record, rest []byte
}

// next reads lines until the quotes pair up. It returns 0 at the end.
func (r *records) next() (size int, err error) {
	r.record = r.record[:0]
	for quotes := 0; ; {
		line, err := r.lines.ReadSlice('\n')
		r.record, quotes = append(r.record, line...), quotes+bytes.Count(line, []byte(`"`))
		switch {
		case err == nil && quotes%2 == 0:
			r.rest = bytes.TrimSuffix(r.record, []byte(lineEnd))
			return len(r.record), nil
		case errors.Is(err, io.EOF) && len(r.record) == 0:
			return 0, nil
		case errors.Is(err, io.EOF):
			return 0, errDamaged
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return 0, err
		}
	}
}

// cut returns the record's next cell, of which nil is NULL. It unquotes in place.
func (r *records) cut(last bool) (cell []byte, ok bool) {
	var comma bool
	if !bytes.HasPrefix(r.rest, []byte(`"`)) {
		cell, r.rest, comma = bytes.Cut(r.rest, []byte(","))
		if len(cell) == 0 {
			cell = nil
		}
		return cell, comma != last
	}
	for cell = r.rest[:0]; ; cell = append(cell, '"') {
		var part []byte
		part, r.rest, _ = bytes.Cut(r.rest[1:], []byte(`"`))
		cell = append(cell, part...)
		if !bytes.HasPrefix(r.rest, []byte(`"`)) {
			r.rest, comma = bytes.CutPrefix(r.rest, []byte(","))
			return cell, comma != last
		}
	}
}
