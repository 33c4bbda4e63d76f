package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/typejig/typejig/internal/testenv"
)

// TestScripts runs testdata/script. Beside testscript's own commands, a script has:
//
//	exits CODE PROGRAM ARG...   run a program that must exit with CODE
//	server NAME                 create a database on postgres, mysql or mariadb, and set $URL and $DATABASE
//	sql SCRIPT|FILE.sql         run statements there
//	query SQL                   print its rows
//	later SCRIPT                start statements in another session, and do not wait for them
//	psql URL FILE.sql           run statements in another PostgreSQL database
//	blocked COUNT               wait until at least so many other sessions of the database wait for a lock
//	duckdb FILE|- SQL|FILE.sql  run statements in DuckDB, and print their rows
//	python FILE ARG...          run a script that may use pyarrow
//	copytree FROM TO            copy a folder, such as one under $ROOT
//
// Where their engine is missing, server and python skip the whole script. So steps that need neither belong
// in a script without them.
func TestScripts(t *testing.T) { testscript.Run(t, scriptsIn("testdata/script", "ROOT", root)) }

// scriptsIn gives a folder's scripts those commands, and one variable.
func scriptsIn(folder, variable, value string) testscript.Params {
	return testscript.Params{
		Dir:           filepath.Join(root, folder),
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv(variable, value)
			env.Values[scriptKey{}] = &script{TB: env.T().(testing.TB)}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":    command((*script).exits),
			"server":   command((*script).server),
			"sql":      command((*script).sql),
			"query":    command((*script).query),
			"later":    command((*script).later),
			"psql":     command((*script).psql),
			"blocked":  command((*script).blocked),
			"duckdb":   command((*script).duckDB),
			"python":   command((*script).python),
			"copytree": command((*script).copyTree),
		},
	}
}

type scriptKey struct{}

// script is the state of one running script.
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

// text returns SQL that is given in place, or by the name of its file.
func (s *script) text(arg string) string {
	if strings.HasSuffix(arg, ".sql") {
		return s.ts.ReadFile(arg)
	}
	return arg
}

func (s *script) print(text string) { fmt.Fprintln(s.ts.Stdout(), text) }

func (s *script) sql(args []string) { s.db.Exec(s.TB, s.text(args[0])) }

func (s *script) query(args []string) { s.print(s.db.Text(s.TB, s.text(args[0]))) }

func (s *script) later(args []string) { s.db.Start(s.TB, args[0]) }

func (s *script) psql(args []string) {
	s.ts.Check(s.ts.Exec(os.Getenv("TYPEJIG_TEST_PSQL"), "-X", "-v", "ON_ERROR_STOP=1", "-f", args[1], args[0]))
}

// blocked waits until at least COUNT sessions wait for a lock. There may be more: a chunked export plans its next
// chunk on a connection of its own, which can queue up too.
func (s *script) blocked(args []string) {
	wanted, err := strconv.Atoi(args[0])
	s.ts.Check(err)
	// "System lock" is left out: any query passes through it.
	query := `SELECT 1 FROM information_schema.processlist
		WHERE db = DATABASE() AND state IN ('User lock', 'Waiting for table metadata lock')`
	if strings.HasPrefix(s.db.URL, "postgres") {
		// Unlike pg_stat_activity, this is not frozen within a transaction.
		query = `SELECT 1 FROM pg_locks WHERE NOT granted
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`
	}
	await(s.TB, "a session to block", func() bool { return len(s.db.Query(s.TB, query)) >= wanted })
}

func (s *script) duckDB(args []string) {
	file := ""
	if args[0] != "-" {
		file = s.ts.MkAbs(args[0])
	}
	s.print(duckDB(s.TB, file, "SET file_search_path = '"+s.ts.MkAbs(".")+"';\n"+s.text(args[1])))
}

func (s *script) python(args []string) {
	const enterFolder = "import os, sys; os.chdir(sys.argv.pop(1))\n"
	argv := append([]string{s.ts.MkAbs(".")}, args[1:]...)
	s.print(testenv.Python(s.TB, enterFolder+s.ts.ReadFile(args[0]), argv...))
}

func (s *script) copyTree(args []string) {
	s.ts.Check(os.CopyFS(s.ts.MkAbs(args[1]), os.DirFS(args[0])))
}
