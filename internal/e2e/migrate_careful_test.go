package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/typejig/typejig/internal/testenv"
)

// Between these, a is widened, b takes the name of d, c needs a type for both, f another sort, and g a narrower one.
const (
	carefulBefore = `
    columns:
      a: {type: int32}
      b: {length: 5}
      c: {type: "decimal(12,1)"}
      d: {nullable: false}
      e: {drop: true}
      f: {type: string, nullable: false}
      g: {type: int64, nullable: false}
      h: {nullable: false}`
	carefulAfter = `
    target_table: moved
    columns:
      a: {type: int64}
      b: {rename: d, length: 50, comment: "it's new"}
      c: {type: "decimal(11,2)"}
      d: {drop: true}
      e: {}
      f: {type: int64}
      g: {type: int16}
      h: {drop: true}`
	firstNight  = "a,b,c,d,e,f,g,h\n1,x,1.5,gone,7,text,70000,2024-01-01\n"
	secondNight = "a,b,c,d,e,f,g,h\n3000000000,longer,123456789.5,y,8,9,,2024-01-02\n"
	bothQuery   = "SELECT a, d, CAST(c * 100 AS BIGINT), d_old, e, f, f_old, g, h FROM moved ORDER BY a"
	bothNights  = "1|x|150|gone|NULL|NULL|text|70000|2024-01-01\n3000000000|longer|12345678950|NULL|8|9|NULL|NULL|NULL"
)

// firstNightIn returns the folder of a project that has published and exported the first night's layout.
func firstNightIn(t *testing.T, layout string, flags ...string) string {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "t.csv"), firstNight)
	setLayout(t, folder, layout)
	typejig(t, folder, "publish")
	typejig(t, folder, append([]string{"export"}, flags...)...)
	write(t, filepath.Join(folder, "t.csv"), secondNight)
	return folder
}

// liveDatabase returns the address of a new database, and what runs SQL there and returns its rows.
func liveDatabase(t *testing.T, target string) (to string, run func(script, query string) string) {
	if create := servers[target]; create != nil {
		db := create(t)
		return db.URL, func(script, query string) string {
			db.Exec(t, script)
			return db.Text(t, strings.Replace(query, "AS BIGINT", "AS DECIMAL(20)", 1))
		}
	}
	to = filepath.Join(t.TempDir(), "w.duckdb")
	return to, func(script, query string) string { return duckDB(t, to, script+"\n"+query) }
}

func TestACarefulMigrationLeavesATableThatTheNextLoadFills(t *testing.T) {
	for _, target := range []string{"duckdb", "postgres", "mysql", "mariadb"} {
		for _, base := range []string{"the catalog", "the live table"} {
			t.Run(target+" from "+base, func(t *testing.T) {
				t.Parallel()
				to, run := liveDatabase(t, target)
				folder := firstNightIn(t, carefulBefore, "--to", to)
				setLayout(t, folder, carefulAfter)
				flags := []string{"--target", target}
				if base == "the live table" {
					flags = append(flags, "--to", to)
				}
				sql := migration(t, folder, flags...)
				run(sql, "SELECT 1")
				wantIn(t, typejig(t, folder, "diff", "--to", to), "no differences that matter", "d_old dropped")
				typejig(t, folder, "publish")
				typejig(t, folder, "export", "--to", to, "--if-exists", "append")
				if got := run("SELECT 1;", bothQuery); !strings.HasSuffix(got, bothNights) {
					t.Errorf("got\n%s\nafter:\n%s", got, sql)
				}

				rest := typejig(t, folder, "diff", "--to", to, "--target", target, "--destructive")
				run("UPDATE moved SET g = 1;", "SELECT 1")
				run(rest, "SELECT 1")
				if got := typejig(t, folder, "diff", "--to", to); got != "no differences\n" {
					t.Errorf("%s after:\n%s", got, rest)
				}
			})
		}
	}
}

