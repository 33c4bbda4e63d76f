package convert

import (
	"testing"

	"github.com/typejig/typejig/engine/schema"
)

func TestJSONValues(t *testing.T) {
	const pair = "struct<a: int8, b: string>"
	checkConversions(t, schema.JSONForm, []conversion{
		{"string", "string", "string", plain, results{`"a\n\u00e9"`: "a\né", "null": null, `"\ud800"`: misfit}},
		{"kept as it is", "json", "json", plain, results{`{"n": 1.50}`: `{"n": 1.50}`, `"a"`: `"a"`}},
		{"a locale reads only strings", "string", "decimal(9,3)", settings{Locale: "de"}, results{
			`"1.234"`: "1234.000", "1.234": "1.234",
		}},
		{"ISO by default", "json", "date", plain, results{`"2024-02-29"`: "2024-02-29", "true": misfit}},
		{"string without a mask", "string", "date", plain, results{"": "missing_mask"}},
		{"list", "list<int8>", "list<int8>", plain, results{
			"[]": "[]", "[1, null]": "[1,null]", "[[1]]": misfit, "1": misfit, "[1,": misfit, "[1] 2": misfit,
		}},
		{"elements change one by one", "list<int64>", "list<int8>", setNull, results{
			"[1,300,2]": "[1,null,2]", "{}": null,
		}},
		{"struct", pair, pair, plain, results{
			`{"b":"x","a":1}`: `{"a":1,"b":"x"}`, "{}": `{"a":null,"b":null}`,
			`{"a":1,"a":2}`: misfit, `{"c":1}`: misfit, `{"a":300}`: misfit,
			`{"a"}`: misfit, "{} 1": misfit, "[]": misfit,
		}},
		{"dropped field", pair, "struct<a: int8>", plain, results{`{"a":1,"b":"x"}`: `{"a":1}`}},
		{"nearest leaves out a key", pair, "struct<a: int8>", nearest, results{`{"c":2,"a":1}`: `{"a":1}`}},
		{"field without a mask", pair, "struct<b: date>", plain, results{"": "missing_mask"}},
	})
}

func TestListsAndStructs(t *testing.T) {
	const pair = "struct<a: int16, b: bool>"
	checkConversions(t, schema.TypedForm, []conversion{
		{"list", "list<int16>", "list<int8>", plain, results{"[1,null]": "[1,null]", "[]": "[]", "[300]": misfit}},
		{"fields by name", pair, "struct<b: string, a: int8>", plain, results{
			`{"a":1,"b":true}`: `{"b":"true","a":1}`, `{"a":300}`: misfit,
		}},
		{"field that the source lacks", pair, "struct<c: json>", plain, results{"{}": "no_conversion"}},
		{"element of no meaning", "list<uuid>", "list<date>", plain, results{"[]": "no_conversion"}},
		{"two dimensions as JSON", "list<int32>", "json", plain, results{"[[5,6],[7,8]]": "[[5,6],[7,8]]"}},
		{"two dimensions as text", "list<int32>", "string", plain, results{"{{5,6},{7,8}}": "{{5,6},{7,8}}"}},
		{"text that holds JSON", "string", "list<bool>", settings{NullValues: []string{"-"}}, results{
			"[true]": "[true]", "-": null, "yes": misfit,
		}},
	})
}

func TestTypedValuesToJSON(t *testing.T) {
	checkConversions(t, schema.TypedForm, []conversion{
		{"decimal", "decimal(5,2)", "json", plain, results{"1.5": "1.50"}},
		{"float", "float64", "json", plain, results{"0.5": "0.5", "NaN": `"NaN"`}},
		{"date", "date", "json", plain, results{"2024-02-29": `"2024-02-29"`}},
		{"JSON null is not NULL", "json", "json", plain, results{"null": "null", null: null}},
	})
}
