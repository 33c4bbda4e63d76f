package postgres

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

func (db *database) Read(ctx context.Context, scan export.Scan, rows *export.Rows) error {
	return db.inSnapshot(ctx, scan.Slice.Snapshot, func(tx pgx.Tx) error {
		expressions, decoders, err := db.planColumns(ctx, tx, scan)
		if err == nil && scan.Count != nil {
			*scan.Count, err = count(ctx, tx, scan)
		}
		if err != nil {
			return err
		}
		stream := &copyStream{decoders: decoders, rows: rows}
		_, err = tx.Conn().PgConn().CopyTo(ctx, stream, "COPY ("+selectSQL(scan, expressions)+") TO STDOUT (FORMAT binary)")
		return err
	})
}

func quote(name ...string) string { return pgx.Identifier(name).Sanitize() }

func selectSQL(scan export.Scan, expressions []string) string {
	from := quote(scan.Table.Schema, scan.Table.Name)
	if scan.Query != "" {
		from = export.Subquery(scan.Query) + " AS q"
	}
	from += export.WhereClause(scan.Where, scan.Slice.Condition, compareKey(scan.Key, ">", scan.Range.After), compareKey(scan.Key, "<=", scan.Range.Through))
	return "SELECT " + strings.Join(expressions, ", ") + " FROM " + from
}

// planColumns chooses what to select for each column, and how to decode it. It
// goes by the types that the server has now: preparing the statement locks the
// table, and also proves that the user's SQL is a single statement.
func (db *database) planColumns(ctx context.Context, tx pgx.Tx, scan export.Scan) (expressions []string, decoders []decoder, err error) {
	catalog, err := db.typeCatalog(ctx, tx)
	if err != nil {
		return nil, nil, err
	}
	for _, c := range scan.Columns {
		expressions = append(expressions, quote(c.Column.Name))
	}
	described, err := tx.Conn().PgConn().Prepare(ctx, "", selectSQL(scan, expressions), nil)
	if err != nil {
		return nil, nil, err
	}
	decoders = make([]decoder, len(scan.Columns))
	for i, c := range scan.Columns {
		expressions[i], decoders[i] = catalog.planColumn(expressions[i], described.Fields[i].DataTypeOID, c)
	}
	return expressions, decoders, nil
}

func (c *typeCatalog) planColumn(name string, oid uint32, column export.ScanColumn) (expression string, decode decoder) {
	// A cast to text would differ from the type's own output for inet, char(n) and bool.
	text := fmt.Sprintf("CASE WHEN pg_catalog.num_nulls(%s) = 0 THEN pg_catalog.format('%%s', %[1]s) END", name)
	wanted := column.Column.Type
	t, _ := c.beneathDomains(typeRef{oid: oid})
	switch {
	case column.Form == schema.JSONForm:
		return "pg_catalog.to_json(" + name + ")", decodeBytes
	case column.Form == schema.TextForm:
		return text, decodeBytes
	case wanted.Kind == schema.List:
		element, _ := c.beneathDomains(typeRef{oid: t.Element})
		if decode := c.binaryDecoder(element, *wanted.Elem); decode != nil {
			return name, arrayDecoder(decode)
		}
		return "(" + text + ")::text[]", arrayDecoder(textDecoder(*wanted.Elem))
	}
	if decode := c.binaryDecoder(t, wanted); decode != nil {
		return name, decode
	}
	return text, textDecoder(wanted)
}

const (
	copySignature  = "PGCOPY\n\xff\r\n\x00"
	copyHeaderSize = len(copySignature) + 8 // flags, and an extension that is always empty
)

var errMalformedRow = errors.New("the server sent a row that is not in the binary COPY format")

// copyStream decodes binary COPY. The protocol promises one row to a message,
// and pgx writes one message at a time.
type copyStream struct {
	decoders []decoder
	rows     *export.Rows
	started  bool
}

func (s *copyStream) Write(message []byte) (int, error) {
	row := message
	if !s.started {
		if len(row) < copyHeaderSize || !bytes.HasPrefix(row, []byte(copySignature)) {
			return 0, errMalformedRow
		}
		row, s.started = row[copyHeaderSize:], true
	}
	if len(row) == 0 || string(row) == "\xff\xff" { // the header alone, or the trailer
		return len(message), nil
	}
	if len(row) < 2 || int(binary.BigEndian.Uint16(row)) != len(s.decoders) {
		return 0, errMalformedRow
	}
	row = row[2:]
	for i, decode := range s.decoders {
		var ok bool
		if row, ok = decodeField(row, decode, s.rows.Columns[i]); !ok {
			return 0, errMalformedRow
		}
	}
	return len(message), s.rows.End(len(message))
}
