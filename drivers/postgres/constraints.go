package postgres

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// readConstraints returns those of each relation, in five queries.
func readConstraints(ctx context.Context, tx pgx.Tx, relations []export.Relation) ([]schema.Constraints, error) {
	all := make([]schema.Constraints, len(relations))
	schemas, names := make([]string, len(relations)), make([]string, len(relations))
	for i, r := range relations {
		schemas[i], names[i] = r.Schema, r.Name
	}
	for _, read := range []constraintReader{
		readerOf[indexRow](indexesQuery), readerOf[foreignKeyRow](foreignKeysQuery),
		readerOf[valueRow](valuesQuery), readerOf[otherRow](othersQuery), readerOf[partRow](partsQuery),
	} {
		if err := read(ctx, tx, schemas, names, all); err != nil {
			return nil, err
		}
	}
	return all, nil
}

type constraintReader func(ctx context.Context, tx pgx.Tx, schemas, names []string, into []schema.Constraints) error

type constraintRow interface{ addTo([]schema.Constraints) }

func readerOf[Row constraintRow](query string) constraintReader {
	return func(ctx context.Context, tx pgx.Tx, schemas, names []string, into []schema.Constraints) error {
		rows, err := queryAll[Row](ctx, tx, query, schemas, names)
		for _, row := range rows {
			row.addTo(into)
		}
		return err
	}
}

const isInherited = `w.relkind = 'r' AND EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhparent = w.oid)`

type indexRow struct {
	Place               int
	Name                string
	Unique              bool
	Columns, Descending []string
	WhyNot              string
}

// The first bit of an option is DESC, and the second NULLS FIRST. Only version 15 and later have indnullsnotdistinct.
const indexesQuery = wantedTables + `
SELECT w.place, c.relname::text, i.indisunique, keys.columns, keys.descending,
       CASE WHEN i.indexprs IS NOT NULL THEN 'it is of an expression'
            WHEN i.indpred IS NOT NULL THEN 'it is of some rows only'
            WHEN m.amname <> 'btree' THEN 'it is of the sort ' || m.amname
            WHEN NOT i.indisvalid THEN 'it is not valid'
            WHEN NOT i.indimmediate THEN 'it is deferrable'
            WHEN pg_catalog.to_jsonb(i) ->> 'indnullsnotdistinct' = 'true' THEN 'its NULLs are not distinct'
            WHEN keys.has_own_order THEN 'it has an order of its own'
            WHEN i.indisunique AND ` + isInherited + ` THEN 'it does not hold over the tables that inherit'
            ELSE '' END
FROM wanted w
JOIN pg_catalog.pg_index i ON i.indrelid = w.oid AND NOT i.indisprimary AND NOT i.indisexclusion
JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid
JOIN pg_catalog.pg_am m ON m.oid = c.relam,
LATERAL (
  SELECT pg_catalog.array_agg(a.attname::text ORDER BY n) AS columns,
         pg_catalog.array_agg(a.attname::text ORDER BY n) FILTER (WHERE i.indoption[n] & 1 = 1) AS descending,
         pg_catalog.bool_or(NOT o.opcdefault OR i.indcollation[n] <> a.attcollation OR i.indoption[n] IN (1, 2))
           AS has_own_order
  FROM pg_catalog.generate_series(0, i.indnkeyatts - 1) n
  JOIN pg_catalog.pg_attribute a ON a.attrelid = w.oid AND a.attnum = i.indkey[n]
  JOIN pg_catalog.pg_opclass o ON o.oid = i.indclass[n]) keys
ORDER BY w.place, c.relname`

func (row indexRow) addTo(all []schema.Constraints) {
	c := &all[row.Place]
	index := schema.Index{Name: row.Name, Unique: row.Unique, Columns: row.Columns, Descending: row.Descending}
	if row.WhyNot != "" {
		c.LeaveOut(index.What(), row.Name, row.WhyNot)
	} else {
		c.Indexes = append(c.Indexes, index)
	}
}

type foreignKeyRow struct {
	Place int
	schema.ForeignKey
	WhyNot string
}

// A key to a partitioned table has a further row for each partition, with a parent on the same table.
const foreignKeysQuery = wantedTables + `
SELECT w.place, k.conname::text,
       ARRAY(SELECT attname::text FROM unnest(k.conkey) WITH ORDINALITY u(number, place), pg_catalog.pg_attribute
             WHERE attrelid = k.conrelid AND attnum = u.number ORDER BY u.place),
       n.nspname::text, parent.relname::text,
       ARRAY(SELECT attname::text FROM unnest(k.confkey) WITH ORDINALITY u(number, place), pg_catalog.pg_attribute
             WHERE attrelid = k.confrelid AND attnum = u.number ORDER BY u.place),
       k.confdeltype::text, k.confupdtype::text, k.condeferrable, k.condeferred,
       CASE WHEN NOT k.convalidated THEN 'it is not validated'
            WHEN k.confmatchtype = 'f' AND pg_catalog.cardinality(k.conkey) > 1 THEN 'it has MATCH FULL'
            WHEN pg_catalog.to_jsonb(k) ->> 'confdelsetcols' IS NOT NULL THEN 'its action is for some of its columns'
            WHEN pg_catalog.to_jsonb(k) ->> 'conperiod' = 'true' THEN 'it has a period'
            WHEN ` + isInherited + ` THEN 'it does not hold over the tables that inherit'
            ELSE '' END
FROM wanted w
JOIN pg_catalog.pg_constraint k ON k.conrelid = w.oid AND k.contype = 'f'
JOIN pg_catalog.pg_class parent ON parent.oid = k.confrelid
JOIN pg_catalog.pg_namespace n ON n.oid = parent.relnamespace
WHERE NOT EXISTS (SELECT FROM pg_catalog.pg_constraint p WHERE p.oid = k.conparentid AND p.conrelid = k.conrelid)
ORDER BY w.place, k.conname`

