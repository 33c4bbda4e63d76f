package duckdb_test

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/typejig/typejig/drivers/duckdb"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/drivertest"
)

// writeDatabase runs a script in a file, which it creates if need be.
func writeDatabase(t *testing.T, path, script string) {
	t.Helper()
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	attach := "ATTACH '" + strings.ReplaceAll(path, "'", "''") + "' AS shop (STORAGE_VERSION 'latest'); USE shop; "
	if _, err := db.Exec(attach + script); err != nil {
		t.Fatalf("%v\nscript:\n%.500s", err, script)
	}
}

func givenDatabase(t *testing.T, script string, folders ...string) drivertest.Client {
	t.Helper()
	path := filepath.Join(t.TempDir(), "shop.duckdb")
	writeDatabase(t, path, script)
	return drivertest.Connect(t, duckdb.OpenDatabase, path, folders...)
}

func TestSource(t *testing.T) {
	drivertest.Source(t, duckdb.OpenDatabase, func(t *testing.T) drivertest.SourceDatabase {
		path := filepath.Join(t.TempDir(), `it's a "b" [1].duckdb`)
		return drivertest.SourceDatabase{
			Address:         path,
			Kind:            duckdb.Kind,
			Exec:            func(script string) { writeDatabase(t, path, script) },
			Quote:           `"`,
			Binary:          "BLOB",
			BinaryValue:     `'\x00\xff'`,
			Timestamp:       "TIMESTAMP",
			CaselessText:    "VARCHAR COLLATE NOCASE",
			SlowQuery:       "SELECT n FROM range(1000000000000000) AS r(n) WHERE hash(n) = 1",
			KeepsWritersOut: true,
		}
	})
}

func TestSourceThatIsNoDatabase(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{
		"empty": "", "a.csv": "id,note\n1,a\n", "a.db": "SQLite format 3\x00" + strings.Repeat("\x00", 8000),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	dialects, _ := dialect.NewLibrary()
	for name, want := range map[string]string{
		"missing": "does not exist", "empty": "is empty", "a.csv": "not a valid DuckDB", "a.db": "not a valid DuckDB",
	} {
		_, err := duckdb.OpenDatabase(t.Context(), filepath.Join(folder, name), dialects)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	if _, err := os.Stat(filepath.Join(folder, "missing")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the missing file was created: %v", err)
	}
}

func TestSourceSchemas(t *testing.T) {
	c := givenDatabase(t, `
		CREATE SCHEMA _typejig; CREATE TABLE _typejig.loads (n INT);
		CREATE TABLE a (Id INT, twice AS (Id * 2), PRIMARY KEY (id)); INSERT INTO a VALUES (1);
		COMMENT ON TABLE a IS 'first'; COMMENT ON COLUMN a.Id IS 'key';
		CREATE SCHEMA shop; CREATE TABLE shop.shop.b AS SELECT 2 AS n`)
	want := []export.Relation{{Schema: "main", Name: "a", Unqualified: true}, {Schema: "shop", Name: "b"}}
	if got := c.Relations(); !slices.Equal(got, want) {
		t.Errorf("the relations are %+v, want %+v", got, want)
	}
	table := c.Table("a").Layout.Source
	hasComments := table.Comment == "first" && table.Columns[0].Comment == "key"
	if !hasComments || !slices.Equal(table.PrimaryKey, []string{"Id"}) {
		t.Errorf("got %+v", table)
	}
	c.Expect(c.Chunked("a", 1), "1|2")
	c.Expect(c.Table("b"), "2")
}

func TestSourceViewOfAnAlteredTable(t *testing.T) {
	c := givenDatabase(t, `CREATE TABLE t (n INT); CREATE VIEW v AS SELECT n FROM t;
		ALTER TABLE t ALTER n TYPE DOUBLE; INSERT INTO t VALUES (1.5)`)
	c.Expect(c.Table("v"), "1.5")
}

func TestSourceReadsTheLog(t *testing.T) {
	c := givenDatabase(t, "PRAGMA disable_checkpoint_on_shutdown; CREATE TABLE t AS SELECT 1 AS n")
	c.Expect(c.Table("t"), "1")
}

func TestSourceIsConfined(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other.csv")
	if err := os.WriteFile(other, []byte("n\n1\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	c := givenDatabase(t, "CREATE SEQUENCE s")
	for _, query := range []string{
		"SELECT * FROM read_csv('" + other + "')", "COPY (SELECT 1) TO '" + other + "'", "SET threads = 1",
		"SELECT 1 AS a, 2 AS A", "SELECT ? AS a", "SELECT nextval('s') AS n",
	} {
		if _, err := c.DB.DescribeQuery(t.Context(), query); err == nil {
			t.Errorf("%q was described", query)
		}
	}
	c.Expect(c.Query(`SELECT current_setting('autoload_known_extensions') AS a,
		current_setting('lock_configuration') AS b, current_setting('TimeZone') AS c`), "false|true|UTC")
}

func TestSourceFailsMidway(t *testing.T) {
	c := givenDatabase(t, "CREATE TABLE t AS SELECT range AS n FROM range(1000000)")
	c.ExpectFailure(c.Query("SELECT if(n < 900000, n, error('too far')) AS n FROM t"), "too far")
}

func TestSourceChunksByAnyKey(t *testing.T) {
	for native, values := range map[string]string{
		"ENUM('z', 'it''s', 'a')": "('z'), ('it''s'), ('a')",
		"UUID":                    "('ffffffff-0000-0000-0000-000000000000'), ('00000000-0000-0000-0000-000000000001')",
		"BLOB":                    `(''), ('\x00'), ('\x5C\xFF')`,
		"VARCHAR":                 "('a'), ('a' || chr(0)), ('a' || chr(0) || 'b')",
		"FLOAT":                   "('-inf'), (0.1), (16777216), ('nan')",
		"UBIGINT":                 "(0), (18446744073709551614), (18446744073709551615)",
		"TIMESTAMPTZ":             "('0044-03-15 (BC) 10:00:00+00'), ('2024-01-01 00:00:00.000001+05')",
	} {
		t.Run(native, func(t *testing.T) {
			c := givenDatabase(t, "CREATE TABLE t (id "+native+" PRIMARY KEY); INSERT INTO t VALUES "+values)
			want, err := drivertest.Exported(t.Context(), c.Table("t"))
			if err != nil {
				t.Fatal(err)
			}
			c.Expect(c.Chunked("t", 1), want...)
		})
	}
}
