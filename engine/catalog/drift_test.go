package catalog

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typejig/typejig/engine/schema"
)

func csvTable(columns ...string) schema.Table { return tableOf(schema.CSVSource, columns...) }

func jsonTable(columns ...string) schema.Table { return tableOf(schema.JSONSource, columns...) }

// withFirst changes a table's first column.
func withFirst(table schema.Table, change func(*schema.Column)) schema.Table {
	change(&table.Columns[0])
	return table
}

func withKeys(c *schema.Column) { c.Keys = []schema.Key{{Path: ".x", Name: "x", Kind: schema.Bool}} }

func TestApplyReportsDrift(t *testing.T) {
	two := entryOf(pgTable("a int32", "b string"))
	semicolons := func(table schema.Table) schema.Table {
		table.Delimiter = ";"
		return table
	}
	native := func(name string) func(*schema.Column) { return func(c *schema.Column) { c.Native = name } }
	notNull := func(c *schema.Column) { c.Nullable = false }
	const refused, warned = "error source_changed", "warning source_changed"
	for _, c := range []struct {
		name      string
		published *Entry
		today     schema.Table
		want      string
	}{
		{"nothing", two, pgTable("a int32", "b string"), ""},
		{"another order", two, pgTable("b string", "a int32"), ""},
		{"new column", two, pgTable("a int32", "b string", "c date"), "warning new_column c"},
		{"column gone", two, pgTable("a int32"), refused + " b"},
		{"column retyped", two, pgTable("a int64", "b string"), refused + " a"},
		{"native type changed", two, withFirst(pgTable("a int32", "b string"), native("year")), refused + " a"},
		{"another kind of source", two, csvTable("a int32", "b string"), refused},
		{"key gone", entryOf(pgTable("a int32"), keyed("a")), pgTable("a int32"), refused},
		{"now nullable", entryOf(withFirst(pgTable("a int32"), notNull)), pgTable("a int32"), warned + " a"},
		{"dropped column gone", entryOf(two.Layout.Source, without("b")), pgTable("a int32"), warned + " b"},
		{"dropped column retyped", entryOf(two.Layout.Source, without("b")), pgTable("a int32", "b date"), ""},
		{"CSV header in another case", entryOf(csvTable("a int64")), csvTable("A int64"), ""},
		{"CSV is read by its published type", entryOf(csvTable("a int64")), csvTable("a string"), ""},
		{"delimiter among fractions", entryOf(csvTable("a float64")), semicolons(csvTable("a float64")), warned},
		{"delimiter among whole numbers", entryOf(csvTable("a int64")), semicolons(csvTable("a int64")), ""},
		{"string now a list", entryOf(jsonTable("a string")), jsonTable("a list<bool>"), refused + " a"},
		{"string now mixed", entryOf(jsonTable("a string")), withFirst(jsonTable("a json"), withKeys), refused + " a"},
		{
			"object published as text",
			entryOf(withFirst(jsonTable("a string"), native("object"))), jsonTable("a struct<x: bool>"),
			"",
		},
		{
			"field now a list",
			entryOf(jsonTable("a struct<x: string>")), jsonTable("a struct<x: list<bool>>"),
			refused + " a.x",
		},
		{
			"new field",
			entryOf(jsonTable("a list<struct<x: bool>>")), jsonTable("a list<struct<x: bool, y: date>>"),
			"warning new_column a[].y",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			layout, findings := c.published.Apply(c.today)
			var got []string
			for _, f := range findings {
				got = append(got, strings.TrimSpace(fmt.Sprint(f.Severity, " ", f.Code, " ", f.Column)))
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("got %v, want %q", findings, c.want)
			}
			if layout.Fingerprint() != c.published.Layout.Fingerprint() {
				t.Errorf("the layout is not the published one: %v", layout.Columns)
			}
		})
	}
}

