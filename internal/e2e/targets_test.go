package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/testenv"
)

func golden(t *testing.T, name, content string) {
	t.Helper()
	path := filepath.Join("testdata/targets", name)
	if *update {
		write(t, path, content)
	} else if diff := cmp.Diff(read(t, path), content); diff != "" {
		t.Errorf("%s (-want +got):\n%s", path, diff)
	}
}

// unfit turns the columns that a target cannot take into ones that it can.
var unfit = map[string]string{
	"duckdb": "wide=string", "bigquery": "wide=string", "snowflake": "wide=string", "spark": "wide=string", "sqlserver": "wide=string",
	"mysql": "odd=string", "mariadb": "odd=string", "trino": "wide=string u64=decimal(20,0)",
	"redshift":   "wide=string u64=decimal(20,0) clock=string uid=string uids=json nested=json ints=json",
	"databricks": "wide=string clock=string uid=string uids=json nested=json",
}

// fixture is the table with every type, exported for one target.
type fixture struct {
	t              *testing.T
	target, folder string
	types          export.TypeManifest
}

func newFixture(t *testing.T, target string) *fixture {
	t.Parallel()
	db, f := testenv.Postgres(t), &fixture{t: t, target: target, folder: t.TempDir()}
	db.Exec(t, read(t, "testdata/targets/every.sql"))
	write(t, filepath.Join(f.folder, "typejig.yaml"), strings.Replace(read(t, "testdata/targets/typejig.yaml"), "${URL}", db.URL, 1))
	f.run("export", "--if-exists", "replace")
	if err := json.Unmarshal([]byte(read(t, f.folder, "out/every/type_manifest.json")), &f.types); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f *fixture) run(args ...string) string {
	for _, column := range strings.Fields(unfit[f.target]) {
		args = append(args, "--column", column)
	}
	return typejig(f.t, f.folder, append(args, "--target", f.target)...)
}

func (f *fixture) script() string { return read(f.t, f.folder, "out/every/load."+f.target+".sql") }

func (f *fixture) view() string { return f.run("plan-load", "--view", "--schema", "viewed") }

func (f *fixture) part() string { return filepath.Join(f.folder, "out/every/data/part-00000.parquet") }

// eachColumn fills a query's %[1]s with each quoted name, and %[2]s with it as a literal.
func (f *fixture) eachColumn(quote, query string) (script string) {
	for _, c := range f.types.Columns {
		script += fmt.Sprintf(query+";\n", quote+c.Name+quote, "'"+strings.ReplaceAll(c.Name, "'", "_")+"'")
	}
	return script
}

// compareAutoload takes a line for each column: its name and its type as the engine infers it.
func (f *fixture) compareAutoload(described, separator string) {
	plain := strings.NewReplacer(" ", "", "`", "", `"`, "", `\n`, "", `\'`, "'", "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ")
	lines := strings.Split(described, "\n")
	if len(lines) != len(f.types.Columns) || strings.Contains(described, "error: ") {
		f.t.Fatal(described)
	}
	for i, c := range f.types.Columns {
		claimed, inferred := c.Targets[f.target].AutoloadType, strings.Split(lines[i], separator)[1]
		if !strings.EqualFold(plain.Replace(claimed), plain.Replace(inferred)) && (inferred != "none" || !strings.Contains(claimed, "none")) {
			f.t.Errorf("%s autoloads as %s, but the template says %s", c.Name, inferred, claimed)
		}
	}
}

// compareValues takes what loading, reading the table, making the view and reading that gave.
func (f *fixture) compareValues(results ...string) {
	if results[0]+results[2] != "" {
		f.t.Fatal(results[0], results[2])
	}
	golden(f.t, f.target+".values", results[1]+"\n")
	if diff := cmp.Diff(results[1], results[3]); diff != "" {
		f.t.Errorf("-table +view:\n%s", diff)
	}
}

func TestDuckDBTarget(t *testing.T) {
	f := newFixture(t, "duckdb")
	f.compareAutoload(testenv.DuckDB(t, "", "FROM (DESCRIBE '"+f.part()+"')"), "|")
	values := f.eachColumn(`"`, "SELECT %[2]s, any_value(typeof(%[1]s)), list(%[1]s::text ORDER BY id) FROM every")
	f.compareValues("", testenv.DuckDB(t, "", f.script()+f.script()+values), "", testenv.DuckDB(t, "", f.view()+"USE viewed;"+values))
}

func TestClickHouseTarget(t *testing.T) {
	f := newFixture(t, "clickhouse")
	values := f.eachColumn("`", "SELECT %[2]s, any(toTypeName(c)), groupArray(tuple(c)) FROM (SELECT %[1]s AS c FROM every ORDER BY id) FORMAT TSVRaw")
	values = strings.ReplaceAll(values, "`bytes` AS", "hex(bytes) AS")
	results := testenv.ClickHouse(t, f.script()+f.script(), "USE shop;"+values, f.view(), "USE viewed;"+values, "DESCRIBE file('"+f.part()+"')")
	f.compareValues(results...)
	f.compareAutoload(results[4], "\t")
}

