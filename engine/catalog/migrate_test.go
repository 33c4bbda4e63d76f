package catalog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/schema"
)

// terseTemplate says what each statement is given, so that these tests do not depend on any target's SQL.
const terseTemplate = `
types:
  - {when: type == "uuid", status: fail, note: no UUIDs}
  - {target_type: "{{ .Type }}{{ with .Length }}({{ . }}){{ end }}{{ with .Precision }}({{ . }}){{ end }}"}
statements:
  rename_table: "table {{ .OldTable }} to {{ .Table }}"
  add_column: "add {{ .New.Name }}{{ if not .New.Nullable }} required{{ end }}"
  drop_column: "drop {{ .Old.Name }}"
  rename_column: "rename {{ .Old.Name }} to {{ .New.Name }}"
  alter_type: |
    {{ if eq .New.Type "int8" }}{{ fail "too small" }}{{ end -}}
    {{ if .Widening }}widen{{ else }}retype{{ end }} {{ .New.Name }}
  alter_nullable: "restate {{ .New.Name }}"
  alter_comment: "restate {{ .New.Name }}"
`

func terseDialect(t *testing.T) *dialect.Dialect {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "terse.yaml"), []byte(terseTemplate), 0o666); err != nil {
		t.Fatal(err)
	}
	library, err := dialect.NewLibrary(folder)
	if err != nil {
		t.Fatal(err)
	}
	d, err := library.Get("terse")
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func targetTable(e *Entry) dialect.Table { return dialect.Table{Name: e.TargetTable, Layout: e.Layout} }

// matches takes a statement, "!" and a destructive statement, or "#" and a part of a note.
func matches(step Step, want string) bool {
	if part, isNote := strings.CutPrefix(want, "#"); isNote {
		return step.SQL == "" && strings.Contains(step.Note, part)
	}
	sql, destructive := strings.CutPrefix(want, "!")
	return step == Step{SQL: sql, Destructive: destructive}
}

// wantSteps takes what matches does, with semicolons between.
func wantSteps(t *testing.T, steps []Step, err error, all string) {
	t.Helper()
	want := strings.FieldsFunc(all, func(r rune) bool { return r == ';' })
	if err != nil || len(steps) != len(want) {
		t.Fatalf("got %+v, %v; want %s", steps, err, all)
	}
	for i, step := range steps {
		if !matches(step, strings.TrimSpace(want[i])) {
			t.Errorf("step %d is %+v, want %s", i, step, want[i])
		}
	}
}

func TestMigrate(t *testing.T) {
	d := terseDialect(t)
	ab := func(edits ...edit) *Entry { return entryOf(pgTable("a int32", "b string(9)"), edits...) }
	nested := func(spelling string, edits ...edit) *Entry { return entryOf(pgTable("a "+spelling), edits...) }
	renameField := on("a", func(m *schema.Mapping) { m.Members[0].Name = "y" })
	const reload = "#may not give the values"
	for _, c := range []struct {
		name     string
		old, now *Entry
		want     string
	}{
		{"nothing", ab(), ab(), ""},
		{"table's name", ab(), ab(intoTable("sales")), `table "orders" to "sales"`},
		{"new column", ab(without("b")), ab(), "add b"},
		{"new required column", ab(without("b")), ab(required("b")), "add b; #fill it"},
		{"drop", ab(), ab(without("b")), "!drop b"},
		{"rename", ab(), ab(renamed("a", "x")), "rename a to x"},
		{"name is freed first", ab(), ab(renamed("a", "B"), renamed("b", "c")), "rename b to c; rename a to B"},
		{
			"names swap",
			ab(), ab(renamed("a", "b"), renamed("b", "a")),
			"rename a to typejig_spare; rename b to a; rename typejig_spare to b",
		},
		{"rename needs a drop", ab(), ab(without("b"), renamed("a", "b")), "!drop b; !rename a to b"},
		{"new column needs a drop", ab(without("a")), ab(without("b"), renamed("a", "b")), "!drop b; !add b"},
		{"wider", ab(), ab(retyped("a", "int64")), "widen a"},
		{"narrower", ab(), ab(retyped("b", "string(2)")), "!retype b"},
		{"not in place", ab(), ab(retyped("a", "int8")), `#terse cannot change the type of "a" in place: too small`},
		{"NULL allowed", ab(required("a")), ab(), "restate a"},
		{"NOT NULL", ab(), ab(required("a")), "!restate a"},
		{"comment", ab(), ab(commented("a", "x")), "restate a"},
		{"one statement for two changes", ab(), ab(required("a"), commented("a", "x")), "!restate a"},
		{"comment beside a narrowing", ab(), ab(retyped("a", "int16"), commented("a", "x")), "!retype a; !restate a"},
		{"key", ab(), ab(keyed("a")), "#the primary key has changed"},
		{"other settings", ab(), ab(converted("b", schema.Conversion{Trim: true})), "#load the table again"},
		{"plain text to a number", ab(), ab(retyped("b", "int64")), "!retype b"},
		{"cast by a locale", ab(), ab(retyped("b", "int64"), converted("b", schema.Conversion{Locale: "de"})), reload},
		{"cast to bool", ab(), ab(retyped("a", "bool")), reload},
		{"cast by a zone", ab(retyped("a", "timestamp")), ab(retyped("a", "timestamptz")), reload},
		{"cast of an element by a zone", nested("list<timestamp>"), nested("list<timestamptz>"), reload},
		{"field renamed", nested("struct<x: bool>"), nested("struct<x: bool>", renameField), reload},
	} {
		t.Run(c.name, func(t *testing.T) {
			steps, err := Migrate(d, targetTable(c.old), targetTable(c.now))
			wantSteps(t, steps, err, c.want)
		})
	}
}

