package drivertest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// SourceDatabase is an empty database for the suite to fill and read.
type SourceDatabase struct {
	// Address is what the driver opens.
	Address string
	Kind    schema.SourceKind
	// Exec runs a script by another route than the driver's.
	Exec func(script string)
	// Quote is the character around an identifier.
	Quote string
	// Binary is the type of bytes, and BinaryValue is the literal of the bytes 00 and ff.
	Binary, BinaryValue string
	// Timestamp is the type of a date and time in microseconds, without a zone.
	Timestamp string
	// CaselessText is a type of text that can be a key, and that sorts a before B.
	CaselessText string
	// SlowQuery takes at least a minute to give its first row.
	SlowQuery string
	// KeepsWritersOut is set if nothing can change the database while the driver has it open.
	KeepsWritersOut bool
}

// Source runs the conformance suite for sources. NewDatabase gives each case an empty database.
func Source(t *testing.T, open SourceOpener, newDatabase func(*testing.T) SourceDatabase) {
	for name, check := range map[string]func(sourceSuite){
		"listing":               sourceSuite.listing,
		"describing":            sourceSuite.describing,
		"values and NULLs":      sourceSuite.values,
		"many rows":             sourceSuite.manyRows,
		"hostile names":         sourceSuite.hostileNames,
		"queries":               sourceSuite.queries,
		"filters":               sourceSuite.filters,
		"writes are refused":    sourceSuite.writes,
		"seeking a key":         sourceSuite.seeking,
		"integer chunks":        sourceSuite.integerChunks,
		"text chunks":           sourceSuite.textChunks,
		"composite chunks":      sourceSuite.compositeChunks,
		"a changed table":       sourceSuite.changedTable,
		"a key that is gone":    sourceSuite.lostKey,
		"an added column":       sourceSuite.addedColumn,
		"a shared snapshot":     sourceSuite.snapshot,
		"a cancelled slow read": sourceSuite.cancellation,
	} {
		t.Run(name, func(t *testing.T) { check(sourceSuite{T: t, SourceDatabase: newDatabase(t), open: open}) })
	}
}

type sourceSuite struct {
	*testing.T
	SourceDatabase
	open SourceOpener
}

// given runs a script, and then opens the database.
func (s sourceSuite) given(script string) Client {
	s.Helper()
	s.Exec(script)
	return Connect(s.T, s.open, s.Address)
}

// change runs a script behind the back of a client, and returns a client that is open afterwards.
func (s sourceSuite) change(c Client, script string) Client {
	s.Helper()
	if !s.KeepsWritersOut {
		s.Exec(script)
		return c
	}
	s.must(c.DB.Close())
	return s.given(script)
}

