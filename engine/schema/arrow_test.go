package schema

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/google/go-cmp/cmp"
)

func TestArrowTypes(t *testing.T) {
	for spelling, want := range map[string]arrow.DataType{
		"uint64":          arrow.PrimitiveTypes.Uint64,
		"decimal(38,2)":   &arrow.Decimal128Type{Precision: 38, Scale: 2},
		"decimal(39,2)":   &arrow.Decimal256Type{Precision: 39, Scale: 2},
		"string(5)":       arrow.BinaryTypes.String,
		"enum":            arrow.BinaryTypes.String,
		"interval":        arrow.BinaryTypes.String,
		"time":            &arrow.Time64Type{Unit: arrow.Microsecond},
		"timestamp":       &arrow.TimestampType{Unit: arrow.Microsecond},
		"timestamptz":     &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"},
		"list<date>":      arrow.ListOf(arrow.FixedWidthTypes.Date32),
		"struct<a: int8>": arrow.StructOf(arrow.Field{Name: "a", Type: arrow.PrimitiveTypes.Int8, Nullable: true}),
	} {
		t.Run(spelling, func(t *testing.T) {
			if got := mustType(t, spelling).Arrow(); !arrow.TypeEqual(got, want) {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestArrowFieldsCarryTheirProvenance(t *testing.T) {
	fields := Layout{Columns: []Mapping{
		Unchanged(Column{Name: "id", Type: Type{Kind: Int32}, Native: "integer"}),
		Unchanged(Column{Name: "doc", Type: Type{Kind: JSON}, Native: "jsonb", Nullable: true}),
	}}.Arrow().Fields()
	for i, want := range []map[string]string{
		{"typejig.type": "int32", "typejig.native_type": "integer", "typejig.fidelity": "exact"},
		{
			"typejig.type": "json", "typejig.native_type": "jsonb",
			"typejig.fidelity": "logical_string", "typejig.logical_type": "json",
		},
	} {
		if diff := cmp.Diff(want, fields[i].Metadata.ToMap()); diff != "" {
			t.Errorf("%s: %s", fields[i].Name, diff)
		}
	}
	if fields[0].Nullable || !fields[1].Nullable {
		t.Errorf("only the second field is nullable, but got %v", fields)
	}
}

func TestSameStorage(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"string(5)", "enum", true},
		{"binary(5)", "binary", true},
		{"list<string>", "list<interval>", true},
		{"binary(16)", "uuid", false},
		{"decimal(5,2)", "decimal(6,2)", false},
		{"timestamp", "timestamptz", false},
		{"struct<a: bool>", "struct<b: bool>", false},
	} {
		t.Run(c.a+" and "+c.b, func(t *testing.T) {
			if got := mustType(t, c.a).SameStorage(mustType(t, c.b)); got != c.want {
				t.Errorf("got %t", got)
			}
		})
	}
}

// Manifests store fingerprints, so the text that is hashed may never change.
func TestFingerprintHashesNamesStorageAndNullability(t *testing.T) {
	layout := Layout{Columns: []Mapping{
		{Name: "id", Type: mustType(t, "uuid"), Comment: "not hashed"},
		{Name: "item", Type: mustType(t, "struct<tags: list<string(5)>, cost: decimal(5,2)>"), Nullable: true},
	}}
	const hashed = `"id" fixed_size_binary[16] false
"item" struct<"tags" list<"[]" utf8,>,"cost" decimal(5,2),> true
`
	if got, want := layout.Fingerprint(), fmt.Sprintf("%x", sha256.Sum256([]byte(hashed))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