var actions = map[string]string{"r": "RESTRICT", "c": "CASCADE", "n": "SET NULL", "d": "SET DEFAULT"}

func (row foreignKeyRow) addTo(all []schema.Constraints) {
	c, key := &all[row.Place], row.ForeignKey
	key.OnDelete, key.OnUpdate = actions[key.OnDelete], actions[key.OnUpdate]
	if row.WhyNot != "" {
		c.LeaveOut("the foreign key", key.Name, row.WhyNot)
	} else {
		c.ForeignKeys = append(c.ForeignKeys, key)
	}
}

// valueRow is what a column says of its values.
type valueRow struct {
	Place          int
	Name, TypeName string
	Default        string
	// Identity is a for ALWAYS, and d for BY DEFAULT.
	Identity  string
	Generated bool
	// Sequence is the one that the column owns, as its default would name it, and Step what that counts by.
	Sequence    string
	Step        int64
	Labels      []string
	DomainRules bool
}

const valuesQuery = wantedTables + `
SELECT w.place, a.attname::text, pg_catalog.format_type(a.atttypid, a.atttypmod),
       coalesce(pg_catalog.pg_get_expr(d.adbin, d.adrelid), ''), a.attidentity::text, a.attgenerated <> '',
       coalesce(owned.name, ''), coalesce(owned.step, 0),
       ARRAY(SELECT enumlabel::text FROM pg_catalog.pg_enum
             WHERE t.typtype IN ('e', 'd') AND enumtypid IN (t.oid, t.typbasetype) ORDER BY enumsortorder),
       t.typtype = 'd' AND (t.typdefault IS NOT NULL OR t.typnotnull
                            OR EXISTS (SELECT FROM pg_catalog.pg_constraint WHERE contypid = t.oid))
FROM wanted w
JOIN pg_catalog.pg_attribute a ON a.attrelid = w.oid AND a.attnum > 0 AND NOT a.attisdropped
JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
LEFT JOIN pg_catalog.pg_attrdef d ON d.adrelid = w.oid AND d.adnum = a.attnum
LEFT JOIN LATERAL (
  SELECT s.seqrelid::regclass::text AS name, s.seqincrement AS step
  FROM pg_catalog.pg_depend p JOIN pg_catalog.pg_sequence s ON s.seqrelid = p.objid
  WHERE p.classid = 'pg_catalog.pg_class'::regclass AND p.refclassid = p.classid
    AND p.refobjid = w.oid AND p.refobjsubid = a.attnum LIMIT 1) owned ON true
WHERE w.relkind IN ('r', 'p') AND (a.atthasdef OR a.attidentity <> '' OR t.typtype IN ('e', 'd'))
ORDER BY w.place, a.attnum`

func (row valueRow) addTo(all []schema.Constraints) {
	c := &all[row.Place]
	if len(row.Labels) > 0 {
		c.Enums = append(c.Enums, schema.EnumLabels{Column: row.Name, Labels: row.Labels})
	}
	if row.DomainRules {
		c.LeaveOut("the domain of", row.Name, "its checks, its NOT NULL and its default belong to the type")
	}
	isSerial := row.Default == "nextval('"+strings.ReplaceAll(row.Sequence, "'", "''")+"'::regclass)"
	switch counts := isSerial || row.Identity != ""; {
	case row.Generated:
		c.LeaveOut("the expression of", row.Name, "a generated column arrives as its values")
	case counts && row.Step != 1:
		c.LeaveOut("the identity of", row.Name, "it does not count up by one")
	case counts:
		c.Identities = append(c.Identities, schema.Identity{Column: row.Name, Always: row.Identity == "a"})
	case row.Default == "" || strings.HasPrefix(row.Default, "NULL::"):
	default:
		row.addDefault(c)
	}
}

func (row valueRow) addDefault(c *schema.Constraints) {
	d, isPlain := parseDefault(row.Default, row.TypeName)
	if !isPlain {
		c.LeaveOut("the default of", row.Name, "it is an expression")
		return
	}
	d.Column = row.Name
	var width int
	if _, err := fmt.Sscanf(row.TypeName, "character(%d)", &width); err == nil {
		d.Value = fmt.Sprintf("%-*s", width, d.Value) // as its values are exported
	}
	c.Defaults = append(c.Defaults, d)
}

