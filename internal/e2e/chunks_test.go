package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/typejig/typejig/internal/testenv"
)

// keyCase is a table's key, which is the column a or the columns a and b, and its rows' keys as SQL.
type keyCase struct {
	columns string
	rows    []string
}

func key(columns string, rows ...string) keyCase { return keyCase{columns: columns, rows: rows} }

// create returns the SQL for a table with these keys, whose column n numbers the rows.
func (c keyCase) create(table string) string {
	names := "a"
	if strings.Contains(c.columns, ", b ") {
		names = "a, b"
	}
	return fmt.Sprintf("CREATE TABLE %s (%s, n serial, PRIMARY KEY (%s));", table, c.columns, names) +
		fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s);", table, names, strings.Join(c.rows, "), ("))
}

var everyServersKeys = []keyCase{
	key("a bigint", "1", "2", "9000000000000000000", "-9223372036854775808", "9223372036854775807"),
	key("a int", "-2", "-1", "0", "1", "3"),
	key("a int, b int", "1,1", "1,2", "1,3", "2,1"),
	key("a decimal(30,10)", "10000000000000000000.0000000001", "10000000000000000000.0000000002", "-1"),
	key("a float4", "0.1", "0.10000001", "16777216", "1e30"),
	key("a float8", "0.1", "0.10000000000000002", "-1e300"),
	key("a date, b varchar(9)", `'2024-01-01','it''s'`, `'2024-01-01','a\\b'`, `'0001-01-01',''`),
}

var postgresKeys = []keyCase{
	key("a text COLLATE anycase", "'a'", "'B'", "'c'", "'D'"),
	key("a size", "'x, large'", "'small'"),
	key("a uuid", "md5('1')::uuid", "md5('2')::uuid", "md5('3')::uuid"),
	key("a bytea", `'\x00'`, `'\xff'`, `''`),
	key("a timestamptz", "'2024-01-01 00:00:00.000001+09'", "'2024-01-01 00:00:00.000002+09'", "'0044-03-15 BC'"),
}

var mysqlKeys = []keyCase{
	key("a varchar(9)", "'a'", "'B'", "'c'", "'D'", "'é🙂'"),
	key("a varchar(9) CHARACTER SET latin1", "'a'", "'B'", "'é'"),
	key("a enum('z','10','a','2')", "'z'", "'10'", "'a'", "'2'"),
	key("a bigint unsigned", "18446744073709551615", "18446744073709551614", "18446744073709551613"),
	key("a varbinary(4)", "x'00'", "x'ff'", "''"),
	key("a bit(8), b year", "1, 0", "1, 1999", "255, 2000"),
	key("a timestamp(6)", "'2024-01-01 00:00:00.000001'", "'2024-01-01 00:00:00.000002'"),
}

var mariaDBKeys = []keyCase{
	key("a uuid", "UUID()", "UUID()", "'0b6f3c1e-8a54-4c0e-9d3b-5f1a7e2c9b10'"),
}

const anyCaseCollation = "CREATE COLLATION anycase (provider = icu, locale = 'und-u-ks-level2', deterministic = false)"

func TestChunksHoldEachRowOnce(t *testing.T) {
	for server, cases := range map[string][]keyCase{
		"postgres": slices.Concat(postgresKeys, everyServersKeys),
		"mysql":    slices.Concat(mysqlKeys, everyServersKeys),
		"mariadb":  slices.Concat(mysqlKeys, mariaDBKeys, everyServersKeys),
	} {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			db, folder := servers[server](t), t.TempDir()
			analyze := "ANALYZE TABLE "
			if server == "postgres" {
				db.Exec(t, postgresTypes+anyCaseCollation)
				analyze = "ANALYZE "
			}
			for i, c := range cases {
				table := fmt.Sprint("t", i)
				db.Exec(t, c.create(table)+analyze+table)
			}
			write(t, filepath.Join(folder, "hide.yaml"), "rules: [{match: {name: a}, target: {drop: true}}]")
			for chunkRows := 1; chunkRows <= 2; chunkRows++ {
				// Each chunk is a part of its own, so the parts show the chunks' sizes.
				typejig(t, folder, "export", "--source", db.URL, "--profile", "hide.yaml", "--validate",
					"--mode", "chunked", "--chunk-rows", fmt.Sprint(chunkRows), "--part-size", "1B")
				for i, c := range cases {
					const query = `SELECT count(*), count(DISTINCT n), max(size) <= %d
						FROM (SELECT n, count(*) OVER (PARTITION BY filename) AS size FROM %s)`
					got := duckDB(t, "", fmt.Sprintf(query, chunkRows, parts(folder, fmt.Sprint("t", i))))
					if want := fmt.Sprintf("%d|%[1]d|true", len(c.rows)); got != want {
						t.Errorf("key (%s) in chunks of %d: got %s, want %s", c.columns, chunkRows, got, want)
					}
				}
			}
		})
	}
}

func TestPgBouncerInTransactionMode(t *testing.T) {
	t.Parallel()
	db, folder := newCrashTable(t, "postgres"), t.TempDir()
	pooled := testenv.PgBouncer(t, db)
	for _, mode := range []string{"full", "chunked"} {
		typejig(t, folder, "export", "--source", pooled.URL, "--table", "t", "--mode", mode, "--parallel", "2",
			"--validate", "--to", pooled.URL, "--schema", mode)
		compareCrashTable(t, db, folder)
	}
	const sessionState = `SELECT name FROM pg_prepared_statements
		UNION SELECT name FROM pg_settings WHERE source = 'session' AND name NOT IN ('application_name', 'TimeZone')`
	for range 3 { // once for each of the pool's connections
		if left := pooled.Text(t, sessionState); left != "" {
			t.Errorf("left behind: %s", left)
		}
	}
}
