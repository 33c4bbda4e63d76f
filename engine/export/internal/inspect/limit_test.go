package inspect

import (
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

const null = "(null)"

func typeOf(text string) schema.Type {
	t, err := schema.ParseType(text)
	if err != nil {
		panic(err)
	}
	return t
}

// batch takes values in their fixed spelling, which is JSON for lists and structs.
func batch(t schema.Type, values ...string) *vector.Vector {
	if t.Kind.IsNested() {
		converter, err := convert.New(schema.Unchanged(schema.Column{Type: t, Nullable: true, Form: schema.JSONForm}))
		if err != nil {
			panic(err)
		}
		v, _, err := converter.Convert(batch(typeOf("string"), values...))
		if err != nil {
			panic(err)
		}
		return v
	}
	v, decode := vector.New(t), convert.NewDecoder(t)
	for _, value := range values {
		if value == null {
			v.AppendNull()
		} else {
			decode([]byte(value), v)
		}
	}
	return v
}

func not(sorts ...string) dialect.Spec { return dialect.Spec{Holds: dialect.Range{Not: sorts}} }

func between(least, most string) dialect.Spec {
	return dialect.Spec{Holds: dialect.Range{Min: least, Max: most}}
}

func members(specs ...dialect.Spec) dialect.Spec { return dialect.Spec{Members: specs} }

func TestLimits(t *testing.T) {
	years := between("0001-01-01T00:00:00", "9999-12-31T23:59:59.999999")
	signed := between("", "9223372036854775807")
	sixBytes := dialect.Spec{Holds: dialect.Range{MaxBytes: 6}}
	for _, c := range []struct {
		name, typ         string
		spec              dialect.Spec
		held, breaks, why string
	}{
		{"date by a timestamp's range", "date", years, "0001-01-01", "-0043-03-15", "is below 0001"},
		{"late timestamp", "timestamp", years, "9999-12-31T23:59:59.999999", "10000-01-01T00:00:00", "is above 9999"},
		{"uint64 past int64", "uint64", signed, "9223372036854775807", "9223372036854775808", "is above"},
		{"bytes, not characters", "string", sixBytes, "日本", "日本x", "longer than 6 bytes"},
		{"long JSON", "json", sixBytes, "[1, 2]", "[1, 23]", "longer than 6 bytes"},
		{"NUL in text", "string", not("nul"), `a\u0000`, "a\x00", "NUL"},
		{"NUL in JSON", "json", not("nul"), `"\\u0000"`, `"\n\\\u0000"`, "NUL"},
		{"NaN", "float64", not("nan"), null, "NaN", "not a finite number"},
		{"infinity", "float32", not("nan"), "1.5", "-Infinity", "not a finite number"},
		{"NULL element", "list<int8>", not("null_elements"), "[1]", "[1,null]", "NULL element"},
		{"NULL list", "list<int8>", not("null"), "[]", null, "becomes empty"},
		{"element", "list<int8>", members(between("0", "")), "[0,1]", "[1,-1,1]", "is below 0"},
		{
			"field", "struct<a: int8, b: int8>", members(dialect.Spec{}, between("0", "")),
			`{"a":-1,"b":0}`, `{"a":0,"b":-1}`, "is below 0",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			limit, v := NewLimit(typeOf(c.typ), c.spec), batch(typeOf(c.typ), c.held, c.breaks, c.held)
			for _, i := range []int{0, 2} {
				if breach := limit(v, i); breach != nil {
					t.Errorf("%q in row %d %s", c.held, i, breach.Reason)
				}
			}
			// A target changes a NULL list, and refuses the other values.
			breach := limit(v, 1)
			if breach == nil || !strings.Contains(breach.Reason, c.why) || breach.Changes != (c.breaks == null) {
				t.Errorf("%q gives %+v, want %q", c.breaks, breach, c.why)
			}
		})
	}
}

func TestNoLimitWhereEveryValueIsHeld(t *testing.T) {
	for _, c := range []struct {
		name, typ string
		spec      dialect.Spec
	}{
		{"no range", "string", dialect.Spec{}},
		{"sorts of other types", "int8", not("nul", "nan", "null_elements")},
		{"bounds beyond the type", "int8", between("-1000", "1000")},
		{"members without limits", "list<int8>", members(dialect.Spec{})},
		{"members without specs", "struct<a: int8>", dialect.Spec{}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if NewLimit(typeOf(c.typ), c.spec) != nil {
				t.Error("there is a limit")
			}
		})
	}
}

func TestShow(t *testing.T) {
	for _, c := range []struct{ name, typ, value, want string }{
		{"NULL", "date", null, "NULL"},
		{"decimal", "decimal(5,2)", "1.5", `"1.50"`},
		{"control character", "string", "a\x00", `"a\x00"`},
		{"long text", "string", strings.Repeat("é", 99), `"` + strings.Repeat("é", 60) + `"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := Show(typeOf(c.typ), batch(typeOf(c.typ), c.value), 0); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
