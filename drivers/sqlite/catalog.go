package sqlite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/drivers/internal/dbfile"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// A shadow table is where a virtual table keeps its own data. SQLite goes by the name alone, and so also takes
// the user's own NAME_content for one, where the virtual table has a content option.
const relationsQuery = `
SELECT list.name, list.type FROM pragma_table_list AS list
WHERE list.schema = 'main' AND list.name NOT LIKE 'sqlite\_%' ESCAPE '\'
  AND (list.type <> 'shadow' OR EXISTS (
    SELECT 1 FROM sqlite_schema AS owner
    WHERE list.name = owner.name || '_content' AND replace(owner.sql, ' ', '') LIKE '%content=%'))
ORDER BY list.name`

func (c conn) Relations(ctx context.Context) (relations []export.Relation, err error) {
	err = c.eachRow(ctx, dbfile.SQL{Text: relationsQuery}, func(row statement) error {
		r := export.Relation{Schema: mainSchema, Name: string(row.text(0)), Unqualified: true}
		switch string(row.text(1)) {
		case "view":
			r.View = true
		case "virtual":
			// Without its module it cannot be read. As a view, it fails only an export that asks for it.
			r.View = c.Compile(ctx, c.selectAll(r.Name)) != nil
		}
		relations = append(relations, r)
		return nil
	})
	return relations, err
}

func (c conn) selectAll(table string) string {
	return "SELECT * FROM " + c.TableName(schema.Table{Name: table})
}

func (c conn) Describe(ctx context.Context, relations []export.Relation) ([]schema.Table, error) {
	tables := make([]schema.Table, len(relations))
	for i, r := range relations {
		tables[i] = schema.Table{Kind: Kind, Schema: mainSchema, Name: r.Name}
		if err := c.describe(ctx, &tables[i]); err != nil {
			return nil, fmt.Errorf("describe %q: %w", r.Name, err)
		}
	}
	return tables, nil
}

// Only a table that SQLite stores itself has a root page.
const rootPageQuery = `SELECT rootpage FROM sqlite_schema WHERE name = ? AND type IN ('table', 'view')`

func (c conn) describe(ctx context.Context, table *schema.Table) (err error) {
	var exists, isStored bool
	err = c.eachRow(ctx, about(table, rootPageQuery), func(row statement) error {
		exists = true
		isStored = row.integer(0) > 0
		return nil
	})
	if err != nil || !exists {
		return err
	}
	// The pragmas would call a view's undeclared column a BLOB, and would list a virtual table's hidden ones.
	table.Constraints = &schema.Constraints{}
	if table.Columns, err = c.resultColumns(c.selectAll(table.Name)); err != nil || !isStored {
		return err
	}
	if err := c.readPrimaryKey(ctx, table); err != nil {
		return err
	}
	if err := c.readConstraints(ctx, table); err != nil {
		return err
	}
	return c.readUniqueKeys(ctx, table)
}

// about gives a query the name of a table as its parameter.
func about(table *schema.Table, query string) dbfile.SQL {
	return dbfile.SQL{Text: query, Args: []string{spellText(table.Name)}}
}

func (c conn) DescribeQuery(_ context.Context, query string) (schema.Table, error) {
	columns, err := c.resultColumns(export.Statement(query))
	if err != nil {
		return schema.Table{}, err
	}
	// A read selects from the query, and so goes by the names that its columns have as a subquery's.
	// Those that are repeated stay so, in order to be refused.
	enclosed, err := c.resultColumns("SELECT * FROM " + export.Subquery(query))
	if err != nil {
		return schema.Table{}, err
	}
	for i := range columns {
		if !isRenamedRepeat(enclosed[i].Name, columns[i].Name) {
			columns[i].Name = enclosed[i].Name
		}
	}
	return schema.Table{Kind: Kind, Columns: columns}, nil
}

// isRenamedRepeat knows how a subquery tells columns of one name apart: id, id:1, id:2.
func isRenamedRepeat(enclosed, bare string) bool { return strings.HasPrefix(enclosed, bare+":") }

func (c conn) resultColumns(sql string) ([]schema.Column, error) {
	s, err := c.prepare(sql)
	if err != nil {
		return nil, err
	}
	defer s.finalize()
	columns := make([]schema.Column, s.columnCount())
	for i := range columns {
		if columns[i], err = c.newColumn(s.columnName(i), s.declaredType(i)); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// A primary key without an index is the rowid, which is never NULL. Any other may be, unless it is declared
// NOT NULL, as the pragma says of each key of a STRICT or WITHOUT ROWID table.
const primaryKeyQuery = `
SELECT cid, "notnull", pk > 0, NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk')
FROM pragma_table_xinfo(?1) ORDER BY pk`

// readPrimaryKey finds the primary key, and the columns that hold no NULL.
func (c conn) readPrimaryKey(ctx context.Context, table *schema.Table) error {
	return c.eachRow(ctx, about(table, primaryKeyQuery), func(row statement) error {
		column := &table.Columns[row.integer(0)]
		isRequired := row.integer(1) != 0
		isInKey := row.integer(2) != 0
		isRowID := isInKey && row.integer(3) != 0
		column.Nullable = !isRequired && !isRowID
		if isInKey {
			table.PrimaryKey = append(table.PrimaryKey, column.Name)
		}
		return nil
	})
}

// An index of some rows, or of an expression, is no key.
const uniqueKeysQuery = `
SELECT part.seqno, part.cid, part.coll
FROM pragma_index_list(?1) AS list, pragma_index_xinfo(list.name) AS part
WHERE list."unique" AND NOT list.partial AND part.key
  AND NOT EXISTS (SELECT 1 FROM pragma_index_info(list.name) WHERE cid < 0)
ORDER BY list.origin <> 'pk', list.name, part.seqno`

func (c conn) readUniqueKeys(ctx context.Context, table *schema.Table) error {
	var keys [][]string
	err := c.eachRow(ctx, about(table, uniqueKeysQuery), func(row statement) error {
		if startsIndex := row.integer(0) == 0; startsIndex {
			keys = append(keys, nil)
		}
		column := &table.Columns[row.integer(1)]
		column.Collation = cmp.Or(column.Collation, strings.ToUpper(string(row.text(2))))
		keys[len(keys)-1] = append(keys[len(keys)-1], column.Name)
		return nil
	})
	if table.PrimaryKey != nil {
		isPrimary := func(key []string) bool { return slices.Equal(key, table.PrimaryKey) }
		keys = slices.Insert(slices.DeleteFunc(keys, isPrimary), 0, table.PrimaryKey)
	}
	table.UniqueKeys = keys
	return err
}
