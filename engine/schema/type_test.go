package schema

import (
	"errors"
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

func TestBadTypes(t *testing.T) {
	for text, cause := range map[string]error{
		"VARCHAR(10)": ErrDialectType, "timestamp with time zone": ErrDialectType, "decimal(2,5)": ErrScaleAbovePrecision,
		"decimal(77,0)": nil, "list": nil, "list<int8": nil, "struct<a: int8, a: int8>": nil, "date(3)": nil, "": nil,
	} {
		if _, err := ParseType(text); err == nil || (cause != nil && !errors.Is(err, cause)) {
			t.Errorf("%q gives the error %v, want %v", text, err, cause)
		}
	}
}

func TestHolds(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"int64", "int32"}: true, {"int64", "uint64"}: false, {"decimal(20,0)", "uint64"}: true, {"float64", "int32"}: true,
		{"float64", "int64"}: false, {"decimal(10,2)", "decimal(10,1)"}: false, {"string", "string(5)"}: true,
		{"string(5)", "string"}: false, {"list<int16>", "list<int8>"}: true, {"timestamp", "timestamptz"}: false,
	} {
		wide, _ := ParseType(pair[0])
		narrow, _ := ParseType(pair[1])
		if wide.Holds(narrow) != want {
			t.Errorf("%s holds %s: got %t", wide, narrow, !want)
		}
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
