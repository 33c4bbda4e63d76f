// Package testenv gives tests the real engines that scripts/engines starts.
// It is for tests only.
//
// Engines are named by TYPEJIG_TEST_* environment variables. A function whose
// engine is missing skips the test; any other failure is fatal to the test.
package testenv

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// DuckDB runs script in the DuckDB CLI, a reader independent of the embedded
// DuckDB, and stops at the first error. An empty databaseFile means in memory.
// It returns one line per row, with no header and no final newline. Values are
// separated by "|", NULL is shown as NULL, and the time zone is UTC.
func DuckDB(t testing.TB, databaseFile, script string) string {
	t.Helper()
	return run(t, duckDB(t, databaseFile, script, "-bail"), script)
}

// DuckDBGoingOn is DuckDB as the CLI runs by default, past any error. It then returns "error: ...".
func DuckDBGoingOn(t testing.TB, databaseFile, script string) string {
	t.Helper()
	out, err := duckDB(t, databaseFile, script).CombinedOutput()
	if err != nil {
		return "error: " + string(out)
	}
	return strings.TrimSuffix(string(out), "\n")
}

func duckDB(t testing.TB, databaseFile, script string, args ...string) *exec.Cmd {
	args = append(args,
		"-init", os.DevNull, "-batch", "-list", "-noheader", "-nullvalue", "NULL", "-cmd", "SET TimeZone = 'UTC'")
	if databaseFile != "" {
		args = append(args, databaseFile)
	}
	cmd := exec.Command(lookup(t, "TYPEJIG_TEST_DUCKDB", "duckdb"), args...)
	cmd.Stdin = strings.NewReader(script)
	return cmd
}

// Python runs script, with args as sys.argv[1:], in a Python that has pyarrow
// and sqlglot. It returns what the script printed, without the final newline.
func Python(t testing.TB, script string, args ...string) string {
	t.Helper()
	cmd := exec.Command(lookup(t, "TYPEJIG_TEST_PYTHON", "pyarrow"), append([]string{"-X", "utf8", "-"}, args...)...)
	cmd.Stdin = strings.NewReader(script)
	return run(t, cmd, script)
}

// clients has the variable and the engine of each program that [Client] knows.
var clients = map[string]struct{ variable, engine string }{
	"duckdb":  {variable: "TYPEJIG_TEST_DUCKDB", engine: "duckdb"},
	"psql":    {variable: "TYPEJIG_TEST_PSQL", engine: "postgres"},
	"mysql":   {variable: "TYPEJIG_TEST_MYSQL_CLIENT", engine: "mysql"},
	"python3": {variable: "TYPEJIG_TEST_PYICEBERG", engine: "pyiceberg"},
}

// Client returns the path of duckdb, psql, mysql, or a python3 that has pyarrow and pyiceberg.
func Client(t testing.TB, program string) string {
	t.Helper()
	client, known := clients[program]
	if !known {
		t.Fatalf("no engine has the client %s", program)
	}
	return lookup(t, client.variable, client.engine)
}

// Shared returns the absolute path of rel in the folder "shared" beside the
// checkout. It skips the test if there is no such file.
func Shared(t testing.TB, rel string) string {
	t.Helper()
	root := startDir
	for {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			break
		}
		if root == filepath.Dir(root) {
			t.Fatalf("no go.mod in or above %q", startDir)
		}
		root = filepath.Dir(root)
	}
	path := filepath.Join(root, "..", "shared", filepath.FromSlash(rel))
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		t.Skipf("needs %s, which is not part of the repository", path)
	} else if err != nil {
		t.Fatal(err)
	}
	return path
}

// startDir is the folder of the package under test, read before any t.Chdir.
var startDir, _ = os.Getwd()

// lookup returns the variable that names an engine, or skips the test.
func lookup(t testing.TB, variable, engine string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		start := "scripts/engines start DIR " + engine + " && source DIR/env"
		t.Skipf("%s is not set: run scripts/test, or %q", variable, start)
	}
	return value
}

func run(t testing.TB, cmd *exec.Cmd, script string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s\nscript:\n%.300s", filepath.Base(cmd.Path), err, &stderr, script)
	}
	return strings.TrimSuffix(string(out), "\n")
}