func TestMigrateCarefully(t *testing.T) {
	d := terseDialect(t)
	ab := func(edits ...edit) *Entry { return entryOf(pgTable("a int32", "b string(9)"), edits...) }
	for _, c := range []struct {
		name     string
		old, now *Entry
		want     string
	}{
		{"nothing", ab(), ab(), ""},
		{"wider", ab(), ab(retyped("a", "int64")), "widen a"},
		{"narrower", ab(), ab(retyped("a", "int16")), "!retype a"},
		{"narrower, with NULL", ab(required("a")), ab(retyped("a", "int16")), "restate a; !retype a"},
		{"neither", ab(), ab(retyped("a", "decimal(5,2)")), "widen a; !retype a"},
		{
			"fewer decimals",
			ab(retyped("a", "decimal(10,4)")), ab(retyped("a", "decimal(8,2)")),
			"rename a to a_old; add a; #move to; !drop a_old",
		},
		{"drop of a required column", ab(required("b")), ab(without("b")), "restate b; !drop b"},
		{"drop of a key", ab(required("b"), keyed("b")), ab(without("b")), "!drop b; #the primary key has changed"},
		{
			"a dropped column's name is taken",
			ab(), ab(without("b"), renamed("a", "b")),
			"rename b to b_old; rename a to b; !drop b_old",
		},
		{
			"another sort, and the spare name is taken",
			ab(renamed("a", "b_old")), ab(renamed("a", "b_old"), retyped("b", "date")),
			`rename b to b_old2; add b; #move to "b_old2"; !drop b_old2`,
		},
		{
			"redaction",
			ab(), ab(retyped("b", "string(64)"), converted("b", schema.Conversion{Redact: "hash"})),
			"widen b; #are not redacted",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			steps, err := MigrateCarefully(d, targetTable(c.old), targetTable(c.now))
			if strings.Contains(c.want, "!") {
				c.want += "; #more than the catalog"
			}
			wantSteps(t, steps, err, c.want)
		})
	}
}

func TestALiveTablesColumnsAreToldByThePublishedNames(t *testing.T) {
	d := terseDialect(t)
	ab := func(edits ...edit) *Entry { return entryOf(pgTable("a int32", "b int32"), edits...) }
	for _, c := range []struct {
		name, live     string
		published, now *Entry
		want           string
	}{
		{"rename", "a b", ab(), ab(renamed("a", "x")), "rename a to x"},
		{"rename that is done", "x b", ab(), ab(renamed("a", "x")), ""},
		{"rename in an older table", "a", ab(), ab(renamed("a", "x")), "rename a to x; add b"},
		{"another case", "A B", ab(), ab(), ""},
		{"name of a dropped column", "a b", ab(), ab(without("b"), renamed("a", "b")), "!drop b; !rename a to b"},
		{"name is reused", "a", ab(without("b")), ab(renamed("a", "x"), renamed("b", "a")), "rename a to x; add a"},
		{"the same, done", "x a", ab(without("b")), ab(renamed("a", "x"), renamed("b", "a")), ""},
		{"swap", "a b", ab(), ab(renamed("a", "b"), renamed("b", "a")), "#whether"},
	} {
		t.Run(c.name, func(t *testing.T) {
			live := Live{Name: "orders", SQLTypes: map[string]string{}, Published: new(targetTable(c.published))}
			for name := range strings.FieldsSeq(c.live) {
				live.SQLTypes[name] = "int32"
			}
			found, err := live.Compare(d, targetTable(c.now))
			if err != nil {
				t.Fatal(err)
			}
			steps, _, err := found.Migrate()
			wantSteps(t, steps, err, c.want)
		})
	}
}

func TestMigrateFails(t *testing.T) {
	d := terseDialect(t)
	good := targetTable(entryOf(pgTable("a int32")))
	badOption := good
	badOption.Options = map[string]string{"engine": "x"}
	for _, c := range []struct {
		name     string
		old, now dialect.Table
		want     string
	}{
		{"unknown option then", badOption, good, `no table option "engine"`},
		{"unknown option now", good, badOption, `no table option "engine"`},
		{"type beyond the target", good, targetTable(entryOf(pgTable("a int32", "b uuid"))), "no UUIDs"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := Migrate(d, c.old, c.now); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}
