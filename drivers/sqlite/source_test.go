package sqlite_test

import (
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/typejig/typejig/drivers/sqlite"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/drivertest"
)

// newFile returns the path of a new database, and a writer that stays connected to it.
func newFile(t *testing.T) (path string, exec func(script string)) {
	path = filepath.Join(t.TempDir(), "it's a?b#c%20.sqlite")
	address := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=synchronous(off)"}
	writer, err := sql.Open("sqlite", address.String())
	if err != nil {
		t.Fatal(err)
	}
	writer.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = writer.Close() })
	return path, func(script string) {
		t.Helper()
		if _, err := writer.Exec(script); err != nil {
			t.Errorf("%v\nscript:\n%.500s", err, script)
		}
	}
}

func given(t *testing.T, script string, folders ...string) drivertest.Client {
	t.Helper()
	path, exec := newFile(t)
	exec(script)
	return drivertest.Connect(t, sqlite.Open, path, folders...)
}

const endlessQuery = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT max(n) AS n FROM c"

// The writer's rows stay in the log, where the driver must find them.
func TestSource(t *testing.T) {
	drivertest.Source(t, sqlite.Open, func(t *testing.T) drivertest.SourceDatabase {
		path, exec := newFile(t)
		exec("PRAGMA journal_mode = WAL")
		return drivertest.SourceDatabase{
			Address:      path,
			Kind:         sqlite.Kind,
			Exec:         exec,
			Quote:        `"`,
			Binary:       "BLOB",
			BinaryValue:  "x'00ff'",
			Timestamp:    "DATETIME",
			CaselessText: "TEXT COLLATE NOCASE",
			SlowQuery:    endlessQuery,
		}
	})
}

func TestWhatIsNoDatabase(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{"empty": "", "text": strings.Repeat("id,note\n", 100)} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	dialects, _ := dialect.NewLibrary()
	for name, want := range map[string]string{
		"missing": "does not exist", "empty": "is empty", "text": "not a database", ".": "not a file",
	} {
		_, err := sqlite.Open(t.Context(), filepath.Join(folder, name), dialects)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	if _, err := os.Stat(filepath.Join(folder, "missing")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the missing file was created: %v", err)
	}
}

func TestALockedFileIsWaitedFor(t *testing.T) {
	path, exec := newFile(t)
	exec("CREATE TABLE t (n INT); BEGIN EXCLUSIVE; INSERT INTO t VALUES (1)")
	time.AfterFunc(100*time.Millisecond, func() { exec("COMMIT") })
	c := drivertest.Connect(t, sqlite.Open, path)
	c.Expect(c.Table("t"), "1")
	exec("INSERT INTO t VALUES (2)") // an idle source holds no lock
}

func TestKeys(t *testing.T) {
	for _, test := range []struct{ table, index, chunkKey string }{
		{table: "(a INTEGER PRIMARY KEY)", chunkKey: "a"},
		{table: "(a INTEGER, PRIMARY KEY (a DESC))", chunkKey: "a"},
		{table: "(a INTEGER PRIMARY KEY DESC)"}, // which is not the rowid
		{table: "(a INT PRIMARY KEY)"},
		{table: "(a TEXT PRIMARY KEY)"},
		{table: "(a TEXT PRIMARY KEY) STRICT", chunkKey: "a"},
		{table: "(a, b, PRIMARY KEY (b, a)) WITHOUT ROWID", chunkKey: "b a"},
		{table: "(a TEXT PRIMARY KEY, b NOT NULL UNIQUE)", chunkKey: "b"},
		{table: "(x AS (1), a NOT NULL)", index: "(a)", chunkKey: "a"},
		{table: "(a NOT NULL)", index: "(a) WHERE a > 0"},
		{table: "(a NOT NULL, b NOT NULL)", index: "(a, abs(b))"},
	} {
		t.Run(test.table+test.index, func(t *testing.T) {
			script := "CREATE TABLE t " + test.table
			if test.index != "" {
				script += "; CREATE UNIQUE INDEX i ON t " + test.index
			}
			key, _ := export.ChooseKey(given(t, script).Table("t").Layout.Source, nil)
			if got := strings.Join((&export.Chunking{Key: key}).Names(), " "); got != test.chunkKey {
				t.Errorf("the key for chunks is %q, want %q", got, test.chunkKey)
			}
		})
	}
}

func TestNullsInAPrimaryKey(t *testing.T) {
	c := given(t, "CREATE TABLE t (id TEXT PRIMARY KEY); INSERT INTO t VALUES ('a'), (NULL), (NULL)")
	c.Expect(c.Table("t"), "a", "NULL", "NULL")
}

func TestMixedClassesInAChunkKey(t *testing.T) {
	keys := []string{
		"-9e999", "-1", "0.1", "1", "1.5", "9007199254740993", "9007199254740992.0", "9e999",
		"''", "'1'", "'a' || char(0) || 'b'", "'a'", "CAST(x'ff' AS TEXT)", `'x"1"'`, "x''", "x'00'", "x'31'",
	}
	for _, declared := range []string{"", "INT"} {
		script := "CREATE TABLE t (id " + declared + " NOT NULL UNIQUE ON CONFLICT IGNORE, n INTEGER);"
		for _, key := range keys {
			script += "INSERT INTO t SELECT " + key + ", count(*) FROM t;"
		}
		c := given(t, script)
		want, err := drivertest.Exported(t.Context(), c.Query("SELECT n FROM t"))
		if err != nil {
			t.Fatal(err)
		}
		for _, size := range []int{1, 3} {
			input := c.Chunked("t", size)
			input.Layout.Columns = input.Layout.Columns[1:]
			c.Expect(input, want...)
		}
	}
}

func TestGeneratedColumns(t *testing.T) {
	c := given(t, `CREATE TABLE t (a INT, b REAL AS (sqrt(a)), c TEXT AS (a || '!') STORED); INSERT INTO t VALUES (4)`)
	c.Expect(c.Table("t"), "4|2|4!")
}

func TestVirtualTables(t *testing.T) {
	c := given(t, `
		CREATE TABLE t (id INTEGER PRIMARY KEY AUTOINCREMENT);
		CREATE VIRTUAL TABLE notes USING fts5(body);
		INSERT INTO notes VALUES ('hello');
		PRAGMA writable_schema = ON;
		INSERT INTO sqlite_schema VALUES ('table', 'far', 'far', 0, 'CREATE VIRTUAL TABLE far USING absent(a)')`)
	want := []export.Relation{
		{Schema: "main", Name: "far", Unqualified: true, View: true},
		{Schema: "main", Name: "notes", Unqualified: true},
		{Schema: "main", Name: "t", Unqualified: true},
	}
	if got := c.Relations(); !slices.Equal(got, want) {
		t.Errorf("the relations are %+v, want %+v", got, want)
	}
	c.Expect(c.Table("notes"), "hello")
	if _, err := c.DB.Describe(t.Context(), want[:1]); err == nil || !strings.Contains(err.Error(), "absent") {
		t.Errorf("got %v, want the name of the missing module", err)
	}
}

func TestRefusedSQL(t *testing.T) {
	c := given(t, "CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t VALUES (1), (2)")
	for _, query := range []string{"SELECT 1 AS a, 2 AS A", "SELECT ? AS a", "PRAGMA user_version = 1", "VACUUM"} {
		if _, err := c.DB.DescribeQuery(t.Context(), query); err == nil {
			t.Errorf("%q was described", query)
		}
	}
	input := c.Chunked("t", 1)
	for _, where := range []string{"1) OR (1", "id > ?"} {
		input.Where = where
		c.ExpectFailure(input, "one condition")
	}
}
