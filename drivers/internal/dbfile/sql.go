package dbfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// SQL is a part of a statement, and the values of its question marks, each spelled as in an export.Key.
type SQL struct {
	Text string
	Args []string
}

// Select returns the statement that selects expressions from s, which starts at FROM.
func (s SQL) Select(expressions ...string) SQL {
	return SQL{Text: "SELECT " + strings.Join(expressions, ", ") + s.Text, Args: s.Args}
}

// Side is where a key lies from a bound, as an SQL operator.
type Side string

// The sides that make an export.Range.
const (
	After   Side = ">"
	Through Side = "<="
)

// Quote returns a name as an identifier.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Expression returns the SQL that gives a column in its form: the template's read_as, or else its name.
func Expression(c export.ScanColumn) string {
	readAs := cmp.Or(c.Column.ReadAs[c.Form], "$column")
	return strings.ReplaceAll(readAs, "$column", Quote(c.Column.Name))
}

// fromItem is the scan's table or query, as FROM takes it.
func fromItem(conn Conn, scan export.Scan) string {
	if scan.Query != "" {
		return export.Subquery(scan.Query) + " AS q"
	}
	return conn.TableName(scan.Table)
}

func fromSQL(conn Conn, scan export.Scan) SQL {
	var after, through SQL
	if len(scan.Range.After) > 0 {
		after = conn.CompareKey(scan.Key, After, scan.Range.After)
	}
	if len(scan.Range.Through) > 0 {
		through = conn.CompareKey(scan.Key, Through, scan.Range.Through)
	}
	return SQL{
		Text: " FROM " + fromItem(conn, scan) + export.WhereClause(scan.Where, after.Text, through.Text),
		Args: slices.Concat(after.Args, through.Args),
	}
}

func seekSQL(conn Conn, scan export.Scan, seek export.Seek) SQL {
	from := fromSQL(conn, export.Scan{Table: scan.Table, Key: scan.Key, Range: export.Range{After: seek.After}})
	order := KeyNames(scan.Key)
	if seek.Last {
		for i := range order {
			order[i] += " DESC"
		}
	}
	from.Text += fmt.Sprintf(" ORDER BY %s LIMIT 1 OFFSET %d", strings.Join(order, ", "), seek.Skip)
	return from
}

// KeyNames returns the identifier of each of a key's columns.
func KeyNames(key []schema.Column) []string {
	names := make([]string, len(key))
	for i, c := range key {
		names[i] = Quote(c.Name)
	}
	return names
}
