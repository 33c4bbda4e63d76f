package convert

import (
	"testing"

	"github.com/typejig/typejig/engine/schema"
)

func TestTextAndBytes(t *testing.T) {
	const id = "0b6f3c1e-8a54-4c0e-9d3b-5f1a7e2c9b10"
	bools := func(yes, no string) settings { return settings{TrueValues: []string{yes}, FalseValues: []string{no}} }
	checkConversions(t, schema.TypedForm, []conversion{
		{"default bools", "string", "bool", plain, results{"YES": "true", "off": "false", "2": misfit}},
		{"own bools", "string", "bool", bools("J", "N"), results{"j": "true", "N": "false", "true": misfit}},
		{"bools that clash", "string", "bool", bools("x", "X"), results{"": "bad_setting"}},
		{"length in characters", "string", "string(2)", plain, results{"日本": "日本", "abc": misfit}},
		{"cut between characters", "string", "string(2)", nearest, results{"日本語": "日本"}},
		{"spaces stay", "string", "string", settings{Lenient: true}, results{" 7 ": " 7 "}},
		{"invalid UTF-8", "string", "string", nearest, results{"\xff": misfit}},
		{"uuid", "string", "uuid", plain, results{
			"{0B6F3C1E8A544C0E9D3B5F1A7E2C9B10}": id, id: id,
			"0b6f": misfit, "g" + id[1:]: misfit, id[:8] + "_" + id[9:]: misfit,
		}},
		{"bytes to uuid", "binary(16)", "uuid", plain, results{
			"0123456789abcdef": "30313233-3435-3637-3839-616263646566", "short": misfit,
		}},
		{"uuid to bytes", "uuid", "binary", plain, results{id: "0b6f3c1e8a544c0e9d3b5f1a7e2c9b10"}},
		{"JSON is not parsed", "string", "json", plain, results{
			`{"n":9007199254740993}`: `{"n":9007199254740993}`, "{": misfit,
		}},
		{"bytes to hex", "binary", "string", plain, results{"\x00\xff": "00ff"}},
	})
}

func TestPublishedTypesRefuseWhatInferenceWouldReadAnotherWay(t *testing.T) {
	checkConversions(t, schema.TextForm, []conversion{
		{"codes", "int64", "int64", plain, results{
			"1067": "1067", "0": "0", "-5": "-5", "01067": misfit, "-01": misfit, "+4915": misfit, "12E3": misfit,
		}},
		{"point after whole numbers", "int64", "decimal(9,3)", plain, results{
			"2.000": misfit, "2.00": "2.000", "0.125": "0.125", "1234.000": "1234.000", ".125": "0.125",
		}},
		{"point after fractions", "decimal(9,3)", "decimal(9,3)", plain, results{"2.000": "2.000"}},
		{"point by a locale", "int64", "int64", settings{Locale: "de"}, results{"2.000": "2000"}},
		{"zeros by a mask", "int64", "int64", masked("00000"), results{"01067": "1067"}},
		{"offset appears", "timestamp", "timestamp", plain, results{
			"2024-01-02 03:04": "2024-01-02T03:04:00", "2024-01-02 03:04Z": misfit,
		}},
		{"offset is missing", "timestamptz", "timestamptz", plain, results{
			"2024-01-02 03:04+01": "2024-01-02T02:04:00Z", "2024-01-02 03:04": misfit,
		}},
		{"zone for a missing offset", "timestamptz", "timestamptz", settings{TimeZone: "+01:00"}, results{
			"2024-01-02 03:04": "2024-01-02T02:04:00Z",
		}},
		{"original text", "decimal(18,2)", "string", plain, results{"1.5": "1.5", " 7 ": " 7 "}},
	})
}