func TestApplyReadsPastNewFieldsAndLeavesTheEntryAlone(t *testing.T) {
	const was, now = "struct<in: list<struct<x: bool>>>", "struct<in: list<struct<x: bool, y: date>>, z: uuid>"
	published := entryOf(jsonTable("a " + was))
	layout, _ := published.Apply(jsonTable("a " + now))
	if m := layout.Columns[0]; m.Source.Type.String() != now || m.Type.String() != was {
		t.Errorf("%s is read as %s", m.Source.Type, m.Type)
	}
	if diff := cmp.Diff(entryOf(jsonTable("a "+was)), published); diff != "" {
		t.Error(diff)
	}
}

func TestWhatTheCatalogDoesNotKeepComesFromToday(t *testing.T) {
	today := withFirst(pgTable("a json"), withKeys)
	today.Schema, today.Name, today.EstimatedRows, today.UniqueKeys = "eu", "orders_eu", 7, [][]string{{"a"}}
	today.Columns[0].ReadAs = map[schema.Form]string{schema.JSONForm: "to_json($column)"}
	published := entryOf(pgTable("a json"))

	t.Run("Apply", func(t *testing.T) {
		layout, _ := published.Apply(today)
		want := today
		want.Columns = published.Layout.Source.Columns
		diff := cmp.Diff(want, layout.Source) + cmp.Diff(today.Columns[0].ReadAs, layout.Columns[0].Source.ReadAs)
		if diff != "" {
			t.Error(diff)
		}
	})
	t.Run("SourceLike", func(t *testing.T) {
		want := published.Layout.Source
		want.Columns, want.NullValues = today.Columns, []string{"-"}
		if diff := cmp.Diff(want, published.SourceLike(today, []string{"-"})); diff != "" {
			t.Error(diff)
		}
	})
	if diff := cmp.Diff(entryOf(pgTable("a json")), published); diff != "" {
		t.Error("the entry has changed:", diff)
	}
}

func TestKeepPublishedTypes(t *testing.T) {
	empty := func(c *schema.Column) { c.Native = "empty" }
	isEmpty := func(c schema.Column) bool { return c.Native == "empty" }
	ambiguous := func(c *schema.Column) { c.Advice = &schema.Finding{Code: "ambiguous_date"} }
	dayFirst := func(c *schema.Column) { c.Spelling.Mask = "dd/MM/yyyy" }
	for _, c := range []struct {
		name     string
		was, now schema.Table
		want     string
	}{
		{"a day without cents", csvTable("a decimal(18,2)"), csvTable("a int64"), "decimal(18,2)"},
		{"a day with fewer decimals", csvTable("a decimal(38,4)"), csvTable("a decimal(18,2)"), "decimal(38,4)"},
		{"a day without values", csvTable("a date"), withFirst(csvTable("a string"), empty), "date"},
		{"a day of ambiguous dates", csvTable("a date"), withFirst(csvTable("a string"), ambiguous), "date"},
		{"codes that look like numbers", csvTable("a string"), csvTable("a int64"), "string"},
		{"JSON of one sort", jsonTable("a json"), jsonTable("a struct<x: bool>"), "json"},
		{"the first values", withFirst(csvTable("a string"), empty), csvTable("a date"), "date"},
		{"the first fraction", csvTable("a int64"), csvTable("a decimal(18,2)"), "decimal(18,2)"},
		{"the first object", jsonTable("a string"), jsonTable("a struct<x: bool>"), "struct<x: bool>"},
		{"a new column", csvTable("b string"), csvTable("a int64"), "int64"},
		{"a declared type", pgTable("a int64"), pgTable("a int32"), "int32"},
		{"another format", csvTable("a string"), jsonTable("a int64"), "int64"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := entryOf(c.was).KeepPublishedTypes(c.now, isEmpty).Columns[0].Type.String(); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			if got := entryOf(c.was).Steady(c.now, isEmpty).Columns[0].Type.String(); got != c.want {
				t.Errorf("by its former name: got %s, want %s", got, c.want)
			}
		})
	}
	t.Run("another mask", func(t *testing.T) {
		got := entryOf(csvTable("a date")).KeepPublishedTypes(withFirst(csvTable("a date"), dayFirst), isEmpty)
		if mask := got.Columns[0].Spelling.Mask; mask != "dd/MM/yyyy" {
			t.Errorf("today's dates are read by the mask %q", mask)
		}
	})
}