const now = `(?:now\(\)|(?:transaction|statement|clock)_timestamp\(\)|CURRENT_TIMESTAMP(?:\(\d\))?)`

// These are as pg_get_expr prints them.
var (
	sessionClock = regexp.MustCompile(
		`^(?:` + now + `|\(` + now + `\)::date|CURRENT_DATE|LOCALTIME(?:STAMP)?(?:\(\d\))?)$`)
	utcClock = regexp.MustCompile(
		`^(?:timezone\('(?i:utc)'::text, ` + now + `\)|\(` + now + ` AT TIME ZONE '(?i:utc)'::text\))$`)
	bareLiteral   = regexp.MustCompile(`^(true|false|\d+(?:\.\d+)?)$|^\((\d+(?:\.\d+)?)\)::[a-z ]+$`)
	quotedLiteral = regexp.MustCompile(`(?s)^'((?:[^']|'')*)'::((?:"[^"]*"|[\w. ])+(?:\[\])?)$`)
	typeModifier  = regexp.MustCompile(`\([\d,]+\)`)
)

// parseDefault reads a literal or the current time, for a column of a type.
func parseDefault(expression, typeName string) (d schema.Default, isPlain bool) {
	typeName = typeModifier.ReplaceAllString(typeName, "")
	if sessionClock.MatchString(expression) {
		isCut := strings.HasSuffix(strings.ToLower(expression), "date") && typeName != "date"
		return schema.Default{Clock: schema.SessionClock}, !isCut
	}
	if utcClock.MatchString(expression) {
		return schema.Default{Clock: schema.UTCClock}, typeName != "timestamp with time zone"
	}
	if match := bareLiteral.FindStringSubmatch(expression); match != nil {
		return schema.Default{Value: match[1] + match[2]}, true
	}
	match := quotedLiteral.FindStringSubmatch(expression)
	if match == nil {
		return d, false
	}
	value, literalType := strings.ReplaceAll(match[1], "''", "'"), match[2]
	switch isOfAnotherTime := strings.HasPrefix(typeName, "time") && literalType != typeName; {
	case strings.HasSuffix(typeName, "[]"):
		return schema.Default{Value: "[]"}, value == "{}"
	case typeName == "bytea":
		digits, isHex := strings.CutPrefix(value, `\x`)
		return schema.Default{Value: digits}, isHex
	default:
		return schema.Default{Value: value}, !isOfAnotherTime
	}
}

type otherRow struct {
	Place      int
	What, Name string
}

const othersQuery = wantedTables + `
SELECT w.place, CASE contype WHEN 'c' THEN 'the check' ELSE 'the exclusion constraint' END, conname::text
FROM wanted w JOIN pg_catalog.pg_constraint ON conrelid = w.oid AND contype IN ('c', 'x')
UNION ALL SELECT w.place, 'the trigger', tgname::text
FROM wanted w JOIN pg_catalog.pg_trigger ON tgrelid = w.oid AND NOT tgisinternal
UNION ALL SELECT w.place, 'the policy', polname::text FROM wanted w JOIN pg_catalog.pg_policy ON polrelid = w.oid
UNION ALL SELECT w.place, 'the rule', rulename::text
FROM wanted w JOIN pg_catalog.pg_rewrite ON ev_class = w.oid AND rulename <> '_RETURN'
ORDER BY 1, 2, 3`

func (row otherRow) addTo(all []schema.Constraints) {
	all[row.Place].LeaveOut(row.What, row.Name, "it is written in the source's own SQL")
}

// partRow is what belongs to a part of a table, or of its key.
type partRow struct {
	Place           int
	What, Name, Why string
}

const partsQuery = wantedTables + `
SELECT w.place, 'what is only on the partition', c.relname::text, 'the partitions arrive as one table'
FROM wanted w, pg_catalog.pg_partition_tree(w.oid) tree JOIN pg_catalog.pg_class c ON c.oid = tree.relid
WHERE w.relkind = 'p' AND tree.level > 0 AND (
  EXISTS (SELECT FROM pg_catalog.pg_constraint
          WHERE conrelid = c.oid AND contype IN ('c', 'f', 'x') AND coninhcount = 0 AND conparentid = 0)
  OR EXISTS (SELECT FROM pg_catalog.pg_index JOIN pg_catalog.pg_class i ON i.oid = indexrelid
             WHERE indrelid = c.oid AND NOT i.relispartition)
  OR EXISTS (SELECT FROM pg_catalog.pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal))
UNION ALL SELECT w.place, 'that the primary key is deferrable', '', 'a table is made with a plain one'
FROM wanted w JOIN pg_catalog.pg_constraint ON conrelid = w.oid AND contype = 'p' AND condeferrable
ORDER BY 1, 2, 3`

func (row partRow) addTo(all []schema.Constraints) {
	all[row.Place].LeaveOut(row.What, row.Name, row.Why)
}