func TestSparkTarget(t *testing.T) {
	f := newFixture(t, "spark")
	var values []string
	scripts := make([]string, 4)
	for i, c := range f.types.Columns {
		values = append(values, fmt.Sprintf("array(%q, typeof(`%[1]s`), to_json(array(`%[1]s`), map('timeZone', 'UTC', 'timestampFormat', '%[2]sX', 'timestampNTZFormat', '%[2]s')))",
			c.Name, "yyyy-MM-dd HH:mm:ss.SSSSSS"))
		scripts = append(scripts, fmt.Sprintf("DESCRIBE SELECT * FROM parquet.`%s/%d.parquet`", f.folder, i))
	}
	// Spark refuses a whole file for one column, so each gets a file of its own.
	testenv.Python(t, `import sys, pyarrow.parquet as pq
table = pq.read_table(sys.argv[1])
for i in range(table.num_columns): pq.write_table(table.select([i]), f"{sys.argv[2]}/{i}.parquet", store_decimal_as_integer=True)`, f.part(), f.folder)
	query := "SELECT v[0], max(v[1]), array_join(array_sort(collect_list(id || v[2])), ' ') FROM (SELECT id, posexplode(array(" +
		strings.Join(values, ", ") + ")) AS (place, v) FROM %s.every) GROUP BY place, v[0] ORDER BY place"
	copy(scripts, []string{f.script() + f.script(), fmt.Sprintf(query, "shop"), f.view(), fmt.Sprintf(query, "viewed")})
	results := testenv.Spark(t, scripts...)
	f.compareValues(results...)
	for i, result := range results {
		if strings.Contains(result, "PARQUET_TYPE_ILLEGAL") || strings.Contains(result, "UNSUPPORTED_TIME_TYPE") {
			results[i] = "refused\tnone"
		}
	}
	f.compareAutoload(strings.Join(results[4:], "\n"), "\t")
}

func TestServerTargets(t *testing.T) {
	for server, q := range map[string]struct{ quote, query string }{
		"postgres": {`"`, "SELECT %[2]s, min(pg_typeof(%[1]s)::text), json_agg(%[1]s::text ORDER BY id) FROM shop.every"},
		"mysql":    {"`", "SELECT %[2]s, GROUP_CONCAT(QUOTE(%[1]s) ORDER BY id) FROM every"},
		"mariadb":  {"`", "SELECT %[2]s, GROUP_CONCAT(QUOTE(%[1]s) ORDER BY id) FROM every"},
	} {
		t.Run(server, func(t *testing.T) {
			f, db := newFixture(t, server), servers[server](t)
			typejig(t, f.folder, "load", "--to", db.URL)
			typejig(t, f.folder, "load", "--to", db.URL, "--if-exists", "replace")
			db.Exec(t, f.script())
			values := ""
			for query := range strings.Lines(f.eachColumn(q.quote, q.query)) {
				values += db.Text(t, strings.NewReplacer("(`bytes`)", "(HEX(bytes))", "(`f32`)", "(CAST(f32 AS DOUBLE))").Replace(query)) + "\n"
			}
			if server != "postgres" {
				values += db.Text(t, "SELECT column_type, column_key, column_comment FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'every' ORDER BY ordinal_position")
			}
			golden(t, server+".values", values)
		})
	}
}

func TestBigQueryTarget(t *testing.T) {
	f := newFixture(t, "bigquery")
	var staged []string
	for _, c := range f.types.Columns {
		staged = append(staged, "`"+c.Name+"` "+c.Targets[f.target].AutoloadType)
	}
	// The analyzer loads no Parquet, so the tables of the files are declared with their autoload types.
	files := fmt.Sprintf("CREATE TABLE shop.every_typejig (%s);\nCREATE TABLE viewed.every_files (%[1]s);\n", strings.Join(staged, ", "))
	const uuid = "FROM_HEX('0b6f3c1e8a544c0e9d3b5f1a7e2c9b10')"
	scripts := []string{files + f.script(), f.view()}
	for _, c := range f.types.Columns {
		if value, ok := map[string]string{
			"wall": "TIMESTAMP '1969-12-31 23:59:59.999999Z'", "doc": `b'{"n": 9007199254740993, "\xc3\xa9": null}'`, "uid": uuid, "uids": "[" + uuid + "]",
			"nested": "STRUCT(" + uuid + " AS a, TIMESTAMP '2024-03-10 02:30:00Z' AS `at`, [STRUCT(NUMERIC '1.5' AS k)] AS tags)",
		}[c.Name]; ok != (c.Targets[f.target].CastSQL != "") {
			t.Errorf("the cast of %s has no value to be tried on", c.Name)
		} else if ok {
			scripts = append(scripts, fmt.Sprintf("WITH t AS (SELECT %s AS %s UNION ALL SELECT NULL) SELECT STRING_AGG(FORMAT('%%T', %s), ' ' ORDER BY %[2]s IS NULL) FROM t",
				value, c.Name, c.Targets[f.target].CastSQL))
		}
	}
	results := testenv.GoogleSQL(t, scripts...)
	if all := strings.Join(results, "\n"); strings.Contains(all, "error: ") {
		t.Fatal(all)
	}
	golden(t, "bigquery.values", strings.Join(results[2:], "\n")+"\n")
	golden(t, "bigquery.json", f.run("ddl", "--format", "json"))
}

func TestGoldenSQL(t *testing.T) {
	templates, _ := os.ReadDir("templates")
	for _, file := range templates {
		if target, isTemplate := strings.CutSuffix(file.Name(), ".yaml"); isTemplate {
			t.Run(target, func(t *testing.T) {
				f := newFixture(t, target)
				sql := f.script()
				if servers[target] == nil {
					sql += "\n" + f.view()
				}
				golden(t, target+".sql", strings.ReplaceAll(sql, f.folder, ""))
				if language, ok := map[string]string{"snowflake": target, "redshift": target, "databricks": target, "trino": target, "sqlserver": "tsql"}[target]; ok {
					parse(t, language, sql+f.run("ddl"))
				}
			})
		}
	}
}

// parse fails unless sqlglot understands each statement, other than the few sorts that it has no grammar for.
func parse(t *testing.T, language, sql string) {
	if faults := testenv.Python(t, read(t, "testdata/targets/parse.py"), language, sql); faults != "" {
		t.Error(faults)
	}
}
