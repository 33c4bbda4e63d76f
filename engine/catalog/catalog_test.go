package catalog

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/typejig/typejig/engine/schema"
)

// storedFile has every key of version 1. Projects keep such files in git, so no key may change its name or place.
const storedFile = `{
	"version": 1, "name": "export", "namespace": "sales", "target_table": "target", "comment": "a < b & c",
	"primary_key": ["size"],
	"columns": [{
		"name": "size", "source_name": "Size", "type": "enum", "length": 7, "nullable": false, "comment": "ours",
		"fidelity": "lossy", "conversion": {"trim": true, "on_misfit": "nearest"},
		"sql_type": {"duckdb": "TEXT", "mysql": "CHAR(7)"}, "decided_by": {"rename": "snake-case/names"}
	}],
	"source": {
		"from": "shop", "kind": "csv", "schema": "public", "table": "orders", "view": true, "qualified": true,
		"primary_key": ["Size"], "delimiter": ";", "null_values": ["n/a"],
		"columns": [{
			"name": "Size", "native_type": "shirt", "native_base": "label", "type": "enum", "length": 5,
			"nullable": true, "comment": "theirs", "fidelity": "compatible", "form": "text",
			"spelling": {"locale": "de"}, "origin": ["item", "Size"]
		}]
	}
}`

func storedEntry() *Entry {
	size := schema.Column{
		Name: "Size", Native: "shirt", NativeBase: "label", Type: schema.Type{Kind: schema.Enum, Length: 5},
		Nullable: true, Comment: "theirs", Fidelity: schema.Compatible, Form: schema.TextForm,
		Spelling: schema.Conversion{Locale: "de"}, Origin: []string{"item", "Size"},
	}
	return &Entry{
		Name: "export", Namespace: "sales", TargetTable: "target", From: "shop", View: true, Qualified: true,
		Layout: schema.Layout{
			PrimaryKey: []string{"size"},
			Source: schema.Table{
				Kind: schema.CSVSource, Schema: "public", Name: "orders", Comment: "a < b & c", Delimiter: ";",
				PrimaryKey: []string{"Size"}, NullValues: []string{"n/a"}, Columns: []schema.Column{size},
			},
			Columns: []schema.Mapping{{
				Source: size, Name: "size", Type: schema.Type{Kind: schema.Enum, Length: 7}, Comment: "ours",
				Fidelity: schema.Lossy, Conversion: schema.Conversion{Trim: true, OnMisfit: schema.Nearest},
				SQLType:   map[string]string{"mysql": "CHAR(7)", "duckdb": "TEXT"},
				DecidedBy: map[string]string{"rename": "snake-case/names"},
			}},
		},
	}
}

func TestMarshalWritesVersion1(t *testing.T) {
	var want bytes.Buffer
	if err := json.Indent(&want, []byte(storedFile+"\n"), "", "  "); err != nil {
		t.Fatal(err)
	}
	got, err := storedEntry().Marshal()
	if diff := cmp.Diff(want.String(), string(got)); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestParseReadsVersion1(t *testing.T) {
	for name, text := range map[string]string{"plain": storedFile, "with a BOM": "\ufeff" + storedFile} {
		t.Run(name, func(t *testing.T) {
			got, err := Parse([]byte(text))
			if diff := cmp.Diff(storedEntry(), got); err != nil || diff != "" {
				t.Error(err, diff)
			}
		})
	}
}

func TestNestedLayoutsSurviveTheirFile(t *testing.T) {
	declared := on("doc", func(m *schema.Mapping) {
		m.Type = typeOf("struct<id: int64>")
		m.Members = []schema.Mapping{{Source: schema.MemberOfJSON("id"), Name: "id", Type: typeOf("int64")}}
	})
	for name, want := range map[string]*Entry{
		"list of structs":           entryOf(pgTable(`contacts list<struct<email: string(9), "a.b": decimal(5,2)>>`)),
		"struct declared over JSON": entryOf(pgTable("doc json"), declared),
		"dropped column":            entryOf(pgTable("a bool", "b date"), without("a")),
	} {
		t.Run(name, func(t *testing.T) {
			data, err := want.Marshal()
			if err != nil {
				t.Fatal(err)
			}
			got, err := Parse(data)
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Error(err, diff)
			}
		})
	}
}

func TestParseRefuses(t *testing.T) {
	changed := func(old, text string) string { return strings.Replace(storedFile, old, text, 1) }
	const ownType, sourceType = `"enum", "length": 7`, `"enum", "length": 5`
	for _, c := range []struct{ name, text, want string }{
		{"later version", `{"version": 3, "columns": "another shape"}`, "version 3: upgrade typejig"},
		{"cut short", storedFile[:100], "damaged"},
		{"merge conflict", "<<<<<<< HEAD\n" + storedFile, "damaged"},
		{"no version", changed(`"version": 1,`, ""), "needs a version"},
		{"no name", changed(`"name": "export",`, ""), "a name"},
		{"no columns", `{"version": 1, "name": "export"}`, "and columns"},
		{"unknown source", changed(`"source_name": "Size"`, `"source_name": "x"`), `"size" has no source column`},
		{"SQL type", changed(ownType, `"VARCHAR(7)"`), "damaged"},
		{"unsized decimal", changed(ownType, `"decimal"`), `column "size" is not valid`},
		{"unsized source decimal", changed(sourceType, `"decimal"`), `source column "Size"`},
		{"list without its member", changed(ownType, `"list<bool>"`), `column "size" is not valid`},
		{
			"member of another type",
			changed(ownType, `"list<bool>", "members": [{"name": "[]", "source_name": "[]", "type": "date"}]`),
			`column "size" is not valid`,
		},
		{"member without a type", changed(ownType, `"list<bool>", "members": [{"name": "[]"}]`), `"[]" is not valid`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if e, err := Parse([]byte(c.text)); e != nil || err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, %v; want an error with %q", e, err, c.want)
			}
		})
	}
}
