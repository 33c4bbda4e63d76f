package sqlite

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// readConstraints fills a table's Constraints.
func (c conn) readConstraints(ctx context.Context, table *schema.Table) error {
	for _, read := range []func(context.Context, *schema.Table) error{
		c.readIndexes, c.readForeignKeys, c.readValues, c.readDefinitions,
	} {
		if err := read(ctx, table); err != nil {
			return err
		}
	}
	return nil
}

const indexesQuery = `
SELECT list.name, list."unique", part.seqno, coalesce(part.name, ''), part."desc",
       CASE WHEN list.partial THEN 'it is of some rows only'
            WHEN EXISTS (SELECT 1 FROM pragma_index_info(list.name) WHERE cid < 0) THEN 'it is of an expression'
            ELSE '' END
FROM pragma_index_list(?1) AS list, pragma_index_xinfo(list.name) AS part
WHERE list.origin <> 'pk' AND part.key ORDER BY list.name, part.seqno`

func (c conn) readIndexes(ctx context.Context, table *schema.Table) error {
	found := table.Constraints
	return c.eachRow(ctx, about(table, indexesQuery), func(row statement) error {
		index := schema.Index{Name: string(row.text(0)), Unique: row.integer(1) != 0}
		isFirst, column, whyNot := row.integer(2) == 0, string(row.text(3)), string(row.text(5))
		if whyNot != "" {
			if isFirst {
				found.LeaveOut(index.What(), index.Name, whyNot)
			}
			return nil
		}
		if isFirst {
			found.Indexes = append(found.Indexes, index)
		}
		last := &found.Indexes[len(found.Indexes)-1]
		last.Columns = append(last.Columns, column)
		if row.integer(4) != 0 {
			last.Descending = append(last.Descending, column)
		}
		return nil
	})
}

// A key has its parent and that one's columns as someone typed them, and no columns if it means the primary key.
const foreignKeysQuery = `
SELECT key.seq, key."from", key.on_delete, key.on_update,
       coalesce((SELECT name FROM sqlite_schema WHERE name = key."table" COLLATE NOCASE), key."table"),
       coalesce((SELECT name FROM pragma_table_xinfo(key."table")
                 WHERE name = key."to" COLLATE NOCASE OR (key."to" IS NULL AND pk = key.seq + 1)), '')
FROM pragma_foreign_key_list(?1) AS key ORDER BY key.id DESC, key.seq`

func (c conn) readForeignKeys(ctx context.Context, table *schema.Table) error {
	keys := &table.Constraints.ForeignKeys
	return c.eachRow(ctx, about(table, foreignKeysQuery), func(row statement) error {
		if isFirst := row.integer(0) == 0; isFirst {
			*keys = append(*keys, schema.ForeignKey{
				Schema: mainSchema, Table: string(row.text(4)),
				OnDelete: schema.Action(string(row.text(2))), OnUpdate: schema.Action(string(row.text(3))),
			})
		}
		last := &(*keys)[len(*keys)-1]
		last.Columns = append(last.Columns, string(row.text(1)))
		last.References = append(last.References, string(row.text(5)))
		last.Name = strings.Join(last.Columns, ", ") // SQLite does not tell its name
		return nil
	})
}

// A primary key without an index is the rowid, which counts up.
const valuesQuery = `
SELECT cid, coalesce(dflt_value, 'NULL'), hidden > 1,
       pk > 0 AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk')
FROM pragma_table_xinfo(?1) ORDER BY cid`

func (c conn) readValues(ctx context.Context, table *schema.Table) error {
	found := table.Constraints
	return c.eachRow(ctx, about(table, valuesQuery), func(row statement) error {
		column, written := table.Columns[row.integer(0)], string(row.text(1))
		isGenerated, isRowID := row.integer(2) != 0, row.integer(3) != 0
		switch d, isPlain := parseDefault(written, column); {
		case isGenerated:
			found.LeaveOut("the expression of", column.Name, "a generated column arrives as its values")
		case isRowID:
			found.Identities = append(found.Identities, schema.Identity{Column: column.Name})
		case strings.EqualFold(written, "NULL"):
		case isPlain:
			found.Defaults = append(found.Defaults, d)
		default:
			found.LeaveOut("the default of", column.Name, "it is an expression")
		}
		return nil
	})
}