func (s sourceSuite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s sourceSuite) equal(what string, got, want any) {
	s.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (s sourceSuite) quoted(name string) string {
	return s.Quote + strings.ReplaceAll(name, s.Quote, s.Quote+s.Quote) + s.Quote
}

const threeRows = `
CREATE TABLE t (id BIGINT NOT NULL PRIMARY KEY, note VARCHAR(20));
INSERT INTO t VALUES (1, 'a'), (2, NULL), (3, 'c');`

func (s sourceSuite) listing() {
	c := s.given(threeRows + "CREATE VIEW v AS SELECT note FROM t; CREATE TABLE a (n BIGINT)")
	var names, views []string
	for _, r := range c.Relations() {
		if r.Schema == "" || !r.Unqualified {
			s.Errorf("%+v must have a schema, and be found without it", r)
		}
		names = append(names, r.Name)
		if r.View {
			views = append(views, r.Name)
		}
	}
	s.equal("relations", names, []string{"a", "t", "v"})
	s.equal("views", views, []string{"v"})
	c.Expect(c.Table("v"), "a", "NULL", "c")
	c.Expect(c.Table("a"))
}

func columnNames(table schema.Table, wanted func(schema.Column) bool) (names []string) {
	for _, c := range table.Columns {
		if wanted(c) {
			names = append(names, c.Name)
		}
	}
	return names
}

func anyColumn(schema.Column) bool { return true }

func (s sourceSuite) describing() {
	c := s.given(`
		CREATE TABLE t (a BIGINT NOT NULL, b BIGINT NOT NULL, code VARCHAR(9) NOT NULL UNIQUE, price DECIMAL(10,2),
			PRIMARY KEY (b, a));
		CREATE VIEW v AS SELECT price, a FROM t`)
	tables, err := c.DB.Describe(s.Context(), c.Relations())
	s.must(err)
	table, view := tables[0], tables[1]
	s.equal("kind", table.Kind, s.Kind)
	s.equal("schema", table.Schema, c.Relations()[0].Schema)
	s.equal("columns", columnNames(table, anyColumn), []string{"a", "b", "code", "price"})
	s.equal("nullable", columnNames(table, func(c schema.Column) bool { return c.Nullable }), []string{"price"})
	s.equal("primary key", table.PrimaryKey, []string{"b", "a"})
	s.equal("unique keys", table.UniqueKeys, [][]string{{"b", "a"}, {"code"}})
	s.equal("type", table.Columns[3].Type.String(), "decimal(10,2)")
	s.equal("the view's columns", columnNames(view, anyColumn), []string{"price", "a"})
	s.equal("the view's type", view.Columns[0].Type.String(), "decimal(10,2)")
	s.equal("the view's keys", len(view.PrimaryKey)+len(view.UniqueKeys), 0)
}

func (s sourceSuite) values() {
	c := s.given(fmt.Sprintf(`
		CREATE TABLE t (n BIGINT, f DOUBLE PRECISION, d DECIMAL(10,2), s TEXT, b %s, born DATE, seen %s);
		INSERT INTO t VALUES
			(9223372036854775807, 0.30000000000000004, 99999999.99, ' 日本😀 ', %s, '9999-12-31',
				'2024-03-10 02:30:00.000001'),
			(-9223372036854775807, -1.7976931348623157e308, -0.10, '', NULL, '1000-01-01', '1969-12-31 23:59:59.5'),
			(0, 0, 7, '007', NULL, NULL, NULL),
			(NULL, NULL, NULL, NULL, NULL, NULL, NULL)`, s.Binary, s.Timestamp, s.BinaryValue))
	want := []string{
		"9223372036854775807|0.30000000000000004|99999999.99| 日本😀 |00ff|9999-12-31|2024-03-10T02:30:00.000001",
		"-9223372036854775807|-1.7976931348623157e+308|-0.10||NULL|1000-01-01|1969-12-31T23:59:59.5",
		"0|0|7.00|007|NULL|NULL|NULL",
		"NULL|NULL|NULL|NULL|NULL|NULL|NULL",
	}
	c.Expect(c.Table("t"), want...)
	c.Expect(c.Query("SELECT * FROM t"), want...)
}

// manyRows has more than a batch of the engine's, or of any driver's, holds.
func (s sourceSuite) manyRows() {
	var values, want []string
	for id := range 10_000 {
		values = append(values, fmt.Sprintf("(%d, 'the note of row %[1]d')", id))
		want = append(want, fmt.Sprintf("%d|the note of row %[1]d", id))
	}
	c := s.given("CREATE TABLE t (id BIGINT NOT NULL PRIMARY KEY, note TEXT); INSERT INTO t VALUES " +
		strings.Join(values, ", "))
	c.Expect(c.Table("t"), want...)
	c.Expect(c.Chunked("t", 3000), want...)
}

func (s sourceSuite) hostileNames() {
	const table = "it's a \"t`; --x'"
	names := []string{"order", `a"b`, "a`b", "geo.lat", "it's", "? $1 %s", "日本"}
	var columns []string
	for _, name := range names {
		columns = append(columns, s.quoted(name)+" BIGINT NOT NULL")
	}
	key := s.quoted(names[1]) + ", " + s.quoted(names[5])
	c := s.given(fmt.Sprintf(`CREATE TABLE %s (%s, PRIMARY KEY (%s));
		INSERT INTO %[1]s VALUES (1, 2, 3, 4, 5, 6, 7), (7, 6, 5, 4, 3, 2, 1)`,
		s.quoted(table), strings.Join(columns, ", "), key))
	s.equal("columns", columnNames(c.Table(table).Layout.Source, anyColumn), names)
	for _, input := range []export.Input{
		c.Table(table), c.Chunked(table, 1), c.Query("SELECT * FROM " + s.quoted(table)),
	} {
		c.Expect(input, "1|2|3|4|5|6|7", "7|6|5|4|3|2|1")
	}
}

func (s sourceSuite) queries() {
	c := s.given(threeRows)
	c.Expect(c.Query("SELECT note AS n, id FROM t WHERE id < 3; -- the first two"), "a|1", "NULL|2")
	c.Expect(c.Query("WITH late AS (SELECT id FROM t WHERE id > 1) SELECT count(*) AS n FROM late -- 2"), "2")
	c.Expect(c.Query("SELECT ';' AS mark FROM t WHERE id = 1"), ";")

	ordered := c.Query("SELECT id FROM t ORDER BY id DESC")
	s.equal("kind", ordered.Layout.Source.Kind, s.Kind)
	rows, err := Exported(s.Context(), ordered)
	s.must(err)
	s.equal("the order", rows, []string{"3", "2", "1"})

	for _, query := range []string{"SELECT id, note AS id FROM t", "SELECT nothing FROM t", "SELECT 1; SELECT 2", ""} {
		if _, err := c.DB.DescribeQuery(s.Context(), query); err == nil {
			s.Errorf("%q was described", query)
		}
	}
}

func (s sourceSuite) filters() {
	c := s.given(threeRows)
	const where = "id = 1 OR note IS NULL -- not the third"
	for _, input := range []export.Input{c.Table("t"), c.Chunked("t", 1), c.Query("SELECT * FROM t")} {
		input.Where = where
		c.Expect(input, "1|a", "2|NULL")
		input.Where = "no_such_column = 1"
		c.ExpectFailure(input, "no_such_column")
	}
	count, err := c.DB.Count(s.Context(), export.Scan{Table: c.Table("t").Layout.Source, Where: where})
	s.must(err)
	s.equal("count", count, int64(2))
}

func (s sourceSuite) writes() {
	c := s.given(threeRows)
	for _, query := range []string{
		"DELETE FROM t",
		"DELETE FROM t RETURNING id",
		"DROP TABLE t",
		"SELECT id FROM t; DELETE FROM t",
		"SELECT id FROM t) AS q; DELETE FROM t; SELECT * FROM (SELECT id FROM t",
		"WITH gone AS (DELETE FROM t RETURNING id) SELECT id FROM gone",
	} {
		if _, err := c.DB.DescribeQuery(s.Context(), query); err == nil {
			s.Errorf("%q was described", query)
		}
		input := c.Query("SELECT id FROM t")
		input.Query = query
		c.ExpectFailure(input, "")
	}
	filtered := c.Table("t")
	filtered.Where = "1 = 1); DELETE FROM t WHERE (1 = 1"
	c.ExpectFailure(filtered, "")
	c.Expect(c.Table("t"), "1|a", "2|NULL", "3|c")
}

func (s sourceSuite) seeking() {
	c := s.given(threeRows)
	input := c.Chunked("t", 1)
	scan := export.Scan{Table: input.Layout.Source, Key: input.Chunking.Key, Where: "id < 0"}
	for _, test := range []struct {
		seek export.Seek
		want export.Key
	}{
		{seek: export.Seek{}, want: export.Key{"1"}},
		{seek: export.Seek{Last: true}, want: export.Key{"3"}},
		{seek: export.Seek{After: export.Key{"1"}, Skip: 1}, want: export.Key{"3"}},
		{seek: export.Seek{After: export.Key{"3"}}},
	} {
		key, err := c.DB.SeekKey(s.Context(), scan, test.seek)
		s.must(err)
		s.equal(fmt.Sprintf("%+v", test.seek), key, test.want)
	}
}

// expectChunks checks that chunks of any size hold each row of a table once, and no more rows than their size.
func (s sourceSuite) expectChunks(c Client, want ...string) {
	s.Helper()
	for _, size := range []int{1, 2, 100} {
		c.Expect(c.Chunked("t", size), want...)
	}
	input := c.Chunked("t", 2)
	scan := export.Scan{Table: input.Layout.Source, Key: input.Chunking.Key}
	var err error
	scan.Range.After, err = c.DB.SeekKey(s.Context(), scan, export.Seek{})
	s.must(err)
	scan.Range.Through, err = c.DB.SeekKey(s.Context(), scan, export.Seek{After: scan.Range.After, Skip: 1})
	s.must(err)
	count, err := c.DB.Count(s.Context(), scan)
	s.must(err)
	s.equal("the rows of a chunk", count, int64(2))
}

func (s sourceSuite) integerChunks() {
	keys := []string{"-9223372036854775807", "-1", "0", "2", "10", "9007199254740992", "9007199254740993",
		"9223372036854775807"}
	c := s.given("CREATE TABLE t (id BIGINT NOT NULL PRIMARY KEY); INSERT INTO t VALUES (" +
		strings.Join(keys, "), (") + ")")
	s.expectChunks(c, keys...)
}

func (s sourceSuite) textChunks() {
	c := s.given("CREATE TABLE t (id " + s.CaselessText + ` NOT NULL PRIMARY KEY);
		INSERT INTO t VALUES ('a'), ('B'), ('c'), ('D'), (''), ('it''s'), ('10'), ('9'), ('日本'), ('?')`)
	s.expectChunks(c, "a", "B", "c", "D", "", "it's", "10", "9", "日本", "?")
}

func (s sourceSuite) compositeChunks() {
	c := s.given("CREATE TABLE t (a BIGINT NOT NULL, b " + s.CaselessText + ` NOT NULL, born DATE NOT NULL,
			PRIMARY KEY (a, b, born));
		INSERT INTO t VALUES (1, 'a', '2024-01-02'), (1, 'a', '2024-01-10'), (1, 'B', '2024-01-01'),
			(1, 'c', '2024-01-01'), (2, 'a', '2024-01-01')`)
	s.expectChunks(c, "1|a|2024-01-02", "1|a|2024-01-10", "1|B|2024-01-01", "1|c|2024-01-01", "2|a|2024-01-01")
}

func (s sourceSuite) expectChanged(c Client, input export.Input) {
	s.Helper()
	input.Reader = c.DB
	if _, err := Exported(s.Context(), input); !errors.Is(err, export.ErrSourceChanged) {
		s.Errorf("the export ended with %v, want that the source has changed", err)
	}
}

func (s sourceSuite) changedTable() {
	c := s.given(threeRows)
	inputs := []export.Input{c.Table("t"), c.Chunked("t", 1), c.Query("SELECT * FROM t")}
	for _, script := range []string{"ALTER TABLE t DROP COLUMN note", "ALTER TABLE t ADD COLUMN note BIGINT"} {
		c = s.change(c, script)
		for _, input := range inputs {
			s.expectChanged(c, input)
		}
	}
}

func (s sourceSuite) lostKey() {
	c := s.given(threeRows)
	input := c.Chunked("t", 1)
	c = s.change(c, "DROP TABLE t; CREATE TABLE t (id BIGINT NOT NULL, note VARCHAR(20))")
	s.expectChanged(c, input)
}

func (s sourceSuite) addedColumn() {
	c := s.given(threeRows)
	input := c.Table("t")
	c = s.change(c, "ALTER TABLE t ADD COLUMN extra BIGINT")
	input.Reader = c.DB
	c.Expect(input, "1|a", "2|NULL", "3|c")
}

func (s sourceSuite) snapshot() {
	c := s.given(threeRows + "CREATE TABLE u (id BIGINT); INSERT INTO u VALUES (1)")
	inputs := []export.Input{c.Table("t"), c.Table("u"), c.Query("SELECT id FROM u")}
	snapshot, err := export.TakeSnapshot(s.Context(), inputs)
	s.must(err)
	defer snapshot.Close()
	shared := slices.Clone(inputs)
	for i := range shared {
		shared[i].Reader = snapshot
	}
	c.Expect(shared[0], "1|a", "2|NULL", "3|c")
	if !s.KeepsWritersOut {
		s.Exec("DELETE FROM t; INSERT INTO u VALUES (2)")
		c.Expect(inputs[1], "1", "2")
	}
	c.Expect(shared[0], "1|a", "2|NULL", "3|c")
	c.Expect(shared[1], "1")
	c.Expect(shared[2], "1")
}

func (s sourceSuite) cancellation() {
	const patience = 20 * time.Second
	c := s.given(threeRows)
	started := time.Now()
	input := c.Query(s.SlowQuery)
	ctx, cancel := context.WithCancel(s.Context())
	defer cancel()
	time.AfterFunc(300*time.Millisecond, cancel)
	if _, err := Exported(ctx, input); err == nil || ctx.Err() == nil {
		s.Errorf("the export ended with %v, want a failure once it was cancelled", err)
	}
	if took := time.Since(started); took > patience {
		s.Errorf("to describe and cancel the query took %s", took)
	}
	c.Expect(c.Table("t"), "1|a", "2|NULL", "3|c")
}
