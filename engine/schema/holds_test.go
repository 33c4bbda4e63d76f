package schema

import "testing"

func TestHolds(t *testing.T) {
	for _, c := range []struct {
		wide, narrow string
		want         bool
	}{
		{"int64", "int32", true},
		{"int64", "uint64", false},
		{"uint64", "int8", false},
		{"int64", "decimal(18,0)", true},
		{"int64", "decimal(19,0)", false},
		{"int64", "decimal(3,1)", false},
		{"decimal(20,0)", "uint64", true},
		{"decimal(19,0)", "uint64", false},
		{"decimal(11,2)", "decimal(10,1)", true},
		{"decimal(10,2)", "decimal(10,1)", false},
		{"decimal(76,38)", "float32", false},
		{"float64", "int32", true},
		{"float64", "int64", false},
		{"float64", "float32", true},
		{"float32", "float64", false},
		{"float32", "int32", false},
		{"string", "string(5)", true},
		{"string(5)", "string", false},
		{"string", "enum", true},
		{"string", "binary", false},
		{"binary(4)", "binary(5)", false},
		{"date", "date", true},
		{"timestamp", "timestamptz", false},
		{"list<int16>", "list<int8>", true},
		{"struct<b: date, a: int16>", "struct<a: int8>", true},
		{"struct<a: int8>", "struct<a: int16>", false},
		{"struct<a: int8>", "struct<b: int8>", false},
	} {
		t.Run(c.wide+" holds "+c.narrow, func(t *testing.T) {
			if got := mustType(t, c.wide).Holds(mustType(t, c.narrow)); got != c.want {
				t.Errorf("got %t", got)
			}
		})
	}
}

func TestWiden(t *testing.T) {
	for _, c := range []struct{ a, b, want string }{
		{"int8", "int32", "int32"},
		{"int64", "uint64", "decimal(20,0)"},
		{"int64", "decimal(5,2)", "decimal(21,2)"},
		{"decimal(76,0)", "decimal(2,1)", "string"},
		{"int32", "float32", "float64"},
		{"int64", "float64", "string"},
		{"string(2)", "string(9)", "string(9)"},
		{"enum", "string(2)", "string"},
		{"date", "timestamp", "timestamp"},
		{"timestamp", "timestamptz", "string"},
		{"bool", "int8", "string"},
		{"list<int8>", "list<int64>", "list<int64>"},
		{"list<int8>", "int8", "json"},
		{"list<int8>", "struct<a: int8>", "json"},
	} {
		t.Run(c.a+" and "+c.b, func(t *testing.T) {
			a, b := mustType(t, c.a), mustType(t, c.b)
			if a.Widen(b).String() != c.want || b.Widen(a).String() != c.want {
				t.Errorf("got %s, and %s the other way round; want %s", a.Widen(b), b.Widen(a), c.want)
			}
		})
	}
}

func TestWidenMatchesFieldsIgnoringCase(t *testing.T) {
	const first = "struct<id: int8, a: bool>"
	original := mustType(t, first)
	got := original.Widen(mustType(t, "struct<b: date, ID: int64>"))
	if got.String() != "struct<id: int64, a: bool, b: date>" || original.String() != first {
		t.Errorf("got %s, and the original is now %s", got, original)
	}
}
