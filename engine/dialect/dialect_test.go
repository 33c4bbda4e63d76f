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
		target  string
		columns []string
		want    string
	}{
		{"postgres", []string{`a"b=bool`}, `"a""b" BOOLEAN`},
		{"mysql", []string{"a`b=bool"}, "`a``b`"},
		{"ch", []string{"a`b\\=bool"}, "`a\\`b\\\\` Nullable(Bool)"},
		{"sqlserver", []string{"a]b=string(2)"}, "[a]]b] NVARCHAR(4) NULL"},
		{"redshift", []string{"Order=string(2)"}, `"order" VARCHAR(8)`},
		{"bq", []string{"geo.lat=bool"}, `not allowed, because of ".": set rename`},
		{"bq", []string{"a=struct<\"b.c\": bool>"}, `not allowed, because of "."`},
		{"bq", []string{"a=decimal(35,2)", "b=decimal(20,12)", "c=decimal(38,9)"}, "BIGNUMERIC(35,2),\n  `b` BIGNUMERIC(20,12),\n  `c` NUMERIC(38,9)"},
		{"bq", []string{"a=decimal(50,2)"}, "fit-bigquery"},
		{"bq", []string{"a=struct<b: list<list<bool>>>"}, "no array of arrays"},
		{"postgres", []string{long + "a=bool", long + "b=bool"}, `a" and "` + long + `b" would have one name`},
		{"postgres", repeated(1700, "bool"), "the limit is 1600"},
		{"mysql", repeated(9, "string(2000)"), "a row may take 72018 bytes"},
		{"mariadb", repeated(40, "string(60)"), "bytes of its page"},
	} {
		if got := ddlOf(library, c.target, layoutOf(t, c.columns...)); !strings.Contains(got, c.want) {
			t.Errorf("%s: want %s in %.400s", c.target, c.want, got)
		}
	}
}

func TestUsersTemplates(t *testing.T) {
	const rule = "extends: duckdb\ntypes:\n  - target_type: "
	for template, want := range map[string]string{
		"extends: pg\ntypes: [{when: length == 1, target_type: CHAR(1)}]": `"a" CHAR(1),` + "\n" + `  "b" JSONB`,
		"statements: {ddl: x}": "no rule of the acme template covers string",
		"extends: acme2":       "acme.yaml:1: extends: unknown target",
		"types:\n  - {when: lngth > 1, target_type: X}":                         "acme.yaml:2: expression",
		"statements:\n  ddl: |\n    a\n    {{ if }}\n":                          "acme.yaml:4: ddl: missing value for if",
		rule + "'{{ .Lngth }}'":                                                 "acme.yaml:3: target_type: at <.Lngth>",
		rule + `'{{ env "HOME" }}'`:                                             `function "env" not defined`,
		rule + `'{{ repeat 9999999999 "x" }}'`:                                  `function "repeat" not defined`,
		rule + `'{{ range 9999999999 }}{{ end }}'`:                              "loops more than",
		rule + `'{{ $a := "x" }}{{ range 99 }}{{ $a = print $a $a }}{{ end }}'`: "MiB of text",
	} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "acme.yaml"), []byte(template), 0o666); err != nil {
			t.Fatal(err)
		}
		library, _ := NewLibrary(folder)
		if got := ddlOf(library, "acme", layoutOf(t, "a=string(1)", "b=json")); !strings.Contains(got, want) {
			t.Errorf("%s: want %s in %s", template, want, got)
		}
	}
}
