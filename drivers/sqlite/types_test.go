package sqlite_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/drivertest"
)

func holding(t *testing.T, declared, value string) drivertest.Client {
	t.Helper()
	return given(t, fmt.Sprintf(`CREATE TABLE t (c %s); INSERT INTO t VALUES (%s); CREATE VIEW v AS SELECT c FROM t`,
		declared, value))
}

func TestTypes(t *testing.T) {
	const id = "00112233-4455-6677-8899-aabbccddeeff"
	for _, test := range []struct{ declared, value, canonical, want string }{
		{declared: "INTEGER", value: "-9223372036854775808", canonical: "int64", want: "-9223372036854775808"},
		{declared: "TINYINT", value: "300", canonical: "int64", want: "300"},
		{declared: "unsigned  Big int", value: "1", canonical: "int64", want: "1"},
		{declared: "POINT", value: "'1 2'", canonical: "string", want: "1 2"},
		{declared: "BOOLEAN", value: "1", canonical: "bool", want: "true"},
		{declared: "FLOAT", value: "5e-324", canonical: "float64", want: "5e-324"},
		{declared: "REAL", value: "-9e999", canonical: "float64", want: "-Infinity"},
		{declared: "NUMERIC(10,2)", value: "0.99", canonical: "decimal(10,2)", want: "0.99"},
		{declared: "DECIMAL ( 30 , 2 )", value: "1e21", canonical: "decimal(30,2)", want: "1000000000000000000000.00"},
		{declared: "DECIMAL(5)", value: "12", canonical: "decimal(5,0)", want: "12"},
		{declared: "NUMERIC", value: "0.1 + 0.2", canonical: "string", want: "0.30000000000000004"},
		{declared: "NVARCHAR(2)", value: "'longer'", canonical: "string", want: "longer"},
		{declared: "TEXT", value: "'a' || char(0) || 'b'", canonical: "string", want: "a\x00b"},
		{declared: "BLOB", value: "x''", canonical: "binary", want: ""},
		{declared: "DATE", value: "'0001-01-01'", canonical: "date", want: "0001-01-01"},
		{declared: "DATE", value: "'20240102'", canonical: "date", want: "2024-01-02"},
		{declared: "TIME", value: "'23:59'", canonical: "time", want: "23:59:00"},
		{declared: "DATETIME", value: "'2009-01-01 00:00:00'", canonical: "timestamp", want: "2009-01-01T00:00:00"},
		{declared: "DATETIME", value: "'2009-01-01'", canonical: "timestamp", want: "2009-01-01T00:00:00"},
		{
			declared: "TIMESTAMPTZ", value: "'2024-01-01 02:00+02'",
			canonical: "timestamptz", want: "2024-01-01T00:00:00Z",
		},
		{declared: "JSON", value: `'{"n": 9007199254740993}'`, canonical: "json", want: `{"n": 9007199254740993}`},
		{declared: "JSON", value: "'12'", canonical: "json", want: "12"},
		{declared: "UUID", value: "'" + id + "'", canonical: "uuid", want: id},
		{declared: "UUID", value: "x'00112233445566778899aabbccddeeff'", canonical: "uuid", want: id},
		{declared: "", value: "2.0", canonical: "string", want: "2.0"},
		{declared: "", value: "'007'", canonical: "string", want: "007"},
	} {
		t.Run(test.declared+" "+test.value, func(t *testing.T) {
			c := holding(t, test.declared, test.value)
			for _, name := range []string{"t", "v"} {
				input := c.Table(name)
				if got := input.Layout.Columns[0].Type.String(); got != test.canonical {
					t.Errorf("in %s the type is %s, want %s", name, got, test.canonical)
				}
				c.Expect(input, test.want)
			}
		})
	}
}

func TestMisfitsFailAndAreKeptAsText(t *testing.T) {
	for _, test := range []struct{ declared, value, text string }{
		{declared: "INTEGER", value: "'n/a'", text: "n/a"},
		{declared: "INTEGER", value: "''", text: ""},
		{declared: "INTEGER", value: "1.5", text: "1.5"},
		{declared: "INTEGER", value: "1e19", text: "10000000000000000000.0"},
		{declared: "INTEGER", value: "x'3132'", text: "X'3132'"},
		{declared: "REAL", value: "'1,5'", text: "1,5"},
		{declared: "BOOLEAN", value: "2", text: "2"},
		{declared: "NUMERIC(10,2)", value: "0.1 + 0.2", text: "0.30000000000000004"},
		{declared: "NUMERIC(3,2)", value: "10", text: "10"},
		{declared: "DATE", value: "'2023-02-30'", text: "2023-02-30"},
		{declared: "DATE", value: "'2023-02-01 10:00'", text: "2023-02-01 10:00"},
		{declared: "DATETIME", value: "1700000000", text: "1700000000"},
		{declared: "DATETIME", value: "2460000.5", text: "2460000.5"},
		{declared: "DATETIME", value: "'2024-01-01 10:00+02:00'", text: "2024-01-01 10:00+02:00"},
		{declared: "DATETIME", value: "'2024-01-01 10:00:00.1234567'", text: "2024-01-01 10:00:00.1234567"},
		{declared: "DATETIME", value: "x'00'", text: "X'00'"},
		{declared: "JSON", value: "'{a}'", text: "{a}"},
		{declared: "UUID", value: "x'0011'", text: "X'0011'"},
	} {
		t.Run(test.declared+" "+test.value, func(t *testing.T) {
			c := holding(t, test.declared, test.value)
			input := c.Table("t")
			c.ExpectFailure(input, fmt.Sprintf("%q", test.text))
			c.Expect(drivertest.Retyped(input, schema.String), test.text)
			input.Layout.Columns[0].Conversion.OnMisfit = schema.SetNull
			c.Expect(input, "NULL")
		})
	}
}

