package testenv

import (
	_ "embed"
	"os"
	"os/exec"
	"strings"
	"testing"
)

var (
	//go:embed clickhouse.js
	clickHouseRunner string
	//go:embed googlesql.js
	googleSQLRunner string
	//go:embed spark.py
	sparkRunner string
)

// separator parts the scripts that one run of a slow engine takes, and their results.
const separator = "\n-- next --\n"

// ClickHouse runs scripts in one session, and returns each one's rows as TSV, or "error: ...".
func ClickHouse(t testing.TB, scripts ...string) []string {
	t.Helper()
	return runEach(t, node(lookup(t, "TYPEJIG_TEST_CLICKHOUSE", "clickhouse"), clickHouseRunner), scripts)
}

// GoogleSQL analyzes each statement of a script with BigQuery's language. A
// CREATE TABLE adds its table to the catalog, and a script that starts with WITH is evaluated.
func GoogleSQL(t testing.TB, scripts ...string) []string {
	t.Helper()
	return runEach(t, node(lookup(t, "TYPEJIG_TEST_GOOGLESQL", "googlesql"), googleSQLRunner), scripts)
}

// Spark is ClickHouse for Spark SQL. Its session is not in UTC, so that a load that depends on the zone shows.
func Spark(t testing.TB, scripts ...string) []string {
	t.Helper()
	cmd := exec.Command(lookup(t, "TYPEJIG_TEST_SPARK", "spark"), "-X", "utf8", "-c", sparkRunner)
	cmd.Env = append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1", "PYSPARK_PYTHON="+cmd.Path)
	return runEach(t, cmd, scripts)
}

func node(modules, program string) *exec.Cmd {
	cmd := exec.Command("node", "-e", program)
	cmd.Env = append(os.Environ(), "NODE_PATH="+modules)
	return cmd
}

func runEach(t testing.TB, cmd *exec.Cmd, scripts []string) []string {
	t.Helper()
	all := strings.Join(scripts, separator)
	cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(all)
	results := strings.Split(run(t, cmd, all)+"\n", separator)
	if len(results) != len(scripts) {
		t.Fatalf("%d scripts gave these results: %q", len(scripts), results)
	}
	for i := range results {
		results[i] = strings.TrimSuffix(results[i], "\n")
	}
	return results
}

// Browser runs a Node.js program that may use playwright-core and the chromium on PATH, and returns what it printed.
func Browser(t testing.TB, program string, args ...string) string {
	t.Helper()
	cmd := node(lookup(t, "TYPEJIG_TEST_BROWSER", "browser"), program)
	cmd.Args = append(cmd.Args, args...)
	return run(t, cmd, "")
}
