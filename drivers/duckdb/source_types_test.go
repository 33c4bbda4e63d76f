package duckdb_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/drivertest"
)

// typeCase is an expression, its canonical type, and its spelling in an export, which is its text unless given.
type typeCase struct{ native, text, canonical, want string }

func (c typeCase) expression() string {
	return fmt.Sprintf("CAST('%s' AS %s)", strings.ReplaceAll(c.text, "'", "''"), c.native)
}

var (
	nines = strings.Repeat("9", 38)

	scalarCases = []typeCase{
		{native: "BOOLEAN", text: "true", canonical: "bool"},
		{native: "TINYINT", text: "-128", canonical: "int8"},
		{native: "SMALLINT", text: "-32768", canonical: "int16"},
		{native: "INTEGER", text: "-2147483648", canonical: "int32"},
		{native: "BIGINT", text: "-9223372036854775808", canonical: "int64"},
		{native: "UTINYINT", text: "255", canonical: "int16"},
		{native: "USMALLINT", text: "65535", canonical: "int32"},
		{native: "UINTEGER", text: "4294967295", canonical: "int64"},
		{native: "UBIGINT", text: "18446744073709551615", canonical: "uint64"},
		{native: "HUGEINT", text: "-" + nines, canonical: "decimal(38,0)"},
		{native: "UHUGEINT", text: nines, canonical: "decimal(38,0)"},
		{native: "BIGNUM", text: nines + nines + nines, canonical: "string"},
		{native: "FLOAT", text: "0.1", canonical: "float32"},
		{native: "DOUBLE", text: "NaN", canonical: "float64"},
		{native: "DOUBLE", text: "-Infinity", canonical: "float64"},
		{native: "DECIMAL(4,1)", text: "-999.9", canonical: "decimal(4,1)"},
		{native: "DECIMAL(19,2)", text: "-0.01", canonical: "decimal(19,2)"},
		{native: "DECIMAL(38,38)", text: "-0." + nines, canonical: "decimal(38,38)"},
		{native: "VARCHAR(2)", text: "longer than twelve bytes", canonical: "string"},
		{native: "BLOB", text: `\x00\xFFa`, canonical: "binary", want: "00ff61"},
		{native: "BIT", text: "00101", canonical: "string"},
		{native: "DATE", text: "0044-03-15 (BC)", canonical: "date", want: "-0043-03-15"},
		{native: "TIME", text: "23:59:59.999999", canonical: "time"},
		{native: "TIME_NS", text: "01:02:03.000004", canonical: "time"},
		{native: "TIMETZ", text: "01:02:03+05:30", canonical: "string"},
		{native: "TIMESTAMP_S", text: "1969-12-31T23:59:59", canonical: "timestamp"},
		{native: "TIMESTAMP_MS", text: "1969-12-31T23:59:59.999", canonical: "timestamp"},
		{native: "TIMESTAMP_NS", text: "1969-12-31T23:59:59.999999", canonical: "timestamp"},
		{native: "TIMESTAMPTZ", text: "2024-01-01 02:00:00+02", canonical: "timestamptz", want: "2024-01-01T00:00:00Z"},
		{native: "TIMESTAMPTZ_NS", text: "2024-01-01T00:00:00.000001Z", canonical: "timestamptz"},
		{native: "INTERVAL", text: "1 month -2 days 2000 hours", canonical: "interval", want: "P1M-2DT2000H"},
		{native: "UUID", text: "f0112233-4455-6677-8899-aabbccddeeff", canonical: "uuid"},
		{native: "JSON", text: `{"n": 9007199254740993}`, canonical: "json"},
		{native: "ENUM('a', 'it''s, (b)[]')", text: "it's, (b)[]", canonical: "enum"},
		{native: "GEOMETRY", text: "POINT (0.30000000000000004 2)", canonical: "string"},
		{native: "VARIANT", text: "a", canonical: "string"},
	}

	nestedCases = []typeCase{
		{native: "INT[]", text: "[]", canonical: "list<int32>"},
		{native: "INT[][]", text: "[[1, NULL], NULL, []]", canonical: "list<list<int32>>", want: "[[1,null],null,[]]"},
		{native: "INT[2]", text: "[1,2]", canonical: "list<int32>"},
		{native: "HUGEINT[]", text: "[" + nines + "]", canonical: "list<decimal(38,0)>"},
		{native: "ENUM('x')[]", text: "[x]", canonical: "list<enum>", want: `["x"]`},
		{
			native: `STRUCT("a ""b"", (c" TIMESTAMPTZ, "order" STRUCT(d DECIMAL(4,1))[])`, text: "{order: [{d: 1.5}]}",
			canonical: `struct<"a ""b"", (c": timestamptz, order: list<struct<d: decimal(4,1)>>>`,
			want:      `{"a \"b\", (c":null,"order":[{"d":1.5}]}`,
		},
		{
			native: "MAP(TIME, BIT)", text: "{'01:00:00'=01, '02:00:00'=NULL}",
			canonical: "list<struct<key: time, value: string>>",
			want:      `[{"key":"01:00:00","value":"01"},{"key":"02:00:00","value":null}]`,
		},
		{
			native: "UNION(n HUGEINT, tag VARCHAR)", text: "1",
			canonical: "struct<_tag: string, n: decimal(38,0), tag: string>", want: `{"_tag":"tag","n":null,"tag":"1"}`,
		},
	}
)

