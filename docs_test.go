package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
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
