package catalog

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/schema"
)

func TestCompare(t *testing.T) {
	orders := func(edits ...edit) *Entry { return entryOf(pgTable("id int64", "note string(9)"), edits...) }
	nested := func(edits ...edit) *Entry { return entryOf(pgTable("who struct<name: string>"), edits...) }
	source := func(change func(*schema.Table)) edit { return func(e *Entry) { change(&e.Layout.Source) } }
	enum := func(length int) edit {
		return on("note", func(m *schema.Mapping) { m.Type = schema.Type{Kind: schema.Enum, Length: length} })
	}
	for _, c := range []struct {
		name     string
		old, now *Entry
		want     string
	}{
		{"nothing", orders(), orders(), ""},
		{"new nullable column", orders(without("note")), orders(), "safe: note added: string(9), nullable"},
		{"new first column is no new order", orders(without("id")), orders(), "safe: id added: int64, nullable"},
		{"new required column", orders(without("id")), orders(required("id")), "breaking: id added: int64, not null"},
		{"drop", orders(), orders(without("note")), "breaking: note dropped: string(9), nullable"},
		{"rename is no drop", orders(), orders(renamed("note", "memo")), "breaking: memo renamed: note -> memo"},
		{"NULL allowed", orders(required("id")), orders(), "safe: id nullable: not null -> nullable"},
		{"NOT NULL", orders(), orders(required("id")), "narrowing: id nullable: nullable -> not null"},
		{"comment", orders(), orders(commented("id", "key")), "safe: id comment: none -> key"},
		{"longer enum", orders(enum(3)), orders(enum(5)), "safe: note type: enum of length 3 -> enum of length 5"},
		{"table's name", orders(), orders(intoTable("sales")), "breaking: table: orders -> sales"},
		{"key", orders(keyed("id")), orders(keyed("id", "note")), "breaking: key: id -> id, note"},
		{"order", orders(), entryOf(pgTable("note string(9)", "id int64")), "safe: order: id, note -> note, id"},
		{
			"renaming the key's column keeps the key",
			orders(keyed("id")),
			orders(keyed("id"), renamed("id", "no"), func(e *Entry) { e.Layout.PrimaryKey = []string{"no"} }),
			"breaking: no renamed: id -> no",
		},
		{
			"table's comment",
			orders(), orders(source(func(t *schema.Table) { t.Comment = "all" })),
			"safe: comment: none -> all",
		},
		{
			"conversion",
			orders(), orders(converted("note", schema.Conversion{Trim: true})),
			`breaking: note conversion: none -> {"trim":true}`,
		},
		{
			"conversion of a field",
			nested(), nested(on("who", func(m *schema.Mapping) { m.Members[0].Conversion.Trim = true })),
			`breaking: who.name conversion: none -> {"trim":true}`,
		},
		{
			"null_values of the reader",
			orders(), orders(source(func(t *schema.Table) { t.NullValues = []string{"-"} })),
			`breaking: conversion: none -> {"null_values":["-"]}`,
		},
		{
			"sql_type",
			orders(), orders(on("id", func(m *schema.Mapping) { m.SQLType = map[string]string{"duckdb": "HUGEINT"} })),
			`breaking: id sql_type: none -> {"duckdb":"HUGEINT"}`,
		},
		{
			"source retyped under the same layout",
			orders(), entryOf(pgTable("id int32", "note string(9)"), retyped("id", "int64")),
			"safe: id source: int64 (int64) -> int32 (int32)",
		},
		{
			"dropped column leaves the source",
			orders(without("note")), entryOf(pgTable("id int64")),
			"safe: note source: string(9) (string(9)) -> none",
		},
		{
			"new source column is dropped",
			entryOf(pgTable("id int64")), orders(without("note")),
			"safe: note source: none -> string(9) (string(9))",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, change := range Compare(c.old, c.now) {
				got = append(got, fmt.Sprintf("%s: %s", change.Class, change))
			}
			if strings.Join(got, "\n") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestCompareClassifiesTypes(t *testing.T) {
	for _, c := range []struct {
		from, to string
		want     Class
	}{
		{"int32", "int64", Safe},
		{"int32", "decimal(12,2)", Safe},
		{"string(5)", "string", Safe},
		{"list<int8>", "list<int16>", Safe},
		{"struct<a: bool>", "struct<a: bool, b: date>", Safe},
		{"int64", "int32", Narrowing},
		{"int64", "float64", Narrowing},
		{"decimal(10,2)", "decimal(10,3)", Narrowing},
		{"string", "string(5)", Narrowing},
		{"timestamp", "date", Narrowing},
		{"list<int16>", "list<int8>", Narrowing},
		{"int64", "string", Breaking},
		{"timestamp", "timestamptz", Breaking},
		{"struct<a: bool, b: date>", "struct<a: bool>", Breaking},
	} {
		t.Run(c.from+" to "+c.to, func(t *testing.T) {
			got := Compare(entryOf(pgTable("c "+c.from)), entryOf(pgTable("c "+c.to)))
			want := []Change{{Class: c.want, Kind: "type", Column: "c", From: c.from, To: c.to}}
			if !slices.Equal(got, want) {
				t.Errorf("got %#v, want %s", got, c.want)
			}
		})
	}
}

func TestDropped(t *testing.T) {
	const contacts = "contacts list<struct<name: string, email: string>>"
	published := entryOf(pgTable("id int64", contacts))
	for _, c := range []struct {
		name  string
		today *Entry
		want  []string
	}{
		{"rename", entryOf(pgTable("id int64", contacts), renamed("id", "no")), nil},
		{"column", entryOf(pgTable(contacts)), []string{"id"}},
		{"whole list", entryOf(pgTable("id int64")), []string{"contacts"}},
		{"field", entryOf(pgTable("id int64", "contacts list<struct<name: string>>")), []string{"contacts[].email"}},
		{"fields kept inside JSON", entryOf(pgTable("id int64", "contacts json")), nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := Dropped(published.Layout.Columns, c.today.Layout.Columns, ""); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
