package e2e

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/typejig/typejig/drivers"
	"github.com/typejig/typejig/internal/testenv"
)

// engine runs scripts in turn, and returns the rows or the error of each.
type engine func(t testing.TB, scripts ...string) []string

// goingOn is the DuckDB CLI as it runs by default: it does not stop at an error.
func goingOn(t testing.TB, scripts ...string) (results []string) {
	file := filepath.Join(t.TempDir(), "w.duckdb")
	for _, script := range scripts {
		results = append(results, testenv.DuckDBGoingOn(t, file, script))
	}
	return results
}

func onPostgres(t testing.TB, scripts ...string) (results []string) {
	db := testenv.Postgres(t)
	for _, script := range scripts {
		results = append(results, db.Try(t, script))
	}
	return results
}

// readableFolder is one that a server under another user can read.
func readableFolder(t *testing.T) string {
	folder := t.TempDir()
	for _, path := range []string{folder, filepath.Dir(folder)} {
		if err := os.Chmod(path, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// scripted is a table of six rows, on its way to one target by scripts.
type scripted struct {
	t              *testing.T
	target, folder string
	flags          []string
}

// export writes three parts to a folder of its own, and returns their script, that of plan-load, and their paths.
func (s scripted) export(out string, more ...string) (script, planned string, parts []string) {
	location := filepath.Join(s.folder, out)
	if s.target == "trino" {
		location = "file://" + location
	}
	flags := slices.Concat(s.flags, more, []string{
		"--out", out, "--location", location, "--mode", "chunked", "--chunk-rows", "2", "--part-size", "1B",
	})
	typejig(s.t, s.folder, append([]string{"export"}, flags...)...)
	parts, _ = filepath.Glob(filepath.Join(s.folder, out, "t/data/*"))
	planned = typejig(s.t, s.folder, append([]string{"plan-load"}, flags...)...)
	return read(s.t, s.folder, out, "t/load."+s.target+".sql"), planned, parts
}

// scriptStep wants the table's rows after a script, and before them "error, " if it must fail.
type scriptStep struct{ name, script, want string }

func (s scripted) steps(table string) []scriptStep {
	t := s.t
	whole, planned, parts := s.export("whole")
	lacking, _, lackingParts := s.export("lacking")
	remove(t, lackingParts[1])
	_, ofNothing, noParts := s.export("nothing")
	remove(t, noParts...)
	stray, _, strayParts := s.export("stray")
	write(t, strings.Replace(strayParts[0], "part-", "part-stray", 1), read(t, strayParts[0]))
	overwritten, _, others := s.export("overwritten", "--where", "id > 0")
	for i, other := range others {
		write(t, other, read(t, parts[i]))
	}
	_, ofEmpty, _ := s.export("empty", "--where", "id < 0")
	return []scriptStep{
		{"a whole export", whole, "6"},
		{"plan-load", planned, "6"},
		{"a stray file", stray, "6"},
		{"a part removed", lacking, "error, 6"},
		{"no file", ofNothing, "error, 6"},
		{"another export's parts", overwritten, "error, 6"},
		{"an empty export", ofEmpty, "0"},
		{"a table without the column", withAnotherTable(s.target, table) + whole, "error, 1"},
	}
}

func withAnotherTable(target, table string) string {
	clause := map[string]string{"clickhouse": "ORDER BY ()", "spark": "USING parquet"}[target]
	const script = "DROP TABLE %[1]s;\nCREATE TABLE %[1]s (other INT) %[2]s;\nINSERT INTO %[1]s VALUES (1);\n"
	if target == "postgres" {
		return fmt.Sprintf(script+"COMMIT;\n", table, clause)
	}
	return fmt.Sprintf(script, table, clause)
}

func TestNoScriptDestroysRowsThatItCannotReplace(t *testing.T) {
	for target, run := range map[string]engine{
		"duckdb": goingOn, "postgres": onPostgres, "clickhouse": testenv.ClickHouse, "spark": testenv.Spark,
		"trino": testenv.Trino,
	} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			s, schema, format := scripted{t: t, target: target, folder: readableFolder(t)}, "s", "parquet"
			switch target {
			case "postgres":
				format = "csv"
			case "trino":
				schema = trinoSchema(t)
			}
			source := filepath.Join(s.folder, "source.duckdb")
			duckDB(t, source, "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t FROM range(6)")
			s.flags = []string{
				"--source", source, "--target", target, "--schema", schema, "--if-exists", "replace",
				"--file-format", format,
			}
			steps := s.steps(schema + ".t")
			var scripts []string
			for _, step := range steps {
				scripts = append(scripts, step.script, "SELECT count(*) FROM "+schema+".t")
			}
			results := run(t, scripts...)
			for i, step := range steps {
				got := results[2*i+1]
				if strings.HasPrefix(results[2*i], "error: ") {
					got = "error, " + got
				}
				if got != step.want {
					t.Errorf("%s: got %s, want %s\n%s", step.name, got, step.want, results[2*i])
				}
			}
		})
	}
}

