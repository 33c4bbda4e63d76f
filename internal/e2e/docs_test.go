package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/testenv"
)

// generated compares the part of a page between <!-- NAME --> and <!-- end --> with content.
func generated(t *testing.T, page, name, content string) {
	t.Helper()
	marker := "<!-- " + name + " -->\n"
	before, rest, found := strings.Cut(read(t, root, page), marker)
	current, after, _ := strings.Cut(rest, "<!-- end -->")
	switch diff := cmp.Diff(current, content); {
	case !found:
		t.Errorf("%s has no %s", page, marker)
	case *update:
		write(t, filepath.Join(root, page), before+marker+content+"<!-- end -->"+after)
	case diff != "":
		t.Errorf("%s is stale; %s:\n%s", page, howToUpdate, diff)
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

const printParquetTypes = `import sys, pyarrow.parquet as pq
for c in pq.ParquetFile(sys.argv[1]).schema:
    logical = "" if c.logical_type.type == "NONE" else ", " + c.logical_type.type
    print("LIST of " * c.max_repetition_level + c.physical_type + logical)`

func TestSourceTablesInTheDocs(t *testing.T) {
	for server, create := range servers {
		t.Run(server, func(t *testing.T) {
			d, err := dialect.Builtin(server)
			if err != nil {
				t.Fatal(err)
			}
			db, folder := create(t), t.TempDir()
			if server == "postgres" {
				db.Exec(t, postgresTypes)
			}
			natives := d.NativeExamples()
			var columns []string
			for i, native := range natives {
				columns = append(columns, fmt.Sprintf("c%d %s", i, native))
			}
			db.Exec(t, "CREATE TABLE t ("+strings.Join(columns, ", ")+")")
			typejig(t, folder, "export", "--source", db.URL)

			part := filepath.Join(folder, "out/t/data/part-00000.parquet")
			stored := strings.Split(testenv.Python(t, printParquetTypes, part), "\n")
			table := tableHead("Native type", "Canonical type", "Parquet type", "Fidelity")
			for i, c := range readTypes(t, folder, "t").Columns {
				table += tableRow(natives[i], c.Type.String(), stored[i], string(c.Fidelity))
			}
			generated(t, "docs/databases.md", server, table)
		})
	}
}

// documentedTypes are the rows of each target's table.
var documentedTypes = []string{
	"bool", "int8", "int16", "int32", "int64", "uint64", "float32", "float64",
	"decimal(18,2)", "decimal(35,2)", "decimal(70,2)", "string", "string(20)", "binary",
	"date", "time", "timestamp", "timestamptz", "interval",
	"json", "uuid", "enum", "list<int32>", "struct<a: int32>",
}

func TestTargetTablesInTheDocs(t *testing.T) {
	library, err := dialect.NewLibrary()
	if err != nil {
		t.Fatal(err)
	}
	overview := tableHead("Target", "Its SQL was", "`table_options`")
	tables := ""
	for _, name := range library.Names() {
		d, err := library.Get(name)
		if err != nil {
			t.Fatal(err)
		}
		if uncovered := d.Uncovered(); len(uncovered) > 0 {
			t.Errorf("%s does not cover %v", name, uncovered)
		}
		link := fmt.Sprintf("[%s](target-types.md#%[1]s): %s", name, d.Description)
		options := slices.Sorted(maps.Keys(d.TableOptions()))
		overview += tableRow(link, d.Proof, strings.Join(options, ", "))

		tables += "\n### " + name + "\n\n" + tableHead("Type", "Target type", "Autoloads as", "Status", "Note")
		for _, spelling := range documentedTypes {
			tables += targetTypeRow(t, d, spelling)
		}
	}
	generated(t, "docs/targets.md", "targets", overview)
	generated(t, "docs/target-types.md", "types", tables)
}

// targetTypeRow says what a target makes of a type. Where that is a fault, the note must name a fix.
func targetTypeRow(t *testing.T, d *dialect.Dialect, spelling string) string {
	typ, err := schema.ParseType(spelling)
	if err != nil {
		t.Fatal(err)
	}
	column := schema.Unchanged(schema.Column{Name: "c", Type: typ})
	plan, err := d.Plan(dialect.Table{Name: "t", Layout: schema.Layout{Columns: []schema.Mapping{column}}})
	if err != nil {
		t.Fatal(err)
	}
	spec := plan.Columns[0]
	needsFix := spec.Status == dialect.Fail || len(plan.Cautions) > 0
	if needsFix && !strings.Contains(spec.Note, ": ") {
		t.Errorf("%s, %s: the note %q names no fix", d.Name, spelling, spec.Note)
	}
	if spec.AutoloadType == spec.TargetType {
		spec.AutoloadType = ""
	}
	if spec.CastSQL != "" {
		spec.Status += ", cast"
	}
	return tableRow(spelling, spec.TargetType, spec.AutoloadType, string(spec.Status), spec.Note)
}