func TestACarefulMigrationRunsWhereScriptsLoad(t *testing.T) {
	// Trino 434 cannot take a NOT NULL back.
	// Nor can Iceberg change a scale.
	optional := strings.NewReplacer(", nullable: false", "", "nullable: false", "", "(12,1)", "(9,2)").
		Replace(carefulBefore)
	for _, c := range []struct {
		target, before, after, query, want string
		run                                func(testing.TB, ...string) []string
	}{
		{"clickhouse", carefulBefore, carefulAfter, bothQuery, bothNights, testenv.ClickHouse},
		{"trino", optional, carefulAfter, bothQuery, bothNights, testenv.Trino},
		{
			"spark", "\n    columns: {a: {type: int64}, c: {drop: true}, f: {drop: true}, h: {}}",
			"\n    target_table: moved" +
				"\n    columns: {a: {comment: c}, e: {comment: c}, f: {drop: true}, h: {drop: true}}",
			"SELECT a, c, h FROM moved ORDER BY a", "1|NULL|2024-01-01\n3000000000|123456789.5|NULL", testenv.Spark,
		},
	} {
		t.Run(c.target, func(t *testing.T) {
			t.Parallel()
			flags, schema := []string{"--target", c.target}, ""
			if c.target == "trino" {
				schema = trinoSchema(t)
				flags = append(flags, "--schema", schema)
				schema += "."
			}
			folder := firstNightIn(t, c.before, append(flags, "--out", "first")...)
			setLayout(t, folder, c.after)
			sql := migration(t, folder, flags...)
			typejig(t, folder, "publish")
			typejig(t, folder, append([]string{"export", "--if-exists", "append"}, flags...)...)
			script := func(out string) string { return read(t, folder, out, "t", "load."+c.target+".sql") }
			query := strings.Replace(c.query, "FROM ", "FROM "+schema, 1)
			got := c.run(t, script("first")+sql+script("out")+query)[0]
			alike := strings.NewReplacer("\t", "|", `\N`, "NULL", "None", "NULL", "<nil>", "NULL")
			if got = alike.Replace(got); got != c.want {
				t.Errorf("got\n%s\nafter:\n%s", got, sql)
			}
		})
	}
}

func TestALiveTableIsComparedByWhatALoadNeeds(t *testing.T) {
	const table = `CREATE TABLE t (a SMALLINT, b VARCHAR(50) NOT NULL, c DECIMAL(20,4), own INTEGER NOT NULL,
		optional INTEGER, filled INTEGER NOT NULL DEFAULT 1); INSERT INTO t VALUES (1, 'x', 1.2345, 5, 6, 7);`
	for _, target := range []string{"duckdb", "postgres", "mysql", "mariadb"} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			to, run := liveDatabase(t, target)
			run(table, "SELECT 1")
			folder := t.TempDir()
			write(t, filepath.Join(folder, "t.csv"), "a,b,c,d\n70000,,1.5,1\n")
			setLayout(t, folder, "\n    columns: {b: {type: string(50)}, c: {type: \"decimal(9,2)\"}}")
			report := strings.Join(strings.Fields(failing(t, folder, "diff", "--to", to)), " ")
			wantIn(t, strings.ToLower(report), "safe a narrower: smallint", "safe b nullable: not null -> nullable",
				"safe d missing", "breaking own dropped", "nullable (harmless to a load)",
				"not null (harmless to a load)", "narrowing c type: ")
			sql := migration(t, folder, "--to", to, "--target", target)
			run(sql, "SELECT 1")
			typejig(t, folder, "export", "--to", to, "--if-exists", "append")
			const want = "1|x|1.2345|5|6|7|NULL\n70000|NULL|1.5000|NULL|NULL|1|1"
			if got := run("SELECT 1;", "SELECT * FROM t ORDER BY a"); !strings.HasSuffix(got, want) {
				t.Errorf("got\n%s\nafter:\n%s", got, sql)
			}
		})
	}
}

func TestAMigrationOfALiveTableChangesNothingElse(t *testing.T) {
	for _, c := range []struct{ target, column, rows, csv, query, want string }{
		{"mysql", "varchar(5) COLLATE utf8mb4_bin", "('a'), ('A')", "x", "count(DISTINCT a)", "2"},
		{"mariadb", "varchar(5) COLLATE utf8mb4_bin", "('a'), ('A')", "x", "count(DISTINCT a)", "2"},
		{
			"duckdb", "timestamp_ns", "('2020-01-01 01:01:01.123456789')", "2020-01-01 01:01:01",
			"a", "2020-01-01 01:01:01.123456789",
		},
	} {
		t.Run(c.target, func(t *testing.T) {
			t.Parallel()
			to, run := liveDatabase(t, c.target)
			run("CREATE TABLE t (a "+c.column+"); INSERT INTO t VALUES "+c.rows+";", "SELECT 1")
			folder := t.TempDir()
			write(t, filepath.Join(folder, "t.csv"), "a\n"+c.csv+"\n")
			sql := migration(t, folder, "--source", "t.csv", "--to", to, "--target", c.target)
			if got := run(sql, "SELECT "+c.query+" FROM t"); got != c.want {
				t.Errorf("got %s after:\n%s", got, sql)
			}
		})
	}
}

func TestTrinoDropsAColumn(t *testing.T) {
	t.Parallel()
	schema := trinoSchema(t)
	flags := []string{"--target", "trino", "--schema", schema}
	folder := firstNightIn(t, "\n    columns: {a: {}}", flags...)
	setLayout(t, folder, "\n    columns: {b: {drop: true}, d: {rename: b}}")
	sql := migration(t, folder, append(flags, "--destructive")...)
	got := testenv.Trino(t, read(t, folder, "out/t/load.trino.sql")+sql+"SELECT b FROM "+schema+".t")[0]
	if got != "gone" {
		t.Errorf("got %s after:\n%s", got, sql)
	}
}
