package e2e

import (
	"database/sql"
	"os"
	"regexp"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"

	"github.com/typejig/typejig/internal/testenv"
)

// duckDB is [testenv.DuckDB], but without the CLI it takes the embedded DuckDB instead of skipping the test.
// The CLI is the better witness, being another build than typejig's own, and CI always has it.
func duckDB(t testing.TB, file, script string) string {
	t.Helper()
	if os.Getenv("TYPEJIG_TEST_DUCKDB") != "" {
		return testenv.DuckDB(t, file, script)
	}
	return embeddedDuckDB(t, file, script)
}

// parts names the Parquet files of an export, for a FROM clause.
func parts(folder, export string) string { return "'" + folder + "/out/" + export + "/data/*.parquet'" }

var (
	// sqlStatement runs up to a semicolon that is in no string, quoted name or comment.
	sqlStatement = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|--.*|[^;])+`)
	sqlQuery     = regexp.MustCompile(`(?i)^(?:\s|--.*\n)*(?:SELECT|FROM|WITH|DESCRIBE)\b`)
)

// embeddedDuckDB runs a script, and returns the rows of its queries as the CLI prints them.
func embeddedDuckDB(t testing.TB, file, script string) string {
	t.Helper()
	db, err := sql.Open("duckdb", file+"?autoinstall_known_extensions=false")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // settings and transactions hold for one connection

	var lines []string
	for _, statement := range sqlStatement.FindAllString("SET TimeZone = 'UTC';"+script, -1) {
		switch {
		case sqlQuery.MatchString(statement):
			lines, err = appendRows(lines, db, statement)
		case strings.TrimSpace(statement) != "":
			_, err = db.Exec(statement)
		}
		if err != nil {
			t.Fatalf("DuckDB: %v\nstatement:\n%.300s", err, statement)
		}
	}
	return strings.Join(lines, "\n")
}

// appendRows adds a line for each row of a query. DuckDB spells the values, as it does for the CLI.
func appendRows(lines []string, db *sql.DB, query string) ([]string, error) {
	const line = "concat_ws('|', UNPACK(coalesce(COLUMNS(*)::VARCHAR, 'NULL')))"
	rows, err := db.Query("SELECT " + line + " FROM (" + query + "\n)")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var text string
		if err := rows.Scan(&text); err != nil {
			return nil, err
		}
		lines = append(lines, text)
	}
	return lines, rows.Err()
}

func TestEmbeddedDuckDBPrintsAsTheCLIDoes(t *testing.T) {
	const script = `-- it's a comment; of one line
		CREATE TABLE "a;b" AS SELECT 'it''s; so' AS s, '' AS e, NULL AS n, true AS b, 1.50 AS d, 1e30 AS f;
		FROM "a;b";
		FROM "a;b" LIMIT 0;
		SELECT TIMESTAMPTZ '2024-01-01 02:00:00+02', [{'k': 1}, NULL], '\xFF'::BLOB;
		SELECT range AS n, 0 AS n FROM range(2) ORDER BY 1 DESC;
	`
	const want = "it's; so||NULL|true|1.50|1e+30\n2024-01-01 00:00:00+00|[{'k': 1}, NULL]|\\xFF\n1|0\n0|0"
	for name, run := range map[string]func(testing.TB, string, string) string{
		"embedded": embeddedDuckDB,
		"CLI":      testenv.DuckDB,
	} {
		t.Run(name, func(t *testing.T) {
			if got := run(t, "", script); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}
