package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typejig/typejig/internal/testenv"
)

// accountsIn makes the tables of testdata/constraints in a kind of source, and returns its location.
func accountsIn(t *testing.T, kind string) string {
	script := read(t, root, "testdata/constraints", strings.Replace(kind, "mariadb", "mysql", 1)+".sql")
	if kind == "sqlite" {
		path := filepath.Join(t.TempDir(), "s.sqlite")
		testenv.Python(t, "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])", path, script)
		return path
	}
	db := servers[kind](t)
	db.Exec(t, script)
	return db.URL
}

// succeeding runs the program in a folder, and returns both its outputs as one.
func succeeding(t *testing.T, folder string, args ...string) string {
	t.Helper()
	p := start(t, folder, args...)
	if err := p.Wait(); err != nil {
		t.Fatalf("typejig %s: %v\n%s", strings.Join(args, " "), err, &p.output)
	}
	return p.output.String()
}

func TestAMovedTableTakesAPlainInsert(t *testing.T) {
	for _, route := range []string{
		"postgres postgres", "postgres mysql", "postgres mariadb", "mysql postgres", "mysql mysql", "mariadb postgres",
		"mariadb mariadb", "sqlite postgres",
	} {
		t.Run(route, func(t *testing.T) {
			t.Parallel()
			from, to, _ := strings.Cut(route, " ")
			folder, db := t.TempDir(), servers[to](t)
			typejig(t, folder, "export", "--source", accountsIn(t, from))
			var printed string
			for range 2 {
				printed = succeeding(t, folder, "load", "--to", db.URL, "--if-exists", "replace", "--constraints")
			}
			wantIn(t, printed, `not_carried: the trigger "audit"`, `the default of "token", since it is an expression`,
				`the expression of "doubled"`, "check")

			db.Exec(t, "INSERT INTO accounts (email) VALUES ('new@x')")
			const query = `SELECT id, team, plan, credit, note, since FROM accounts
				WHERE email = 'new@x' AND active AND salt IS NOT NULL AND opened = '2024-02-29 12:00:00'
				AND created > '2026-01-01' AND seen > '2026-01-01'`
			if got, want := db.Text(t, query), `8|a|it's pro|-1.50|é'\|2024-02-29`; got != want {
				t.Errorf("the new row is %q, want %q", got, want)
			}
			refused := []string{
				"INSERT INTO accounts (email) VALUES ('new@x')",
				"INSERT INTO accounts (email, team) VALUES ('b@x', 'none')",
				"INSERT INTO accounts (email, boss) VALUES ('b@x', 99)",
			}
			if from != "sqlite" {
				refused = append(refused, "INSERT INTO accounts (email, plan) VALUES ('b@x', 'FREE')")
			}
			for _, statement := range refused {
				if !strings.HasPrefix(db.Try(t, statement), "error: ") {
					t.Errorf("the table takes %s", statement)
				}
			}
			db.Exec(t, "UPDATE teams SET code = 'b' WHERE code = 'a'")
			if got := db.Text(t, "SELECT id, team FROM accounts ORDER BY id"); got != "0|b\n7|b\n8|b" {
				t.Errorf("after an update of their team, the rows are %q", got)
			}
		})
	}
}

func TestChinookMovesToPostgreSQLAndBackTwice(t *testing.T) {
	t.Parallel()
	_, dump, _ := strings.Cut(read(t, testenv.Shared(t, "data/chinook/mysql.sql")), "USE `Chinook`;")
	source, postgres, back := testenv.MySQL(t), testenv.Postgres(t), testenv.MySQL(t)
	source.Exec(t, dump)
	folder := t.TempDir()
	write(t, filepath.Join(folder, "tables.yaml"), `target_table: "{{ .Table | snakecase }}"`)
	for range 2 {
		for out, route := range [][2]*testenv.Database{{source, postgres}, {postgres, back}} {
			flags := []string{"--out", []string{"there", "back"}[out]}
			typejig(t, folder,
				append(flags, "export", "--source", route[0].URL, "--profile", "snake-case,tables.yaml")...)
			printed := succeeding(t, folder,
				append(flags, "load", "--to", route[1].URL, "--if-exists", "replace", "--constraints")...)
			if strings.Contains(printed, "not_carried") {
				t.Error(printed)
			}
		}
	}
	const keys = `SELECT REPLACE(LOWER(CONCAT_WS(' ', table_name, column_name, referenced_table_name,
		referenced_column_name)), '_', '') FROM information_schema.key_column_usage
		WHERE table_schema = DATABASE() AND referenced_table_name IS NOT NULL ORDER BY 1`
	const indexes = `SELECT REPLACE(LOWER(CONCAT_WS(' ', table_name, column_name, non_unique)), '_', '')
		FROM information_schema.statistics
		WHERE table_schema = DATABASE() AND table_name <> '_typejig_loads' ORDER BY 1`
	for _, query := range []string{keys, indexes} {
		if diff := cmp.Diff(source.Text(t, query), back.Text(t, query)); diff != "" {
			t.Errorf("-source +back:\n%s", diff)
		}
	}
	const inPostgres = `SELECT (SELECT count(*) FROM pg_constraint WHERE contype = 'f'),
		(SELECT count(*) FROM pg_indexes WHERE indexname LIKE '%\_idx' AND schemaname = 'public')`
	if got := postgres.Text(t, inPostgres); got != "11|11" {
		t.Errorf("PostgreSQL has %s foreign keys and indexes", got)
	}
	rowsOf := func(db *testenv.Database) (rows string) {
		const tables = `SELECT table_name FROM information_schema.tables
			WHERE table_schema = DATABASE() AND table_name <> '_typejig_loads'
			ORDER BY REPLACE(LOWER(table_name), '_', '')`
		for table := range strings.FieldsSeq(db.Text(t, tables)) {
			rows += db.Text(t, "SELECT * FROM "+table+" ORDER BY 1, 2") + "\n"
		}
		return strings.ReplaceAll(rows, ":00.000000", ":00")
	}
	if diff := cmp.Diff(rowsOf(source), rowsOf(back)); diff != "" {
		t.Errorf("-source +back:\n%.2000s", diff)
	}
}