var (
	clockLiteral  = regexp.MustCompile(`(?i)^(?:current_(timestamp|date|time)|(datetime|date|time)\(\s*'now'\s*\))$`)
	numberLiteral = regexp.MustCompile(`(?i)^[-+]?\d+(\.\d+)?(e[-+]?\d+)?$`)
	plainInteger  = regexp.MustCompile(`^(0|-?[1-9]\d{0,17})$`)
	textLiteral   = regexp.MustCompile(`(?s)^'((?:[^']|'')*)'$`)
	blobLiteral   = regexp.MustCompile(`^[xX]'([[:xdigit:]]*)'$`)

	clockKinds = map[string][]schema.Kind{
		"timestamp": {schema.Timestamp, schema.TimestampTZ}, "datetime": {schema.Timestamp, schema.TimestampTZ},
		"date": {schema.Date}, "time": {schema.Time},
	}
	truths = map[string]string{"true": "1", "false": "0"}
)

// parseDefault reads a literal, or the current time, which SQLite has in UTC.
func parseDefault(written string, column schema.Column) (d schema.Default, isPlain bool) {
	d = schema.Default{Column: column.Name}
	kind := column.Type.Kind
	if match := clockLiteral.FindStringSubmatch(strings.ToLower(written)); match != nil {
		d.Clock = schema.UTCClock
		return d, slices.Contains(clockKinds[match[1]+match[2]], kind)
	}
	if match := blobLiteral.FindStringSubmatch(written); match != nil {
		d.Value = match[1]
		return d, kind == schema.Binary
	}
	if match := textLiteral.FindStringSubmatch(written); match != nil {
		d.Value = strings.ReplaceAll(match[1], "''", "'")
		return d, kind != schema.Binary
	}
	d.Value = cmp.Or(truths[strings.ToLower(written)], strings.TrimPrefix(written, "+"))
	if kind.IsText() { // SQLite stores 007 as 7
		return d, plainInteger.MatchString(d.Value)
	}
	return d, numberLiteral.MatchString(d.Value) && kind != schema.Binary
}

const definitionsQuery = `
SELECT type, name, sql FROM sqlite_schema
WHERE tbl_name = ?1 COLLATE NOCASE AND type IN ('table', 'trigger') ORDER BY 1, 2`

// No pragma tells of these, so they are looked for in the table's SQL, outside its quotes and comments.
var (
	quotedOrComment = regexp.MustCompile("(?s)'[^']*'|\"[^\"]*\"|`[^`]*`|\\[[^]]*]|--[^\n]*|/\\*.*?\\*/")
	checkClause     = regexp.MustCompile(`(?i)\bCHECK\s*\(`)
	conflictClause  = regexp.MustCompile(`(?i)\bON\s+CONFLICT\b`)
	deferredClause  = regexp.MustCompile(`(?i)\bINITIALLY\s+DEFERRED\b`)
)

func (c conn) readDefinitions(ctx context.Context, table *schema.Table) error {
	const ownSQL = "it is written in the source's own SQL"
	found := table.Constraints
	return c.eachRow(ctx, about(table, definitionsQuery), func(row statement) error {
		if string(row.text(0)) == "trigger" {
			found.LeaveOut("the trigger", string(row.text(1)), ownSQL)
			return nil
		}
		words := quotedOrComment.ReplaceAll(row.text(2), []byte(" "))
		if checkClause.Match(words) {
			found.LeaveOut("each check", "", ownSQL)
		}
		if conflictClause.Match(words) {
			found.LeaveOut("each ON CONFLICT", "", ownSQL)
		}
		if deferredClause.Match(words) {
			found.LeaveOut("that a foreign key is deferred", "", "SQLite does not tell which")
		}
		return nil
	})
}
