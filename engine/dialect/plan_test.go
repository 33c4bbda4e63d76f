package dialect

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typejig/typejig/engine/schema"
)

// acmeTemplate has one rule of each sort, so that these tests do not depend on any built-in's types.
const acmeTemplate = `
identifiers: {max_length: 8, forbidden_table: "^_"}
limits: {key_bytes: 10}
table_options: {engine: the engine}
native:
  - {when: name == "num" && precision > 0, type: "decimal({{ .Precision }},{{ .Scale }})", examples: ["num(5,2)"]}
  - when: name == "num"
    type: string
    fidelity: logical_string
    warning: it has no size
    fix: size it
    examples: [num]
  - {when: name == "choice", type: enum}
  - {when: name == "shape", type: string, read_as: {binary: wkb($column)}}
types:
  - {when: type == "json", target_type: DOC, autoload_type: BYTES, status: warn, cast_sql: "DOC({{ .Column }})"}
  - {when: type == "uuid", target_type: UUID, cast_sql: "UUID({{ .Column }})"}
  - {when: type == "time", target_type: TIME, status: warn, note: whole seconds}
  - {when: type == "date", status: fail, note: no dates}
  - when: type == "list"
    target_type: "{{ .Elem.TargetType }}[]"
    cast_sql: '{{ if .MembersCast }}MAP({{ .Column }}, x -> {{ .Elem.Cast "x" }}){{ end }}'
  - {when: type == "int32", target_type: '{{ .Wrap "Maybe" "INT" }}'}
  - {when: type != "decimal" || precision <= 38, target_type: TEXT, row_bytes: "{{ .Length }}"}
sql_types:
  - sql_name == "VARCHAR" && type == "string" && (!sql_sized || length > 0 && sql_size >= length)
statements:
  ddl: '{{ .Table }} ({{ .ColumnList }}) key {{ .PrimaryKey }} {{ literal .Comment }}'
  load: '{{ .IfExists }} {{ .Sibling "_tmp" }} from {{ .Glob }}:{{ .SelectList }}'
  alter_type: |
    {{ if not .Widening }}{{ fail "it only widens" }}{{ end -}}
    {{ .OldTable }}: {{ .Old.TargetType }} to {{ .New.TargetType }}
`

