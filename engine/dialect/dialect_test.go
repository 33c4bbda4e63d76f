package dialect

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/schema"
)

// layoutOf takes columns as "name=type".
func layoutOf(t *testing.T, columns ...string) (layout schema.Layout) {
	for _, column := range columns {
		name, spelling, _ := strings.Cut(column, "=")
		typ, err := schema.ParseType(spelling)
		if err != nil {
			t.Fatal(err)
		}
		layout.Columns = append(layout.Columns, schema.Unchanged(schema.Column{Name: name, Type: typ, Nullable: true}))
	}
	return layout
}

func repeated(count int, spelling string) (columns []string) {
	for i := range count {
		columns = append(columns, fmt.Sprintf("c%d=%s", i, spelling))
	}
	return columns
}

// ddlOf returns the DDL, or why there is none.
func ddlOf(library *Library, target string, layout schema.Layout) string {
	d, err := library.Get(target)
	if err != nil {
		return err.Error()
	}
	plan, err := d.Plan(Table{Name: "t", Layout: layout})
	if err != nil {
		return err.Error()
	}
	sql, err := plan.Render(DDL)
	return fmt.Sprint(sql, plan.Findings, err)
}

func TestNamesAndLimits(t *testing.T) {
	library, _ := NewLibrary()
	long := strings.Repeat("x", 69)
	for _, c := range []struct {
		name, target string
		columns      []string
		want         string
	}{
		{"quote", "postgres", []string{`a"b=bool`}, `"a""b" BOOLEAN`},
		{"backtick", "mysql", []string{"a`b=bool"}, "`a``b`"},
		{"backslash escapes", "ch", []string{"a`b\\=bool"}, "`a\\`b\\\\` Nullable(Bool)"},
		{"bracket", "sqlserver", []string{"a]b=string(2)"}, "[a]]b] NVARCHAR(4) NULL"},
		{"length in bytes", "redshift", []string{"Order=string(2)"}, `"order" VARCHAR(8)`},
		{"forbidden name", "bq", []string{"geo.lat=bool"}, `not allowed, because of ".": set rename`},
		{"forbidden field name", "bq", []string{"a=struct<\"b.c\": bool>"}, `not allowed, because of "."`},
		{
			"wide decimals", "bq", []string{"a=decimal(35,2)", "b=decimal(20,12)", "c=decimal(38,9)"},
			"BIGNUMERIC(35,2),\n  `b` BIGNUMERIC(20,12),\n  `c` NUMERIC(38,9)",
		},
		{"too wide a decimal", "bq", []string{"a=decimal(50,2)"}, "fit-bigquery"},
		{"list of lists", "bq", []string{"a=struct<b: list<list<bool>>>"}, "no array of arrays"},
		{
			"names cut to one", "postgres", []string{long + "a=bool", long + "b=bool"},
			`a" and "` + long + `b" would have one name`,
		},
		{"columns", "postgres", repeated(1700, "bool"), "the limit is 1600"},
		{"row", "mysql", repeated(9, "string(2000)"), "a row may take 72018 bytes"},
		{"page", "mariadb", repeated(40, "string(60)"), "bytes of its page"},
	} {
		t.Run(c.target+" "+c.name, func(t *testing.T) {
			if got := ddlOf(library, c.target, layoutOf(t, c.columns...)); !strings.Contains(got, c.want) {
				t.Errorf("want %s in %.400s", c.want, got)
			}
		})
	}
}

// libraryWith returns a library that has a template as the target acme.
func libraryWith(t *testing.T, template string) *Library {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "acme.yaml"), []byte(template), 0o666); err != nil {
		t.Fatal(err)
	}
	library, err := NewLibrary(folder)
	if err != nil {
		t.Fatal(err)
	}
	return library
}

func TestUsersTemplates(t *testing.T) {
	const rule = "extends: duckdb\ntypes:\n  - target_type: "
	for _, c := range []struct{ name, template, want string }{
		{
			"own rules come first", "extends: pg\ntypes: [{when: length == 1, target_type: CHAR(1)}]",
			`"a" CHAR(1),` + "\n" + `  "b" JSONB`,
		},
		{"no rule", "statements: {ddl: x}", "no rule of the acme template covers string"},
		{"no statement", "types: [{target_type: X}]", `has no "ddl" under statements`},
		{"unknown base", "extends: acme2", "acme.yaml:1: extends: unknown target"},
		{"bad condition", "types:\n  - {when: lngth > 1, target_type: X}", "acme.yaml:2: expression"},
		{"bad statement", "statements:\n  ddl: |\n    a\n    {{ if }}\n", "acme.yaml:4: ddl: missing value for if"},
		{"bad status", "types: [{target_type: X, status: fine}]", "acme.yaml:1: status must be"},
		{"bad holds", "types: [{target_type: X, holds: {not: [zero]}}]", "holds.not takes"},
		{"bad size", "types: [{target_type: X, row_bytes: many}]", `row_bytes gives "many"`},
		{"bad case", "identifiers: {case: title}", "acme.yaml:1: the case of identifiers"},
		{"bad forbidden", `identifiers: {forbidden: "("}`, "acme.yaml:1: error parsing regexp"},
		{"bad fidelity", "native: [{type: bool, fidelity: fine}]", "fidelity must be"},
		{"no target type", "types: [{status: warn}]", "needs a target_type"},
		{"no canonical type", "native: [{fidelity: exact}]", "needs a type"},
		{"unknown field", rule + "'{{ .Lngth }}'", "acme.yaml:3: target_type: at <.Lngth>"},
		{"environment", rule + `'{{ env "HOME" }}'`, `function "env" not defined`},
		{"repeat", rule + `'{{ repeat 9999999999 "x" }}'`, `function "repeat" not defined`},
		{"long loop", rule + `'{{ range 9999999999 }}{{ end }}'`, "loops more than"},
		{"doubling", rule + `'{{ $a := "x" }}{{ range 99 }}{{ $a = print $a $a }}{{ end }}'`, "MiB of text"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := ddlOf(libraryWith(t, c.template), "acme", layoutOf(t, "a=string(1)", "b=json"))
			if !strings.Contains(got, c.want) {
				t.Errorf("want %s in %s", c.want, got)
			}
		})
	}
}
