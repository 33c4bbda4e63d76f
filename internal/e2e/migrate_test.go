package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/typejig/typejig/internal/testenv"
)

const (
	layoutBefore = `{a: {type: int16, nullable: false}, b: {length: 5}, c: {type: "decimal(9,2)"}, d: {}, e: {drop: true}}`
	layoutAfter  = `{a: {type: int64}, b: {rename: d, length: 50, comment: "it's new"}, c: {type: "decimal(8,1)"}, d: {drop: true}, e: {comment: added}}, target_table: moved`
)

// TestMigrationsRun takes a filled table from one layout to the next, and loads the next into it.
func TestMigrationsRun(t *testing.T) {
	for _, target := range []string{"duckdb", "postgres", "mysql", "mariadb", "clickhouse"} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			project := func(columns string) {
				write(t, filepath.Join(folder, "typejig.yaml"), "exports: [{source: t.csv, columns: "+columns+"}]")
			}
			diff := func(args ...string) string {
				p := start(t, folder, append([]string{"diff"}, args...)...)
				if p.Wait() == nil {
					t.Fatal("diff found no difference")
				}
				_, found, _ := strings.Cut("\n"+p.output.String(), "\n-- t\n")
				return found
			}
			write(t, filepath.Join(folder, "t.csv"), "a,b,c,d,e\n1,x,1.5,gone,7\n")
			project(layoutBefore)
			typejig(t, folder, "publish")
			typejig(t, folder, "export", "--target", target)
			project(layoutAfter)
			if careful := diff("--target", target); !strings.Contains(careful, "--destructive") || regexp.MustCompile(`(?m)^[A-Z].*\W[cd]\W`).MatchString(careful) {
				t.Error(careful)
			}
			const query, want = "SELECT a, d, c, e FROM moved", "1|x|1.5|NULL"
			migration, to, got := diff("--target", target, "--destructive"), "w.duckdb", ""
			if target == "clickhouse" {
				results := testenv.ClickHouse(t, read(t, folder, "out/t/load.clickhouse.sql")+migration+query)
				got = strings.NewReplacer("\t", "|", `\N`, "NULL").Replace(results[0])
				if got != want {
					t.Errorf("got %s after:\n%s", got, migration)
				}
				return
			}
			run := func() { got = testenv.DuckDB(t, filepath.Join(folder, to), migration+query) }
			if create := servers[target]; create != nil {
				db := create(t)
				to, run = db.URL, func() { db.Exec(t, migration); got = db.Text(t, query) }
			}
			typejig(t, folder, "load", "--to", to)
			project(strings.TrimSuffix(layoutAfter, ", target_table: moved"))
			if p := start(t, folder, "diff", "--to", to); p.Wait() == nil || !strings.Contains(p.output.String(), "a narrower") || strings.Contains(p.output.String(), "c narrower") {
				t.Error(p.output.String())
			}
			project(layoutAfter)
			run()
			if got != want {
				t.Errorf("got %s after:\n%s", got, migration)
			}
			typejig(t, folder, "diff", "--to", to)
			typejig(t, folder, "publish")
			typejig(t, folder, "export", "--to", to, "--if-exists", "append")
		})
	}
}

func TestMigrationsOfOtherTargets(t *testing.T) {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "t.csv"), "a,b,c,d,e\n1,x,1.5,gone,7\n")
	write(t, filepath.Join(folder, "typejig.yaml"), "exports: [{source: t.csv, columns: "+layoutBefore+"}]")
	typejig(t, folder, "publish")
	write(t, filepath.Join(folder, "typejig.yaml"), "exports: [{source: t.csv, columns: "+layoutAfter+"}]")
	p := start(t, folder, "diff", "--destructive", "--target", "bigquery,snowflake,redshift,spark,databricks,sqlserver,trino")
	_ = p.Wait()
	_, sql, _ := strings.Cut(p.output.String(), "\n-- t\n")
	golden(t, "migrations.sql", sql)
}

func TestMigrationsLeaveEachValueInItsColumn(t *testing.T) {
	const before = `{a: {}, b: {}, at: {}, day: {type: string}}`
	for name, c := range map[string]struct{ after, want, note string }{
		"a swap":              {`{a: {rename: b}, b: {rename: a, type: string}, day: {type: string}}`, "2|1", ""},
		"a chain past a drop": {`{a: {rename: b}, b: {rename: at}, at: {drop: true}, day: {type: string}}`, "1|2", "--destructive"},
		"a zone":              {`{at: {type: timestamptz, time_zone: Asia/Tokyo}, day: {type: string}}`, "1|2", `cast of "at"`},
		"a mask":              {`{day: {type: date, mask: yyyy-dd-MM}}`, "1|2", `cast of "day"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			write(t, filepath.Join(folder, "t.csv"), "a,b,at,day\n1,2,2024-01-01T00:00:00,2024-05-06\n")
			write(t, filepath.Join(folder, "typejig.yaml"), "exports: [{source: t.csv, columns: "+before+"}]")
			typejig(t, folder, "publish")
			typejig(t, folder, "export", "--to", "w.duckdb")
			write(t, filepath.Join(folder, "typejig.yaml"), "exports: [{source: t.csv, columns: "+c.after+"}]")
			p := start(t, folder, "diff", "--target", "duckdb")
			_ = p.Wait()
			_, migration, _ := strings.Cut(p.output.String(), "-- t\n")
			got := testenv.DuckDB(t, filepath.Join(folder, "w.duckdb"), migration+"\nSELECT a, b FROM t")
			if got != c.want || !strings.Contains(migration, c.note) || regexp.MustCompile(`"(at|day)" TYPE`).MatchString(migration) {
				t.Errorf("got %s after:\n%s", got, migration)
			}
		})
	}
}