func TestAnotherStorageClassIsAMisfitEvenIfItsTextWouldFit(t *testing.T) {
	for _, test := range []struct{ declared, value, fix string }{
		{declared: "BOOLEAN", value: "'f'", fix: "set true_values"},
		{declared: "TEXT", value: "CAST('a' AS BLOB)", fix: "set type: binary"},
		{declared: "BLOB", value: "'a'", fix: "cast the column"},
		{declared: "BLOB", value: "7", fix: "cast the column"},
	} {
		t.Run(test.declared+" "+test.value, func(t *testing.T) {
			c := holding(t, test.declared, test.value)
			c.ExpectFailure(c.Table("t"), test.fix)
		})
	}
	c := holding(t, "BOOLEAN", "'nein'")
	words := c.Table("t")
	words.Layout.Columns[0].Conversion = schema.Conversion{TrueValues: []string{"ja"}, FalseValues: []string{"nein"}}
	c.Expect(words, "false")
}

func TestBytesThatAreNoText(t *testing.T) {
	for _, declared := range []string{"TEXT", ""} {
		c := holding(t, declared, "x'ff00'")
		c.ExpectFailure(c.Table("t"), "type: binary")
		c.Expect(drivertest.Retyped(c.Table("t"), schema.Binary), "ff00")
	}
}

func TestMomentsTakeMasksAndZones(t *testing.T) {
	for value, conversion := range map[string]schema.Conversion{
		"1700000000":                  {Mask: "epoch_seconds"},
		"'14.11.2023 22:13:20'":       {Mask: "dd.MM.yyyy HH:mm:ss"},
		"'2023-11-14T23:13:20+01:00'": {TimeZone: "UTC"},
	} {
		c := holding(t, "DATETIME", value)
		input := c.Table("t")
		input.Layout.Columns[0].Conversion = conversion
		c.Expect(input, "2023-11-14T22:13:20")
	}
}

func TestAnExpressionIsTextUntilItIsTyped(t *testing.T) {
	c := holding(t, "INT", "7")
	sum := c.Query("SELECT c + 1 AS n FROM t")
	if column := sum.Layout.Source.Columns[0]; column.Fidelity != schema.LogicalString || column.Advice == nil {
		t.Errorf("got %+v, want text with a warning", column)
	}
	c.Expect(drivertest.Retyped(sum, schema.Int32), "8")
	c.Expect(drivertest.Retyped(c.Query("SELECT json_array(c) AS list FROM t"), schema.JSON), "[7]")
	c.ExpectFailure(drivertest.Retyped(c.Query("SELECT '[' AS list"), schema.JSON), "not valid JSON")
}

func TestACompoundQueryKeepsEachValue(t *testing.T) {
	c := given(t, `CREATE TABLE i (n INTEGER, m INTEGER); INSERT INTO i VALUES (9007199254740993, 1);
		CREATE TABLE s (n TEXT); INSERT INTO s VALUES ('007'); CREATE TABLE r (n REAL); INSERT INTO r VALUES (1.5)`)
	codes := c.Query("SELECT n FROM i UNION ALL SELECT n FROM s")
	c.ExpectFailure(codes, `"007" is stored as text`)
	c.Expect(drivertest.Retyped(codes, schema.String), "007", "9007199254740993")
	reals := c.Query("SELECT n FROM r UNION ALL SELECT n FROM i")
	c.ExpectFailure(reals, "9007199254740993")
	reals.Where = "n > 0"
	c.ExpectFailure(reals, "put the condition into the query")

	second := c.Query("SELECT n, m FROM i")
	second.Layout.Columns = second.Layout.Columns[1:]
	c.Expect(second, "1")
}

func TestAUsersOwnContentTableIsNoShadow(t *testing.T) {
	c := given(t, `CREATE VIRTUAL TABLE n USING fts5(y, content = ''); CREATE TABLE n_content (y TEXT)`)
	if got := c.Relations(); len(got) != 2 || got[1].Name != "n_content" {
		t.Errorf("got %+v, want n and n_content", got)
	}
}

func TestUTF16(t *testing.T) {
	c := given(t, `PRAGMA encoding = 'UTF-16be';
		CREATE TABLE t (c TEXT NOT NULL PRIMARY KEY); INSERT INTO t VALUES ('日本😀'), ('a')`)
	c.Expect(c.Chunked("t", 1), "日本😀", "a")
}

func TestTheTemplateIsNoTargetUnlessAProjectHasOne(t *testing.T) {
	builtin, _ := dialect.NewLibrary()
	if _, err := builtin.Get("sqlite"); !errors.Is(err, dialect.ErrUnknown) {
		t.Errorf("got %v, want an unknown target", err)
	}
	const examples = "../../examples/sqlite/templates"
	project, _ := dialect.NewLibrary(examples)
	if _, err := project.Get("sqlite"); err != nil || !slices.Contains(project.Names(), "sqlite") {
		t.Errorf("the project's target is missing: %v", err)
	}
	c := given(t, "CREATE TABLE t (c BOOLEAN); INSERT INTO t VALUES (1)", examples)
	c.Expect(c.Table("t"), "true")
}

func TestAProjectsRulesComeFirst(t *testing.T) {
	folder := t.TempDir()
	const template = `{extends: postgres, native: [{when: name == "money", type: "decimal(9,2)"}]}`
	if err := os.WriteFile(filepath.Join(folder, "sqlite.yaml"), []byte(template), 0o666); err != nil {
		t.Fatal(err)
	}
	c := given(t, "CREATE TABLE t (a MONEY, b BOOLEAN); INSERT INTO t VALUES (1.5, 1)", folder)
	c.Expect(c.Table("t"), "1.50|true")
}