func acme(t *testing.T) *Dialect {
	t.Helper()
	d, err := libraryWith(t, acmeTemplate).Get("acme")
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func planOf(t *testing.T, table Table) *Plan {
	t.Helper()
	plan, err := acme(t).Plan(table)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestColumnsOfAPlan(t *testing.T) {
	for _, c := range []struct {
		name, typ, sqlType string
		definition, staged string
		status             Status
		caution            bool
	}{
		{"plain", "string", "", `TEXT, filled from "c"`, "TEXT", OK, false},
		{"nullable wrapper", "int32", "", `Maybe(INT), filled from "c"`, "Maybe(INT)", OK, false},
		{"cast from the autoload type", "json", "", `DOC, filled from DOC("c")`, "BYTES", Warn, false},
		{"cast from a later rule's type", "uuid", "", `UUID, filled from UUID("c")`, "TEXT", OK, false},
		{"warning without a cast", "time", "", `TIME, filled from "c"`, "TIME", Warn, true},
		{"element's cast", "list<json>", "", `DOC[], filled from MAP("c", x -> DOC(x))`, "TEXT", Warn, false},
		{"element's warning", "list<time>", "", `TIME[], filled from "c"`, "TIME[]", Warn, true},
		{"sql_type that holds", "string(5)", "varchar(5)", `varchar(5), filled from "c"`, "varchar(5)", OK, false},
		{"sql_type too short", "string(5)", "VARCHAR(4)", `VARCHAR(4), filled from "c"`, "VARCHAR(4)", Warn, true},
		{"sql_type mends no failure", "date", "DATE", `DATE, filled from "c"`, "DATE", Fail, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			layout := layoutOf(t, "c="+c.typ)
			if c.sqlType != "" {
				layout.Columns[0].SQLType = map[string]string{"acme": c.sqlType, "duckdb": "BLOB"}
			}
			plan := planOf(t, Table{Name: "t", Layout: layout})
			if plan.Definition(0) != `"c" `+c.definition || plan.StagedType(0) != c.staged {
				t.Errorf("got %s, staged as %s", plan.Definition(0), plan.StagedType(0))
			}
			if plan.Status() != c.status || (len(plan.Cautions) > 0) != c.caution {
				t.Errorf("got the status %s, and the cautions %v", plan.Status(), plan.Cautions)
			}
		})
	}
}

func TestStatementsSeeTheTable(t *testing.T) {
	layout := layoutOf(t, "id=string(4)", "doc=json")
	layout.PrimaryKey, layout.Source.Comment = []string{"id"}, "it's"
	plan := planOf(t, Table{
		Name: "orders", Schema: "db.raw", Layout: layout, IdentifierCase: UpperCase, IfExists: Replace,
		Files: Files{Folder: "out/data/"},
	})
	for statement, want := range map[Statement]string{
		DDL: `"db"."raw"."ORDERS" ("ID", "DOC") key ["ID"] 'it''s'`,
		// The helper table's name is cut to the limit, and the files keep their columns' case.
		Load: `replace "db"."raw"."ORDE_TMP" from out/data/*.parquet:` + "\n  \"id\",\n  DOC(\"doc\")",
	} {
		t.Run(string(statement), func(t *testing.T) {
			if got, err := plan.Render(statement); err != nil || got != want+"\n" {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
		})
	}
	got := []string{plan.QualifiedName(), plan.TableName(), plan.ColumnName(1)}
	if want := []string{`"db"."raw"."ORDERS"`, "ORDERS", "DOC"}; !slices.Equal(got, want) {
		t.Errorf("got the names %q, want %q", got, want)
	}
}

func TestWhatATargetCannotTake(t *testing.T) {
	for _, c := range []struct{ name, table, column, want string }{
		{"eight characters fit", "éééééééé", "c=string(10)", ""},
		{"long table name", "ééééééééé", "c=bool", "target_name"},
		{"forbidden table name", "_t", "c=bool", "target_name"},
		{"empty table name", "", "c=bool", "target_name"},
		{"long key", "t", "c=string(11)", "target_limit"},
		{"element's type", "t", "c=list<date>", "target_type"},
		{"no rule", "t", "c=decimal(39,0)", "target_type"},
	} {
		t.Run(c.name, func(t *testing.T) {
			layout := layoutOf(t, c.column)
			layout.PrimaryKey = []string{"c"}
			plan := planOf(t, Table{Name: c.table, Layout: layout})
			var codes []string
			for _, f := range plan.Findings {
				codes = append(codes, f.Code)
			}
			if _, err := plan.Render(DDL); strings.Join(codes, " ") != c.want || (err != nil) != (c.want != "") {
				t.Errorf("got %v and the error %v, want %q", plan.Findings, err, c.want)
			}
		})
	}
}

func TestPlanRefusesUnknownSettings(t *testing.T) {
	for want, table := range map[string]Table{
		"if_exists must be":       {IfExists: "skip"},
		`no table option "engin"`: {Options: map[string]string{"engin": "x"}},
		"keep, lower or upper":    {IdentifierCase: "title"},
	} {
		t.Run(want, func(t *testing.T) {
			if _, err := acme(t).Plan(table); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got the error %v", err)
			}
		})
	}
}

func TestAlter(t *testing.T) {
	old := planOf(t, Table{Name: "was", Layout: layoutOf(t, "a=bool", "c=int32")})
	for _, c := range []struct {
		name, typ  string
		statement  Statement
		widening   bool
		want       string
		notInPlace bool
	}{
		{"in place", "string", "alter_type", true, `"was": Maybe(INT) to TEXT`, false},
		{"the template refuses", "string", "alter_type", false, "it only widens", true},
		{"no statement", "string", "drop_column", true, "has no drop_column", true},
		{"beyond the target", "date", "alter_type", true, "no dates", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			now := planOf(t, Table{Name: "t", Layout: layoutOf(t, "c="+c.typ)})
			sql, err := now.Alter(old, Alteration{Statement: c.statement, Old: 1, New: 0, Widening: c.widening})
			_, notInPlace := errors.AsType[NotInPlace](err)
			if !strings.Contains(fmt.Sprint(sql, err), c.want) || notInPlace != c.notInPlace {
				t.Errorf("got %q and the error %#v, want %q", sql, err, c.want)
			}
		})
	}
}

