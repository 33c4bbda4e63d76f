package export

import (
	"testing"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// appendText adds a value as a file spells it. A list or a struct is a []any, and NULL is nil.
func appendText(t *testing.T, out *vector.Vector, of schema.Type, value any) {
	switch value := value.(type) {
	case nil:
		out.AppendNull()
	case string:
		convert.NewDecoder(of)([]byte(value), out)
		if len(out.Rejects) > 0 {
			t.Fatalf("%q %s", value, out.Rejects[0].Reason)
		}
	case []any:
		if of.Kind == schema.List {
			for _, element := range value {
				appendText(t, out.Children[0], *of.Elem, element)
			}
			out.EndList()
			return
		}
		for i, field := range value {
			appendText(t, out.Children[i], of.Fields[i].Type, field)
		}
		out.EndStruct()
	}
}

// newSummer returns a function that gives the digest of a batch, whose columns all have one type.
func newSummer(t *testing.T, typeName string, width int) func(columns ...[]any) uint64 {
	of, err := schema.ParseType(typeName)
	if err != nil {
		t.Fatal(err)
	}
	var layout schema.Layout
	for range width {
		layout.Columns = append(layout.Columns, schema.Mapping{Type: of})
	}
	d := newDigester(layout)
	return func(columns ...[]any) uint64 {
		var batch []*vector.Vector
		for _, values := range columns {
			column := vector.New(of)
			for _, value := range values {
				appendText(t, column, of, value)
			}
			batch = append(batch, column)
		}
		return d.sum(batch)
	}
}

func TestTheDigestTellsValuesApartInAnyOrder(t *testing.T) {
	type of = []any
	for typeName, values := range map[string][]any{
		"bool":          {nil, "false", "true"},
		"int64":         {nil, "0", "1", "-1", "4294967296"},
		"float64":       {nil, "0", "0.25", "0.5", "NaN"},
		"decimal(9,2)":  {nil, "0", "0.01", "1"},
		"decimal(50,0)": {nil, "0", "1", "-1", "18446744073709551616"}, // 2^64, whose low word is 0
		"string":        {nil, "", "a", "A", "a "},
		"list<int32>":   {nil, of{}, of{nil}, of{"0"}, of{"1"}, of{"2", "1"}, of{"7", "8"}, of{"8", "7"}},
		"list<list<string>>": {
			of{}, of{of{}}, of{of{"a", "b"}}, of{of{"a"}, of{"b"}}, of{of{"ab"}},
		},
		"struct<a: int32, b: int32>": {nil, of{nil, nil}, of{"0", "0"}, of{"1", "2"}, of{"2", "1"}},
	} {
		t.Run(typeName, func(t *testing.T) {
			sum := newSummer(t, typeName, 1)
			seen := map[uint64]any{}
			var oneByOne uint64
			var backwards []any
			for _, value := range values {
				digest := sum(of{value})
				if other, taken := seen[digest]; taken {
					t.Errorf("%v and %v have one digest", value, other)
				}
				seen[digest] = value
				oneByOne += digest
				backwards = append(of{value}, backwards...)
			}
			if sum(values) != oneByOne || sum(backwards) != oneByOne {
				t.Error("the digest depends on the batches or on the order of the rows")
			}
		})
	}
}

func TestTheDigestKeepsARowTogether(t *testing.T) {
	sum := newSummer(t, "int64", 2)
	rows := sum([]any{"1", "2"}, []any{"3", "4"})
	for name, other := range map[string]uint64{
		"values change rows":    sum([]any{"1", "2"}, []any{"4", "3"}),
		"values change columns": sum([]any{"3", "4"}, []any{"1", "2"}),
		"a row comes thrice":    sum([]any{"1", "2", "2", "2"}, []any{"3", "4", "4", "4"}),
	} {
		if other == rows {
			t.Errorf("the digest stays when %s", name)
		}
	}
}
