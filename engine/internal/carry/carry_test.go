package carry

import (
	"fmt"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/schema"
)

// layoutOf has the one column "c" of a source type, renamed to "e" and edited.
func layoutOf(kind schema.Kind, edit func(*schema.Mapping)) schema.Layout {
	m := schema.Unchanged(schema.Column{Name: "c", Type: schema.Type{Kind: kind}})
	m.Name = "e"
	if edit != nil {
		edit(&m)
	}
	return schema.Layout{Columns: []schema.Mapping{m}}
}

func as(kind schema.Kind) func(*schema.Mapping) {
	return func(m *schema.Mapping) { m.Type = schema.Type{Kind: kind} }
}

func with(settings schema.Conversion) func(*schema.Mapping) {
	return func(m *schema.Mapping) { m.Conversion = settings }
}

func TestConstraints(t *testing.T) {
	index := func(unique bool) schema.Constraints {
		return schema.Constraints{Indexes: []schema.Index{{Name: "i", Unique: unique, Columns: []string{"c"}}}}
	}
	literal := func(value string) schema.Constraints {
		return schema.Constraints{Defaults: []schema.Default{{Column: "c", Value: value}}}
	}
	clock := schema.Constraints{Defaults: []schema.Default{{Column: "c", Clock: schema.UTCClock}}}
	identity := schema.Constraints{Identities: []schema.Identity{{Column: "c"}}}
	labels := schema.Constraints{Enums: []schema.EnumLabels{{Column: "c", Labels: []string{"a", "A", "b"}}}}
	upper, hashed := with(schema.Conversion{Case: "upper"}), with(schema.Conversion{Redact: "hash"})
	for _, c := range []struct {
		name   string
		source schema.Constraints
		layout schema.Layout
		want   string
	}{
		{"key is renamed", index(true), layoutOf(schema.String, nil), "{i true [e] []}"},
		{"key may lose its values' difference", index(true), layoutOf(schema.String, upper), "two values one"},
		{"index need not keep it", index(false), layoutOf(schema.String, upper), "{i false [e] []}"},
		{"key on a dropped column", index(true), schema.Layout{}, `"c" is dropped`},
		{"default is converted", literal("a"), layoutOf(schema.String, upper), "{e A }"},
		{"default does not fit", literal("300"), layoutOf(schema.Int32, as(schema.Int8)), "no plain value of int8"},
		{"default has no literal", literal("NaN"), layoutOf(schema.Float64, nil), "no plain value"},
		{"default is hidden", literal("a"), layoutOf(schema.String, hashed), "it is redacted"},
		{"clock", clock, layoutOf(schema.Date, nil), "{e  utc}"},
		{"clock of text", clock, layoutOf(schema.Date, as(schema.String)), "no plain value of string"},
		{"identity", identity, layoutOf(schema.Int32, as(schema.Int64)), "{e false}"},
		{"identity of text", identity, layoutOf(schema.Int32, as(schema.String)), "it is now a string"},
		{"labels are converted", labels, layoutOf(schema.Enum, upper), "{e [A B]}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := fmt.Sprint(*Constraints(&c.source, c.layout)); !strings.Contains(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestLink(t *testing.T) {
	keyed := func(layout schema.Layout) schema.Layout {
		layout.PrimaryKey = []string{"e"}
		return layout
	}
	key := schema.ForeignKey{Columns: []string{"e"}, Table: "p", References: []string{"c"}}
	text, trimmed := layoutOf(schema.String, nil), layoutOf(schema.String, with(schema.Conversion{Trim: true}))
	for _, c := range []struct {
		name          string
		child, parent schema.Layout
		want          string
	}{
		{"alike", text, keyed(text), "[e]"},
		{"integers of two sizes", layoutOf(schema.Int32, nil), keyed(layoutOf(schema.Int64, nil)), "[e]"},
		{"no key any more", text, text, "no key there"},
		{"dropped there", text, schema.Layout{}, `in p, "c" is dropped`},
		{"one side is trimmed", trimmed, keyed(text), "is not converted as p.c is"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := fmt.Sprint(Link(c.child, key, c.parent)); !strings.Contains(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
