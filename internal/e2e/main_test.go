package main

import (
	"cmp"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/typejig/typejig/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite golden files and the generated parts of the docs")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"typejig": main}) }

// TestScripts runs testdata/script. Beside testscript's own commands, a script has:
//
//	exits CODE PROGRAM ARG...   run a program that must exit with CODE
//	server NAME                 create a database on postgres, mysql or mariadb, and set $URL and $DATABASE
//	sql SCRIPT|FILE.sql         run statements there
//	query SQL                   print its rows
//	later SCRIPT                start statements in another session, and do not wait for them
//	psql URL FILE.sql           run statements in another PostgreSQL database
//	blocked COUNT               wait until so many other sessions of the database wait for a lock
//	duckdb FILE|- SQL|FILE.sql  run the DuckDB CLI
//	python FILE ARG...          run a script that may use pyarrow
//	copytree FROM TO            copy a folder, such as one under $ROOT
func TestScripts(t *testing.T) {
	root, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			env.Values[scriptKey{}] = &script{TB: env.T().(testing.TB)}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": command((*script).exits), "server": command((*script).server), "sql": command((*script).sql),
			"query": command((*script).query), "duckdb": command((*script).duckDB), "python": command((*script).python),
			"copytree": command((*script).copyTree), "blocked": command((*script).blocked),
			"later": command((*script).later), "psql": command((*script).psql),
		},
	})
}

type scriptKey struct{}

type script struct {
	testing.TB
	ts *testscript.TestScript
	db *testenv.Database
}

func command(run func(*script, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) == 0 {
			ts.Fatalf("this command takes arguments, and no !")
		}
		s := ts.Value(scriptKey{}).(*script)
		s.ts = ts
		run(s, args)
	}
}

func (s *script) exits(args []string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](s.ts.Exec(args[1], args[2:]...)); ok {
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		s.ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func (s *script) server(args []string) {
	s.db = servers[args[0]](s.TB)
	s.ts.Setenv("URL", s.db.URL)
	s.ts.Setenv("DATABASE", s.db.Name)
	for name, value := range s.db.Address(s.TB) {
		s.ts.Setenv(name, value)
	}
}

func (s *script) text(arg string) string {
	if strings.HasSuffix(arg, ".sql") {
		return s.ts.ReadFile(arg)
	}
	return arg
}

func (s *script) print(text string) { _, _ = s.ts.Stdout().Write([]byte(text + "\n")) }

func (s *script) sql(args []string) { s.db.Exec(s.TB, s.text(args[0])) }

func (s *script) query(args []string) { s.print(s.db.Text(s.TB, s.text(args[0]))) }

func (s *script) later(args []string) { s.db.Start(s.TB, args[0]) }

func (s *script) psql(args []string) {
	s.ts.Check(s.ts.Exec(os.Getenv("TYPEJIG_TEST_PSQL"), "-X", "-v", "ON_ERROR_STOP=1", "-f", args[1], args[0]))
}

func (s *script) blocked(args []string) {
	query := `SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND state LIKE '%lock'`
	if strings.HasPrefix(s.db.URL, "postgres") {
		// Unlike pg_stat_activity, this is not frozen within a transaction.
		query = `SELECT count(*) FROM pg_locks WHERE NOT granted
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`
	}
	await(s.TB, "a session to block", func() bool { return s.db.Text(s.TB, query) == args[0] })
}

func (s *script) duckDB(args []string) {
	file := ""
	if args[0] != "-" {
		file = s.ts.MkAbs(args[0])
	}
	s.print(testenv.DuckDB(s.TB, file, "SET file_search_path = '"+s.ts.MkAbs(".")+"';\n"+s.text(args[1])))
}

func (s *script) python(args []string) {
	s.print(testenv.Python(s.TB, "import os, sys; os.chdir(sys.argv.pop(1))\n"+s.ts.ReadFile(args[0]), append([]string{s.ts.MkAbs(".")}, args[1:]...)...))
}

func (s *script) copyTree(args []string) {
	s.ts.Check(os.CopyFS(s.ts.MkAbs(args[1]), os.DirFS(args[0])))
}

var servers = map[string]func(testing.TB) *testenv.Database{"postgres": testenv.Postgres, "mysql": testenv.MySQL, "mariadb": testenv.MariaDB}

// typejig runs the program in a folder, and returns its standard output.
func typejig(t testing.TB, folder string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	process := exec.Command("typejig", args...)
	process.Dir, process.Stderr = folder, &stderr
	out, err := process.Output()
	if err != nil {
		t.Fatalf("typejig %s: %v\n%s", strings.Join(args, " "), err, cmp.Or(stderr.String(), string(out)))
	}
	return string(out)
}

func read(t testing.TB, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func write(t testing.TB, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		t.Fatal(err)
	}
}