func TestShortfalls(t *testing.T) {
	plan := planOf(t, Table{Name: "t", Layout: layoutOf(t, "Note=string(5)")})
	for _, c := range []struct {
		name     string
		existing map[string]string
		want     string
	}{
		{"same in another case", map[string]string{"NOTE": "text", "other": "INT"}, ""},
		{"wider", map[string]string{"Note": "VARCHAR( 9 )"}, ""},
		{"narrower", map[string]string{"Note": "VARCHAR(4)"}, "is VARCHAR(4), which may change the export's values"},
		{"missing", nil, `no column "Note": add it as TEXT`},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := plan.Shortfalls(c.existing)
			if err != nil || (len(got) == 0) != (c.want == "") || !strings.Contains(fmt.Sprint(got), c.want) {
				t.Errorf("got %v, %v; want %q", got, err, c.want)
			}
		})
	}
}

func TestCanonical(t *testing.T) {
	text := schema.Type{Kind: schema.String}
	for _, c := range []struct {
		name   string
		native Native
		want   schema.Column
	}{
		{"first match", Native{Name: "num", Full: "num(5,2)", Precision: 5, Scale: 2}, schema.Column{
			Native: "num(5,2)", Type: schema.Type{Kind: schema.Decimal, Precision: 5, Scale: 2}, Fidelity: schema.Exact,
		}},
		{"warning", Native{Name: "num"}, schema.Column{
			Type: text, Fidelity: schema.LogicalString,
			Advice: &schema.Finding{
				Severity: schema.Warning, Code: "native_type", Message: "it has no size", Fix: "size it",
			},
		}},
		{"enum keeps its length", Native{Name: "choice", Length: 7}, schema.Column{
			Type: schema.Type{Kind: schema.Enum, Length: 7}, Fidelity: schema.Compatible,
		}},
		{"read_as", Native{Name: "shape"}, schema.Column{
			Type: text, Fidelity: schema.Exact,
			ReadAs: map[schema.Form]string{schema.JSONForm: "", schema.BinaryForm: "wkb($column)"},
		}},
		{"no rule", Native{Full: "odd"}, schema.Column{Native: "odd", Type: text, Fidelity: schema.Unsupported}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := acme(t).Canonical(c.native)
			if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
				t.Error(err, diff)
			}
		})
	}
	t.Run("invalid type", func(t *testing.T) {
		_, err := acme(t).Canonical(Native{Name: "num", Full: "num(2,5)", Precision: 2, Scale: 5})
		const place = "acme.yaml:6: for num(2,5)"
		if !errors.Is(err, schema.ErrScaleAbovePrecision) || !strings.Contains(err.Error(), place) {
			t.Errorf("got the error %v", err)
		}
	})
}

func TestADialectDescribesItself(t *testing.T) {
	d := acme(t)
	diff := cmp.Diff([]schema.Kind{schema.Decimal}, d.Uncovered()) +
		cmp.Diff([]string{"num(5,2)", "num"}, d.NativeExamples()) +
		cmp.Diff(map[string]string{"engine": "the engine"}, d.TableOptions())
	if diff != "" {
		t.Error(diff)
	}
}