func TestClickHouseMakesUpNoValue(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	write(t, filepath.Join(folder, "t.csv"), "id,day\n1,\n")
	script := func(source string) string {
		flags := []string{"--source", source, "--name", "t", "--target", "clickhouse", "--if-exists", "append"}
		return typejig(t, folder, append([]string{"plan-load"}, flags...)...)
	}
	typejig(t, folder, "export", "--source", "t.csv")
	write(t, filepath.Join(folder, "wider.csv"), "id,day,more\n1,,2\n")
	const create = "CREATE OR REPLACE TABLE t (id Int64, %s) ORDER BY id;\n"
	results := testenv.ClickHouse(t,
		fmt.Sprintf(create, "day Nullable(String), gone Date32")+script("t.csv"),
		fmt.Sprintf(create, "day String")+script("t.csv"),
		fmt.Sprintf(create, "day Nullable(String), more Nullable(Int64)")+script("wider.csv"),
		fmt.Sprintf(create, "day Nullable(String), own Date32 DEFAULT '2024-01-01'")+script("t.csv")+"SELECT * FROM t")
	for i, want := range []string{"takes no NULL", "NULL", "more", "1\t\\N\t2024-01-01"} {
		failed := strings.HasPrefix(results[i], "error: ")
		if !strings.Contains(results[i], want) || failed != (i < 3) {
			t.Errorf("case %d gives %s", i, results[i])
		}
	}
}

func TestATrinoViewKeepsItsFiles(t *testing.T) {
	t.Parallel()
	folder, prod, dev := t.TempDir(), trinoSchema(t), trinoSchema(t)
	script := func(schema, content string, flags ...string) string {
		write(t, filepath.Join(folder, schema, "o.csv"), content)
		flags = append(flags, "--source", schema+"/o.csv", "--out", schema+"/out")
		typejig(t, folder, append([]string{"export"}, flags[len(flags)-4:]...)...)
		return typejig(t, folder, append([]string{
			"plan-load", "--target", "trino", "--schema", schema,
			"--location", "file://" + folder + "/" + schema + "/out",
		}, flags...)...)
	}
	all := script(prod, "id\n1\n", "--view") + script(dev, "id\n2\n") + "SELECT id FROM " + prod + ".o"
	if got := testenv.Trino(t, all)[0]; got != "1" {
		t.Errorf("the view has %s", got)
	}
}

func TestAFilterOnADuckDBViewFindsNaN(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	duckDB(t, filepath.Join(folder, "s.duckdb"), "CREATE TABLE t AS SELECT unnest([1, 'nan'::DOUBLE]) AS x")
	typejig(t, folder, "export", "--source", "s.duckdb")
	view := typejig(t, folder, "plan-load", "--source", "s.duckdb", "--target", "duckdb", "--view")
	if got := duckDB(t, "", view+"FROM t WHERE x > 5"); got != "nan" {
		t.Errorf("got %q", got)
	}
}

func TestDistributedEnginesLoadFromABucket(t *testing.T) {
	bucket, folder := useBucket(t), t.TempDir()
	duckDB(t, filepath.Join(folder, "s.duckdb"), "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t FROM range(6)")
	prefix, parameters, _ := strings.Cut(bucket, "?")
	_, endpoint, _ := strings.Cut(parameters, "endpoint=")
	schema := trinoSchema(t)
	writeProject(t, folder, fmt.Sprintf(`out: %q
targets:
  trino: {schema: %s}
  clickhouse: {location: %q, table_options: {named_collection: lake}}
exports: [{source: s.duckdb, mode: chunked, chunk_rows: 2, part_size: 1B}]`,
		bucket, schema, endpoint+"/"+strings.TrimPrefix(prefix, "s3://")))
	typejig(t, folder, "export")
	stored := func(target string) string { return readObject(t, bucket, "t/load."+target+".sql") }

	keys := fmt.Sprintf("CREATE NAMED COLLECTION lake AS access_key_id = '%s', secret_access_key = '%s';\n",
		os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"))
	planned := typejig(t, folder, "plan-load", "--target", "clickhouse", "--if-exists", "append")
	if got := testenv.ClickHouse(t, keys+stored("clickhouse")+planned+"SELECT sum(id) FROM t")[0]; got != "30" {
		t.Errorf("ClickHouse has %s", got)
	}
	planned = typejig(t, folder, "plan-load", "--target", "trino", "--if-exists", "append")
	if got := testenv.Trino(t, stored("trino")+planned+"SELECT sum(id) FROM "+schema+".t")[0]; got != "30" {
		t.Errorf("Trino has %s", got)
	}
}

func readObject(t *testing.T, bucket, path string) string {
	root, err := drivers.All().OpenRoot(t.Context(), bucket)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	folder, name, _ := strings.Cut(path, "/")
	file, err := root.Folder(folder).Open(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func remove(t *testing.T, paths ...string) {
	for _, path := range paths {
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAScriptRefusesCSVOfOtherColumns(t *testing.T) {
	engines := map[string]func(testing.TB, ...string) []string{"duckdb": goingOn, "postgres": onPostgres}
	for target, run := range engines {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			folder := readableFolder(t)
			flags := []string{"--source", "t.csv", "--file-format", "csv", "--target", target, "--if-exists", "replace"}
			write(t, filepath.Join(folder, "t.csv"), "a,b\nA,B\n")
			scripts := []string{}
			for _, out := range []string{"same", "swapped", "emptied"} {
				typejig(t, folder, append([]string{"export", "--out", out}, flags...)...)
				scripts = append(scripts, typejig(t, folder, append([]string{"plan-load", "--out", out}, flags...)...))
			}
			write(t, filepath.Join(folder, "swapped/t/data/part-00000.csv"), "b,a\r\nB,A\r\n")
			write(t, filepath.Join(folder, "emptied/t/data/part-00000.csv"), "")
			results := run(t, scripts[0], scripts[1], "ROLLBACK", scripts[2], "ROLLBACK", "SELECT a, b FROM t")
			bothFail := strings.HasPrefix(results[1], "error") && strings.HasPrefix(results[3], "error")
			if !bothFail || results[5] != "A|B" {
				t.Errorf("got %q", results)
			}
		})
	}
}