func TestTablesThatReferToEachOtherAreReplacedTogetherOrNotAtAll(t *testing.T) {
	for server, create := range servers {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			db, folder := create(t), t.TempDir()
			db.Exec(t, `CREATE TABLE a (id bigint PRIMARY KEY, b bigint);
				CREATE TABLE b (id bigint PRIMARY KEY, a bigint);
				CREATE TABLE outside (a bigint,
					CONSTRAINT outside_a FOREIGN KEY (a) REFERENCES a (id) ON DELETE CASCADE);
				INSERT INTO a VALUES (1, 1); INSERT INTO b VALUES (1, 1); INSERT INTO outside VALUES (1);
				ALTER TABLE a ADD CONSTRAINT a_b FOREIGN KEY (b) REFERENCES b (id);
				ALTER TABLE b ADD CONSTRAINT b_a FOREIGN KEY (a) REFERENCES a (id) ON DELETE CASCADE`)
			// A cast takes the rows of each table through a temporary one.
			write(t, filepath.Join(folder, "templates", server+".yaml"),
				`types: [{when: name == "id", target_type: BIGINT, cast_sql: "{{ .Column }} + 0"}]`)
			state := func() string {
				const query = `SELECT (SELECT count(*) FROM a), (SELECT count(*) FROM b),
					(SELECT count(*) FROM outside)`
				for _, orphan := range []string{"a VALUES (99, 99)", "b VALUES (99, 99)", "outside VALUES (99)"} {
					if db.Try(t, "INSERT INTO "+orphan) == "" {
						t.Errorf("a foreign key is gone: %s", orphan)
					}
				}
				return db.Text(t, query)
			}
			load := []string{"load", "--to", db.URL, "--if-exists", "replace"}
			for _, c := range []struct{ name, a, b, says string }{
				{"a row without its parent", "1,1\n2,2", "1,1", "a_b"},
				{"an outside row without its parent", "2,2\n3,2", "2,2", "outside_a"},
				{"a repeated key in the second table", "1,1\n2,1", "1,1\n1,2", "tie it to b"},
			} {
				write(t, filepath.Join(folder, "a.csv"), "id,b\n"+c.a+"\n")
				write(t, filepath.Join(folder, "b.csv"), "id,a\n"+c.b+"\n")
				typejig(t, folder, "export", "--source", "*.csv")
				wantIn(t, failing(t, folder, load...), c.says)
				if got := state(); got != "1|1|1" {
					t.Errorf("after %s, the tables have %s rows", c.name, got)
				}
			}
			write(t, filepath.Join(folder, "b.csv"), "id,a\n1,1\n2,2\n3,2\n")
			typejig(t, folder, "export", "--source", "*.csv", "--to", db.URL, "--if-exists", "replace")
			typejig(t, folder, load...)
			typejig(t, folder, append(load, "a")...)
			if got := state(); got != "2|3|1" {
				t.Errorf("the tables have %s rows", got)
			}
		})
	}
}

