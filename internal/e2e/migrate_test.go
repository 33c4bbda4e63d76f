package e2e

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/typejig/typejig/internal/testenv"
)

// The keys of an entry, before and after a change of each sort.
const (
	layoutBefore = `
    columns:
      a: {type: int16, nullable: false}
      b: {length: 5}
      c: {type: "decimal(9,2)"}
      d: {}
      e: {drop: true}`
	columnsAfter = `
    columns:
      a: {type: int64}
      b: {rename: d, length: 50, comment: "it's new"}
      c: {type: "decimal(8,1)"}
      d: {drop: true}
      e: {comment: added}`
	layoutAfter = columnsAfter + `
    target_table: moved`
)

// setLayout writes a project that exports t.csv, with more keys for its entry.
func setLayout(t *testing.T, folder, keys string) {
	writeProject(t, folder, "exports:\n  - source: t.csv"+keys)
}

// publishedBefore returns the folder of a project that has published layoutBefore.
func publishedBefore(t *testing.T) string {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "t.csv"), "a,b,c,d,e\n1,x,1.5,gone,7\n")
	setLayout(t, folder, layoutBefore)
	typejig(t, folder, "publish")
	return folder
}

// migration returns the SQL that diff prints for the export t. There must be a difference.
func migration(t *testing.T, folder string, args ...string) string {
	t.Helper()
	out := failing(t, folder, append([]string{"diff"}, args...)...)
	_, sql, _ := strings.Cut("\n"+out, "\n-- t\n")
	return sql
}

// TestMigrationsRun takes a filled table from one layout to the next, and loads the next into it.
func TestMigrationsRun(t *testing.T) {
	const query, want = "SELECT a, d, c, e FROM moved", "1|x|1.5|NULL"
	for _, target := range []string{"duckdb", "postgres", "mysql", "mariadb", "clickhouse"} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			folder := publishedBefore(t)
			typejig(t, folder, "export", "--target", target)
			setLayout(t, folder, layoutAfter)
			sql := migration(t, folder, "--target", target, "--destructive")
			if target == "clickhouse" {
				results := testenv.ClickHouse(t, read(t, folder, "out/t/load.clickhouse.sql")+sql+query)
				if got := strings.NewReplacer("\t", "|", `\N`, "NULL").Replace(results[0]); got != want {
					t.Errorf("got %s after:\n%s", got, sql)
				}
				return
			}

			to := filepath.Join(folder, "w.duckdb")
			migrate := func() string { return duckDB(t, to, sql+query) }
			if create := servers[target]; create != nil {
				db := create(t)
				to = db.URL
				migrate = func() string {
					db.Exec(t, sql)
					return db.Text(t, query)
				}
			}
			typejig(t, folder, "load", "--to", to)
			setLayout(t, folder, columnsAfter)
			live := failing(t, folder, "diff", "--to", to)
			if !strings.Contains(live, "a narrower") || strings.Contains(live, "c narrower") {
				t.Error(live)
			}

			setLayout(t, folder, layoutAfter)
			if got := migrate(); got != want {
				t.Errorf("got %s after:\n%s", got, sql)
			}
			typejig(t, folder, "diff", "--to", to)
			typejig(t, folder, "publish")
			typejig(t, folder, "export", "--to", to, "--if-exists", "append")
		})
	}
}

func TestMigrationsOfOtherTargets(t *testing.T) {
	const targets = "bigquery,snowflake,redshift,spark,databricks,sqlserver,trino"
	folder := publishedBefore(t)
	setLayout(t, folder, layoutAfter)
	golden(t, "migrations.sql", migration(t, folder, "--destructive", "--target", targets))
}

func TestMigrationsLeaveEachValueInItsColumn(t *testing.T) {
	const before = `{a: {}, b: {}, at: {}, day: {type: string}}`
	castsAtOrDay := regexp.MustCompile(`"(at|day)" TYPE`)
	for name, c := range map[string]struct{ after, columns, want, note string }{
		"a swap": {
			after: `{a: {rename: b}, b: {rename: a, type: string}, day: {type: string}}`,
			want:  "2|1",
		},
		"a chain past a drop": {
			after:   `{a: {rename: b}, b: {rename: at}, at: {drop: true}, day: {type: string}}`,
			columns: `b, "at"`, want: "1|2",
		},
		"a zone": {
			after: `{at: {type: timestamptz, time_zone: Asia/Tokyo}, day: {type: string}}`,
			want:  "1|2", note: `cast of "at"`,
		},
		"a mask": {
			after: `{day: {type: date, mask: yyyy-dd-MM}}`,
			want:  "1|2", note: `cast of "day"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			write(t, filepath.Join(folder, "t.csv"), "a,b,at,day\n1,2,2024-01-01T00:00:00,2024-05-06\n")
			setLayout(t, folder, "\n    columns: "+before)
			typejig(t, folder, "publish")
			typejig(t, folder, "export", "--to", "w.duckdb")
			setLayout(t, folder, "\n    columns: "+c.after)
			sql := migration(t, folder, "--target", "duckdb", "--destructive")
			got := duckDB(t, filepath.Join(folder, "w.duckdb"), sql+"\nSELECT "+cmp.Or(c.columns, "a, b")+" FROM t")
			if got != c.want || !strings.Contains(sql, c.note) || castsAtOrDay.MatchString(sql) {
				t.Errorf("got %s after:\n%s", got, sql)
			}
		})
	}
}