func TestSourceTypes(t *testing.T) {
	tests := slices.Concat(scalarCases, nestedCases)
	var script string
	for i, test := range tests {
		script += fmt.Sprintf("CREATE TABLE t%d (c %s); INSERT INTO t%[1]d VALUES (%[3]s), (NULL);",
			i, test.native, test.expression())
	}
	c := givenDatabase(t, script)
	for i, test := range tests {
		constant := c.Query("SELECT " + test.expression() + " AS c FROM range(2)")
		table := c.Table(fmt.Sprint("t", i))
		for _, input := range []export.Input{table, constant} {
			if got := input.Layout.Columns[0].Type.String(); got != test.canonical {
				t.Errorf("%s is %s, want %s", test.native, got, test.canonical)
			}
		}
		want := cmp.Or(test.want, test.text)
		c.Expect(table, want, "NULL")
		c.Expect(constant, want, want)
		c.Expect(drivertest.Retyped(table, schema.String), want, "NULL")
	}
}

func TestSourceMisfitsFailAndAreKeptAsText(t *testing.T) {
	c := givenDatabase(t, "SELECT 1")
	for _, test := range []typeCase{
		{native: "HUGEINT", text: "170141183460469231731687303715884105727"},
		{native: "UHUGEINT", text: "340282366920938463463374607431768211455"},
		{native: "DATE", text: "infinity"},
		{native: "TIMESTAMP", text: "-infinity"},
		{native: "TIMESTAMP_S", text: "infinity"},
		{native: "TIMESTAMP_NS", text: "-infinity"},
		{native: "TIMESTAMPTZ", text: "infinity"},
		{native: "TIMESTAMP_NS", text: "1969-12-31T23:59:59.999999999"},
		{native: "TIMESTAMPTZ_NS", text: "2024-01-01 00:00:00.000000001+00"},
		{native: "TIME", text: "24:00:00"},
		{native: "TIME_NS", text: "01:02:03.000000004"},
		{native: "JSON", text: "[NaN]"},
		{native: "DATE[]", text: "[infinity]", want: `["infinity"]`},
	} {
		input := c.Query("SELECT " + test.expression() + " AS c")
		c.ExpectFailure(input, "on_misfit")
		c.Expect(drivertest.Retyped(input, schema.String), cmp.Or(test.want, test.text))
	}
}

// DuckDB's own table has the least value, the greatest and NULL for each of its types.
func TestSourceReadsEveryType(t *testing.T) {
	c := givenDatabase(t, "SELECT 1")
	all := c.Query("FROM test_all_types()")
	for _, mapping := range all.Layout.Columns {
		input := all
		mapping.Conversion.OnMisfit = schema.SetNull
		input.Layout.Columns = []schema.Mapping{mapping}
		rows, err := drivertest.Exported(t.Context(), input)
		if err != nil || len(rows) != 3 {
			t.Errorf("%s: %d rows, and the error %v", mapping.Source.Native, len(rows), err)
		}
	}
}

func TestSourceOtherForms(t *testing.T) {
	c := givenDatabase(t, `CREATE TYPE pair AS STRUCT(a INT, b INT); CREATE TYPE price AS DECIMAL(5,2);
		CREATE TABLE t (p pair, q price); INSERT INTO t VALUES ((1, 2), 1.5)`)
	c.Expect(c.Table("t"), `{"a":1,"b":2}|1.50`)
	c.Expect(c.Query("SELECT NULL AS a, [] AS b, (TIMESTAMPTZ '2024-01-01', 1.5) AS c"),
		"NULL|[]|('2024-01-01 00:00:00+00', 1.5)")
	c.Expect(c.Query("SELECT union_value(n := NULL::INT) AS u"), `{"tag":"n","n":null}`)
	c.Expect(drivertest.Retyped(c.Query("SELECT [0.10::DECIMAL(38,2)] AS c"), schema.JSON), "[0.10]")
	c.Expect(drivertest.Retyped(c.Query("SELECT {a: '1', b: 1}::VARIANT AS c"), schema.JSON), `{"a":"1","b":1}`)
	c.Expect(drivertest.Retyped(c.Query("SELECT 'POINT (0 0)'::GEOMETRY AS c"), schema.Binary),
		"0101000000"+strings.Repeat("0", 32))
}

func TestSourceNestedValuesInManyChunks(t *testing.T) {
	c := givenDatabase(t, `CREATE TABLE t AS
		SELECT n, if(n % 7 = 0, NULL, [{s: 'group ' || n % 3, a: [n, n]::BIGINT[2]}, NULL]) AS c FROM range(9000) r(n)`)
	var want []string
	for n := 1; n < 9000; n += 2 {
		value := fmt.Sprintf(`[{"s":"group %d","a":[%d,%[2]d]},null]`, n%3, n)
		if n%7 == 0 {
			value = "NULL"
		}
		want = append(want, fmt.Sprint(n, "|", value))
	}
	input := c.Table("t")
	input.Where = "n % 2 = 1"
	c.Expect(input, want...)
}

func TestSourceTakesAProjectsRules(t *testing.T) {
	folder := t.TempDir()
	const template = `native: [{when: name == "hugeint", type: "decimal(39,0)"}, {when: name == "bigint", type: int8}]`
	if err := os.WriteFile(filepath.Join(folder, "duckdb.yaml"), []byte(template), 0o666); err != nil {
		t.Fatal(err)
	}
	c := givenDatabase(t, "SELECT 1", folder)
	const largest = "170141183460469231731687303715884105727"
	c.Expect(c.Query("SELECT ["+largest+"::HUGEINT] AS c"), "["+largest+"]")
	c.ExpectFailure(c.Query("SELECT 300::BIGINT AS c"), "outside the range of int8")
}
