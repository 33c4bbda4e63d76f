package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typejig/typejig/internal/testenv"
)

// keyCase is a table's key columns, and its rows' keys.
type keyCase struct{ columns, rows string }

var everyServersKeys = []keyCase{
	{"a bigint", "1), (2), (9000000000000000000), (-9223372036854775808), (9223372036854775807"},
	{"a int", "-2), (-1), (0), (1), (3"},
	{"a int, b int", "1,1), (1,2), (1,3), (2,1"},
	{"a decimal(30,10)", "10000000000000000000.0000000001), (10000000000000000000.0000000002), (-1"},
	{"a float4", "0.1), (0.10000001), (16777216), (1e30"},
	{"a float8", "0.1), (0.10000000000000002), (-1e300"},
	{"a date, b varchar(9)", `'2024-01-01','it''s'), ('2024-01-01','a\\b'), ('0001-01-01',''`},
}

var keyCases = map[string][]keyCase{
	"postgres": {
		{"a text COLLATE anycase", "'a'), ('B'), ('c'), ('D'"},
		{"a size", "'x, large'), ('small'"},
		{"a uuid", "md5('1')::uuid), (md5('2')::uuid), (md5('3')::uuid"},
		{"a bytea", `'\x00'), ('\xff'), (''`},
		{"a timestamptz", "'2024-01-01 00:00:00.000001+09'), ('2024-01-01 00:00:00.000002+09'), ('0044-03-15 BC'"},
	},
	"mysql": {
		{"a varchar(9)", "'a'), ('B'), ('c'), ('D'), ('é🙂'"},
		{"a varchar(9) CHARACTER SET latin1", "'a'), ('B'), ('é'"},
		{"a enum('z','10','a','2')", "'z'), ('10'), ('a'), ('2'"},
		{"a bigint unsigned", "18446744073709551615), (18446744073709551614), (18446744073709551613"},
		{"a varbinary(4)", "x'00'), (x'ff'), (''"},
		{"a bit(8), b year", "1, 0), (1, 1999), (255, 2000"},
		{"a timestamp(6)", "'2024-01-01 00:00:00.000001'), ('2024-01-01 00:00:00.000002'"},
	},
}

func TestChunksHoldEachRowOnce(t *testing.T) {
	keyCases["mariadb"] = append(keyCases["mysql"], keyCase{"a uuid", "UUID()), (UUID()), ('0b6f3c1e-8a54-4c0e-9d3b-5f1a7e2c9b10'"})
	for server, create := range servers {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			db, folder, cases := create(t), t.TempDir(), append(keyCases[server], everyServersKeys...)
			analyze := "ANALYZE TABLE t%d"
			if server == "postgres" {
				db.Exec(t, postgresTypes+"CREATE COLLATION anycase (provider = icu, locale = 'und-u-ks-level2', deterministic = false)")
				analyze = "ANALYZE t%d"
			}
			for i, c := range cases {
				key := "a" + strings.Repeat(", b", strings.Count(c.columns, ", b "))
				db.Exec(t, fmt.Sprintf("CREATE TABLE t%d (%s, n serial, PRIMARY KEY (%s)); INSERT INTO t%[1]d (%[3]s) VALUES (%s);", i, c.columns, key, c.rows)+fmt.Sprintf(analyze, i))
			}
			write(t, filepath.Join(folder, "hide.yaml"), "rules: [{match: {name: a}, target: {drop: true}}]")
			for rows := 1; rows <= 2; rows++ {
				// Each chunk is a part of its own, so the parts show the chunks' sizes.
				typejig(t, folder, "export", "--source", db.URL, "--mode", "chunked", "--chunk-rows", fmt.Sprint(rows), "--part-size", "1B", "--profile", "hide.yaml", "--validate")
				for i, c := range cases {
					got := testenv.DuckDB(t, "", fmt.Sprintf("SELECT count(*), count(DISTINCT n), max(size) <= %d FROM (SELECT n, count(*) OVER (PARTITION BY filename) AS size FROM '%s/out/t%d/data/*.parquet')", rows, folder, i))
					if want := fmt.Sprintf("%d|%[1]d|true", strings.Count(c.rows, "), (")+1); got != want {
						t.Errorf("key (%s) in chunks of %d: got %s, want %s", c.columns, rows, got, want)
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
		typejig(t, folder, "export", "--source", pooled.URL, "--table", "t", "--mode", mode, "--parallel", "2", "--validate", "--to", pooled.URL, "--schema", mode)
		compareCrashTable(t, db, folder)
	}
	for range 3 { // once for each of the pool's connections
		if left := pooled.Text(t, "SELECT name FROM pg_prepared_statements UNION SELECT name FROM pg_settings WHERE source = 'session' AND name NOT IN ('application_name', 'TimeZone')"); left != "" {
			t.Errorf("left behind: %s", left)
		}
	}
}
