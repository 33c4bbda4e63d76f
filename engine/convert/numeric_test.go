package convert

import (
	"testing"

	"github.com/typejig/typejig/engine/schema"
)

func TestTextToNumbers(t *testing.T) {
	const widest = "12345678901234567890123456789012345678.12345678901234567890123456789012345678"
	dollars := settings{CurrencySymbol: "$", GroupingSymbol: ",", NullValues: []string{"n/a"}, Trim: true}
	checkConversions(t, schema.TypedForm, []conversion{
		{"locale", "string", "decimal(10,2)", settings{Locale: "de"}, results{
			"1.234,5": "1234.50", "1.5": misfit, "0,001": misfit,
		}},
		{"negative form", "string", "decimal(10,2)", masked("#,##0.00;(#,##0.00)"), results{
			"(1,234.50)": "-1234.50", "-1.00": misfit,
		}},
		{"symbols", "string", "decimal(10,2)", dollars, results{"-$1,000": "-1000.00", " n/a ": null, "1,5": misfit}},
		{"76 digits", "string", "decimal(76,38)", plain, results{widest: widest}},
		{"floats keep every digit", "string", "float64", plain, results{
			"0.30000000000000004": "0.30000000000000004", "0.10000000000000001": "0.1", "0.100000000000000001": misfit,
			"1e-400": misfit, "3e-324": misfit, "2e308": misfit, "0.0": "0", "inf": "Infinity", "-Inf": "-Infinity",
		}},
		{"bad locale", "string", "int8", settings{Locale: "not one"}, results{"": "bad_locale"}},
		{"bad symbol", "string", "int8", settings{DecimalSymbol: "0"}, results{"": "bad_setting"}},
		{"bad mask", "string", "int8", masked("yyyy"), results{"": "bad_mask"}},
	})
}

func TestBetweenNumbers(t *testing.T) {
	checkConversions(t, schema.TypedForm, []conversion{
		{"nearest decimal", "decimal(10,3)", "decimal(4,2)", nearest, results{
			"1.005": "1.01", "-1.005": "-1.01", "99.995": "99.99", "-500": "-99.99", "NaN": misfit,
		}},
		{"past 2^53", "int64", "float64", plain, results{
			"9007199254740992": "9007199254740992", "9007199254740993": misfit,
		}},
		{"narrower float", "float64", "float32", plain, results{"0.5": "0.5", "0.1": misfit, "NaN": "NaN"}},
		{"wider float", "float32", "float64", plain, results{"16777216": "16777216"}},
		{"past int64", "uint64", "int64", plain, results{
			"9223372036854775807": "9223372036854775807", "9223372036854775808": misfit,
		}},
		{"unsigned", "int64", "uint64", plain, results{"0": "0", "-1": misfit}},
		{"nearest integer", "int16", "int8", nearest, results{"-129": "-128", "300": "127"}},
		{"nearest to a float", "float64", "int8", nearest, results{"-2.5": "-3", "-Infinity": "-128", "NaN": misfit}},
		{"to bool", "int8", "bool", plain, results{"1": "true", "0": "false", "5": misfit, "-1": misfit}},
		{"from bool", "bool", "decimal(2,1)", plain, results{"true": "1.0", "false": "0.0"}},
	})
}
