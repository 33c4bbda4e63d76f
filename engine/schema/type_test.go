package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var spellings = []string{
	"bool", "uint64", "decimal(76,76)", "string(8)", "binary", "timestamptz", "list<list<enum>>",
	`struct<id: int64, "geo.lat": float64, "a""b": list<decimal(5,2)>>`,
}

func TestTypesAreSpeltAsTheyAreRead(t *testing.T) {
	for _, text := range spellings {
		if parsed, err := ParseType(text); err != nil || parsed.String() != text {
			t.Errorf("%s is read as %s (%v)", text, parsed, err)
		}
	}
}

func mustType(t *testing.T, text string) Type {
	t.Helper()
	parsed, err := ParseType(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestParseTypeForgivesCaseAndSpaces(t *testing.T) {
	for text, want := range map[string]string{
		" Decimal( 18 , 2 ) ":        "decimal(18,2)",
		"decimal(9)":                 "decimal(9,0)",
		"decimal":                    "decimal",
		"string(0)":                  "string",
		`STRUCT< "Id":INT8,b :date>`: "struct<Id: int8, b: date>",
	} {
		t.Run(text, func(t *testing.T) {
			if got := mustType(t, text).String(); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestParseTypeRefuses(t *testing.T) {
	for _, c := range []struct {
		text, want string
		cause      error
	}{
		{text: "VARCHAR(10)", want: "write string", cause: ErrDialectType},
		{text: "timestamp with time zone", want: "timestamptz", cause: ErrDialectType},
		{text: "decimal(2,5)", want: "decimal(2,5)", cause: ErrScaleAbovePrecision},
		{text: "decimal(77,0)", want: "between 1 and 76"},
		{text: "decimal(0,0)", want: "between 1 and 76"},
		{text: "list<decimal>", want: "needs a precision"},
		{text: "string(-1)", want: "expected a size"},
		{text: "string(1,2)", want: `expected ")"`},
		{text: "date(3)", want: "takes no parameters"},
		{text: "int8[]", want: `unexpected "[]"`},
		{text: "strng", want: "string"},
		{text: "", want: "unknown type"},
		{text: "list", want: "needs an element"},
		{text: "list<int8", want: `ends before its ">"`},
		{text: "struct", want: "needs a field"},
		{text: "struct<>", want: "expected a field name"},
		{text: `struct<"a: int8>`, want: "not closed"},
		{text: "struct<a: text>", want: "write string", cause: ErrDialectType},
		{text: "struct<a: list>", want: "needs an element"},
		{text: "struct<a: int8, a: int8>", want: `two fields named "a"`},
	} {
		t.Run(c.text, func(t *testing.T) {
			_, err := ParseType(c.text)
			if err == nil || !strings.Contains(err.Error(), c.want) || (c.cause != nil && !errors.Is(err, c.cause)) {
				t.Errorf("got the error %v, want %q and the cause %v", err, c.want, c.cause)
			}
		})
	}
}

func TestTypesNest64Deep(t *testing.T) {
	for depth, allowed := range map[int]bool{64: true, 65: false} {
		_, err := ParseType(strings.Repeat("list<", depth) + "bool" + strings.Repeat(">", depth))
		if (err == nil) != allowed {
			t.Errorf("%d deep gives the error %v", depth, err)
		}
	}
}

func TestValidateRefusesWhatNoTextSpells(t *testing.T) {
	for want, bad := range map[string]Type{
		"length -1 is negative": {Kind: String, Length: -1},
		"scale -3 is negative":  {Kind: Decimal, Precision: 4, Scale: -3},
		"unknown type":          {},
	} {
		t.Run(want, func(t *testing.T) {
			if err := bad.Validate(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got the error %v", err)
			}
		})
	}
}

func TestATypeIsItsTextInJSON(t *testing.T) {
	want := Type{Kind: Decimal, Precision: 5, Scale: 2}
	if text, err := json.Marshal(want); err != nil || string(text) != `"decimal(5,2)"` {
		t.Errorf("it is written as %s (%v)", text, err)
	}
	var got Type
	if err := json.Unmarshal([]byte(`"decimal(5,2)"`), &got); err != nil || !got.Equal(want) {
		t.Errorf("it is read as %s (%v)", got, err)
	}
}

func TestEqual(t *testing.T) {
	distinct := []string{
		"string", "string(1)", "decimal(5,2)", "decimal(5,1)", "decimal(6,2)", "list<int8>", "list<int16>",
		"struct<a: bool>", "struct<A: bool>", "struct<a: date>", "struct<a: bool, b: bool>", "struct<b: bool, a: bool>",
	}
	for _, a := range distinct {
		for _, b := range distinct {
			if got := mustType(t, a).Equal(mustType(t, b)); got != (a == b) {
				t.Errorf("%s equals %s: got %t", a, b, got)
			}
		}
	}
}

func TestFamiliesOfKinds(t *testing.T) {
	for _, c := range []struct {
		name string
		is   func(Kind) bool
		want string
	}{
		{"IsNumber", Kind.IsNumber, "[int8 int16 int32 int64 uint64 float32 float64 decimal]"},
		{"IsTemporal", Kind.IsTemporal, "[date time timestamp timestamptz]"},
		{"HasLength", Kind.HasLength, "[string binary enum]"},
		{"IsNested", Kind.IsNested, "[list struct]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := slices.DeleteFunc(Kinds(), func(k Kind) bool { return !c.is(k) }); fmt.Sprint(got) != c.want {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}

func FuzzParseType(f *testing.F) {
	for _, text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := ParseType(text)
		if err != nil {
			return
		}
		if again, err := ParseType(parsed.String()); err != nil || !again.Equal(parsed) {
			t.Errorf("%q is spelt %q, which is read as %s (%v)", text, parsed, again, err)
		}
	})
}