func TestConstraintsOfEveryTarget(t *testing.T) {
	source := accountsIn(t, "postgres")
	const defaults = "SELECT team, plan, credit, note, since FROM s.accounts"
	inserted := func(t *testing.T, got string) {
		if want := `a|it's pro|-1.50|é'\|2024-02-29`; strings.ReplaceAll(got, "\t", "|") != want {
			t.Errorf("the new row is %q, want %q", got, want)
		}
	}
	for target, check := range map[string]func(t *testing.T, all string){
		"postgres": func(t *testing.T, all string) { testenv.Postgres(t).Exec(t, all) },
		"mysql":    nil, "mariadb": nil,
		"duckdb": func(t *testing.T, all string) {
			inserted(t, duckDB(t, "", all+"INSERT INTO s.accounts (id, email) VALUES (1, 'a');"+defaults))
		},
		"clickhouse": func(t *testing.T, all string) {
			results := testenv.ClickHouse(t, all+"INSERT INTO s.accounts (id, email) SELECT 1, 'a';",
				strings.Replace(defaults, "credit", "toDecimalString(credit, 2)", 1)+" WHERE day > since FORMAT TSVRaw",
				"INSERT INTO s.accounts (id, email, plan) SELECT 2, 'b', 'other'")
			inserted(t, results[0]+results[1])
			wantIn(t, results[2], "accounts_plan_check")
		},
		"spark": func(t *testing.T, all string) {
			inserted(t, testenv.Spark(t, all+"INSERT INTO s.accounts (id, email) VALUES (1, 'a');\n"+defaults)[0])
		},
		"bigquery": func(t *testing.T, all string) {
			if result := testenv.GoogleSQL(t, all)[0]; result != "" {
				t.Error(result)
			}
		},
		"trino": nil, "snowflake": nil, "redshift": nil, "databricks": nil, "sqlserver": nil,
	} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			flags := []string{"ddl", "--source", source, "--target", target, "--profile", "fit-" + target}
			if servers[target] == nil {
				flags = append(flags, "--schema", "s")
			}
			golden(t, "constraints/"+target+".sql", typejig(t, t.TempDir(), append(flags, "--part", "constraints")...))
			all := typejig(t, t.TempDir(), append(flags, "--part", "all")...)
			switch language := sqlglotNames[target]; {
			case check != nil:
				check(t, all)
			case language != "":
				parse(t, language, all)
			case servers[target] != nil:
				servers[target](t).Exec(t, all)
			}
		})
	}
}

func TestConstraintsLeaveTheColumnsOfAnExistingTableAsTheyAre(t *testing.T) {
	source := testenv.Postgres(t)
	source.Exec(t, `CREATE TABLE t (id serial PRIMARY KEY, c varchar(9) UNIQUE, own varchar(9) UNIQUE,
		at timestamp DEFAULT now(), touched timestamp DEFAULT now()); INSERT INTO t (c, own) VALUES ('a', 'a')`)
	for _, server := range []string{"mysql", "mariadb"} {
		t.Run(server, func(t *testing.T) {
			db, folder := servers[server](t), t.TempDir()
			db.Exec(t, `CREATE TABLE t (id bigint PRIMARY KEY COMMENT 'mine', c varchar(200) NOT NULL COMMENT 'kept',
				own varchar(20) DEFAULT 'zz', at datetime(6) NOT NULL, touched datetime(6) NULL ON UPDATE now(6));
				INSERT INTO t VALUES (8, CONCAT('abc', SPACE(12)), NULL, now(), NULL)`)
			const columns = `SELECT column_type, is_nullable, column_comment, extra LIKE '%on update%',
				column_default LIKE '%zz%' AND column_name = 'own' FROM information_schema.columns
				WHERE table_schema = DATABASE() AND table_name = 't' ORDER BY ordinal_position`
			before := db.Text(t, columns)
			typejig(t, folder, "export", "--source", source.URL)
			printed := succeeding(t, folder, "load", "--to", db.URL, "--if-exists", "append", "--constraints")
			wantIn(t, printed, `not_carried: the default of "touched"`)
			if diff := cmp.Diff(before, db.Text(t, columns)); diff != "" {
				t.Errorf("-before +after:\n%s", diff)
			}
			db.Exec(t, "INSERT INTO t (c) VALUES ('bb')")
			if got := db.Text(t, "SELECT id, LENGTH(c) FROM t ORDER BY id"); got != "1|1\n8|15\n9|2" {
				t.Errorf("the rows are %q", got)
			}
		})
	}
}

func TestWhatWouldNotHoldIsNamed(t *testing.T) {
	for server, create := range servers {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			source, db, folder := testenv.Postgres(t), create(t), t.TempDir()
			source.Exec(t, `CREATE TYPE st AS ENUM ('a');
				CREATE TABLE p (s st PRIMARY KEY, k char(5) UNIQUE DEFAULT 'x', id int UNIQUE);
				CREATE TABLE c (s st REFERENCES p ON UPDATE CASCADE, k varchar(5) REFERENCES p (k),
					id int CONSTRAINT acts REFERENCES p (id) ON DELETE CASCADE, PRIMARY KEY (s) DEFERRABLE);
				CREATE INDEX ON c (k, k); INSERT INTO p VALUES ('a', 'ab', 1); INSERT INTO c VALUES ('a', 'ab', 1);
				CREATE TABLE ev (id int) PARTITION BY RANGE (id); CREATE TABLE ev1 PARTITION OF ev DEFAULT;
				CREATE UNIQUE INDEX ON ev1 (id)`)
			move := func() string {
				typejig(t, folder, "export", "--source", source.URL)
				return succeeding(t, folder, "load", "--to", db.URL, "--if-exists", "replace", "--constraints")
			}
			wantIn(t, move(), `"k" is not converted as p.k is`, `only on the partition "ev1"`, "key is deferrable")
			wantIn(t, typejig(t, folder, "ddl", "--source", source.URL, "--target", server, "--part", "all"), "'x    '")
			source.Exec(t, "ALTER TABLE c DROP CONSTRAINT acts, ADD CONSTRAINT acts FOREIGN KEY (id) REFERENCES p (id)")
			wantIn(t, move(), `the foreign key "acts", since the table has that key with other actions`)
		})
	}
}
