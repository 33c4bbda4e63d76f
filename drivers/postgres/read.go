package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"golang.org/x/text/encoding"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

func (db *database) Read(ctx context.Context, scan export.Scan, rows *export.Rows) error {
	stream := &copyStream{rows: rows}
	return db.inScan(ctx, scan, func(tx pgx.Tx) error {
		if stream.started { // a second try would repeat its rows
			return export.TransientError{Err: errors.New("the read had to wait too long for a lock")}
		}
		plan, err := db.planColumns(ctx, tx, scan)
		if err != nil {
			return err
		}
		stream.decoders = plan.decoders
		if scan.Count != nil {
			if *scan.Count, err = count(ctx, tx, scan); err != nil {
				return err
			}
		}
		statement := "COPY (" + selectSQL(scan, plan.expressions) + ") TO STDOUT (FORMAT binary)"
		_, err = tx.Conn().PgConn().CopyTo(ctx, stream, statement)
		return err
	})
}

func quote(name ...string) string { return pgx.Identifier(name).Sanitize() }

// fromItem is the scan's table or query, as FROM takes it.
func fromItem(scan export.Scan) string {
	if scan.Query != "" {
		return export.Subquery(scan.Query) + " AS q"
	}
	return quote(scan.Table.Schema, scan.Table.Name)
}

func selectSQL(scan export.Scan, expressions []string) string {
	after, through := compareKey(scan.Key, ">", scan.Range.After), compareKey(scan.Key, "<=", scan.Range.Through)
	where := export.WhereClause(scan.Where, scan.Slice.Condition, after, through)
	return "SELECT " + strings.Join(expressions, ", ") + " FROM " + fromItem(scan) + where
}

// readPlan has, for each column of a scan, what to select and how to decode it.
type readPlan struct {
	expressions []string
	decoders    []decoder
}

// planColumns chooses what to select for each column, and how to decode it. It
// goes by the types that the server has now: preparing the statement locks the
// table, and also proves that the user's SQL is a single statement.
func (db *database) planColumns(ctx context.Context, tx pgx.Tx, scan export.Scan) (readPlan, error) {
	catalog, err := db.typeCatalog(ctx, tx)
	if err != nil {
		return readPlan{}, err
	}
	from, err := db.textDecoding(scan.TextEncoding)
	if err != nil {
		return readPlan{}, err
	}
	var expressions []string
	for _, c := range scan.Columns {
		expressions = append(expressions, quote(c.Column.Name))
	}
	described, err := tx.Conn().PgConn().Prepare(ctx, "", selectSQL(scan, expressions), nil)
	if err != nil {
		return readPlan{}, err
	}
	decoders := make([]decoder, len(scan.Columns))
	for i, c := range scan.Columns {
		plan := columnPlan{typeCatalog: catalog, ScanColumn: c, rawText: db.rawText, encoding: from}
		expressions[i], decoders[i] = plan.choose(expressions[i], described.Fields[i].DataTypeOID)
	}
	return readPlan{expressions: expressions, decoders: decoders}, nil
}

// columnPlan is what decides how one column is read.
type columnPlan struct {
	*typeCatalog
	export.ScanColumn
	// rawText and encoding are as for the server.
	rawText  bool
	encoding encoding.Encoding
}

func (p columnPlan) choose(name string, oid uint32) (expression string, decode decoder) {
	// A cast to text would differ from the type's own output for inet, char(n) and bool.
	text := fmt.Sprintf("CASE WHEN pg_catalog.num_nulls(%s) = 0 THEN pg_catalog.format('%%s', %[1]s) END", name)
	readAs := strings.ReplaceAll(p.Column.ReadAs[p.Form], "$column", name)
	wanted := p.Column.Type
	t, _ := p.beneathDomains(typeRef{oid: oid})
	switch {
	case p.Form == schema.BinaryForm:
		return "CAST(" + readAs + " AS bytea)", decodeBytes
	case p.Form == schema.JSONForm:
		return "pg_catalog.to_json(" + cmp.Or(readAs, name) + ")", p.ofText(decodeBytes)
	case p.Form == schema.TextForm:
		return text, p.ofText(decodeBytes)
	case wanted.Kind == schema.List:
		element, _ := p.beneathDomains(typeRef{oid: t.Element})
		if decode := p.wireDecoder(element, *wanted.Elem); decode != nil {
			return name, arrayDecoder(decode)
		}
		return "(" + text + ")::text[]", arrayDecoder(p.ofText(textDecoder(*wanted.Elem)))
	}
	if decode := p.wireDecoder(t, wanted); decode != nil {
		return name, decode
	}
	return text, p.ofText(textDecoder(wanted))
}

// wireDecoder is binaryDecoder, with the decoding that types need whose binary format is text.
func (p columnPlan) wireDecoder(t pgType, wanted schema.Type) decoder {
	decode := p.binaryDecoder(t, wanted)
	isText := t.Name != "numeric" && (wanted.Kind.IsText() || wanted.Kind == schema.JSON)
	if decode != nil && isText {
		return p.ofText(decode)
	}
	return decode
}

// ofText gives a decoder its text in UTF-8.
func (p columnPlan) ofText(decode decoder) decoder {
	switch {
	case p.encoding != nil:
		return recoded(decode, p.encoding)
	case p.rawText:
		return requireUTF8(decode)
	}
	return decode
}
