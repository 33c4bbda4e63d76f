package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/testenv"
)

// generated compares the part of a page between <!-- NAME --> and <!-- end --> with content.
func generated(t *testing.T, page, name, content string) {
	t.Helper()
	marker := "<!-- " + name + " -->\n"
	before, rest, found := strings.Cut(read(t, page), marker)
	current, after, _ := strings.Cut(rest, "<!-- end -->")
	switch diff := cmp.Diff(current, content); {
	case !found:
		t.Errorf("%s has no %s", page, marker)
	case *update:
		write(t, page, before+marker+content+"<!-- end -->"+after)
	case diff != "":
		t.Errorf("%s is stale; run scripts/test . -update:\n%s", page, diff)
	}
}

func tableRow(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.NewReplacer("|", `\|`, "<", `\<`).Replace(cell)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

func tableHead(cells ...string) string {
	return tableRow(cells...) + strings.Repeat("|---", len(cells)) + "|\n"
}

func TestSourceTablesInTheDocs(t *testing.T) {
	for server, create := range servers {
		t.Run(server, func(t *testing.T) {
			d, err := dialect.Builtin(server)
			if err != nil {
				t.Fatal(err)
			}
			db, folder, natives, columns := create(t), t.TempDir(), d.NativeExamples(), ""
			if server == "postgres" {
				db.Exec(t, postgresTypes)
			}
			for i, native := range natives {
				columns += fmt.Sprintf(", c%d %s", i, native)
			}
			db.Exec(t, "CREATE TABLE t ("+columns[1:]+")")
			typejig(t, folder, "export", "--source", db.URL)
			var types export.TypeManifest
			if err := json.Unmarshal([]byte(read(t, folder, "out/t/type_manifest.json")), &types); err != nil {
				t.Fatal(err)
			}
			stored := strings.Split(testenv.Python(t, `import sys, pyarrow.parquet as pq
for c in pq.ParquetFile(sys.argv[1]).schema:
    print("LIST of " * c.max_repetition_level + c.physical_type + ("" if c.logical_type.type == "NONE" else ", " + c.logical_type.type))`,
				filepath.Join(folder, "out/t/data/part-00000.parquet")), "\n")
			table := tableHead("Native type", "Canonical type", "Parquet type", "Fidelity")
			for i, c := range types.Columns {
				table += tableRow(natives[i], c.Type.String(), stored[i], string(c.Fidelity))
			}
			generated(t, "docs/databases.md", server, table)
		})
	}
}

func TestTargetTablesInTheDocs(t *testing.T) {
	library, _ := dialect.NewLibrary()
	overview, tables := tableHead("Target", "Its SQL was", "`table_options`"), ""
	for _, name := range library.Names() {
		d, err := library.Get(name)
		if err != nil {
			t.Fatal(err)
		}
		overview += tableRow(fmt.Sprintf("[%s](target-types.md#%[1]s): %s", name, d.Description), d.Proof, strings.Join(slices.Sorted(maps.Keys(d.TableOptions())), ", "))
		tables += "\n### " + name + "\n\n" + tableHead("Type", "Target type", "Autoloads as", "Status", "Note")
		for _, spelling := range strings.Split("bool;int8;int16;int32;int64;uint64;float32;float64;decimal(18,2);decimal(35,2);decimal(70,2);string;string(20);"+
			"binary;date;time;timestamp;timestamptz;interval;json;uuid;enum;list<int32>;struct<a: int32>", ";") {
			typ, _ := schema.ParseType(spelling)
			plan, err := d.Plan(dialect.Table{Name: "t", Layout: schema.Layout{Columns: []schema.Mapping{schema.Unchanged(schema.Column{Name: "c", Type: typ})}}})
			if err != nil {
				t.Fatal(err)
			}
			spec := plan.Columns[0]
			if (spec.Status == dialect.Fail || len(plan.Cautions) > 0) && !strings.Contains(spec.Note, ": ") {
				t.Errorf("%s, %s: the note %q names no fix", name, spelling, spec.Note)
			}
			if spec.AutoloadType == spec.TargetType {
				spec.AutoloadType = ""
			}
			if spec.CastSQL != "" {
				spec.Status += ", cast"
			}
			tables += tableRow(spelling, spec.TargetType, spec.AutoloadType, string(spec.Status), spec.Note)
		}
		if uncovered := d.Uncovered(); len(uncovered) > 0 {
			t.Errorf("%s does not cover %v", name, uncovered)
		}
	}
	generated(t, "docs/targets.md", "targets", overview)
	generated(t, "docs/target-types.md", "types", tables)
}
