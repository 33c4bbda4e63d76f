package mysql

import (
	"database/sql/driver"
	"testing"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

func TestDecoders(t *testing.T) {
	for name, c := range map[string]struct {
		resultType, into string
		value            driver.Value
		want             string
	}{
		"the least tinyint":      {"TINYINT", "int8", int64(-128), "-128"},
		"never wrapped":          {"SMALLINT", "int8", int64(128), "misfit 128"},
		"a bool":                 {"TINYINT", "bool", int64(1), "true"},
		"5 is no bool":           {"TINYINT", "bool", int64(5), "misfit 5"},
		"a small unsigned":       {"UNSIGNED BIGINT", "uint64", int64(258), "258"},
		"the greatest unsigned":  {"UNSIGNED BIGINT", "uint64", []byte("18446744073709551615"), "18446744073709551615"},
		"-1 is not unsigned":     {"BIGINT", "uint64", int64(-1), "misfit -1"},
		"an integer is scaled":   {"BIGINT", "decimal(5,2)", int64(7), "7.00"},
		"a float keeps its bits": {"FLOAT", "float64", float32(0.1), "0.10000000149011612"},
		"a double":               {"DOUBLE", "float64", 0.1, "0.1"},
		"a double as a decimal":  {"DOUBLE", "decimal(5,2)", 1.5, "1.50"},
		"a decimal":              {"DECIMAL", "decimal(5,2)", []byte("-0.10"), "-0.10"},
		"the first date":         {"DATE", "date", []byte("0001-01-01"), "0001-01-01"},
		"the zero date":          {"DATE", "date", []byte("0000-00-00"), "misfit 0000-00-00"},
		"a zero day":             {"DATE", "date", []byte("2023-07-00"), "misfit 2023-07-00"},
		"a wall clock":           {"DATETIME", "timestamp", []byte("2024-03-10 02:30:00"), "2024-03-10T02:30:00"},
		"over a day":             {"TIME", "time", []byte("100:00:00"), "misfit 100:00:00"},
		"a negative time":        {"TIME", "time", []byte("-01:30:00"), "misfit -01:30:00"},
		"as an interval":         {"TIME", "interval", []byte("100:00:00"), "PT100H"},
		"text with NUL":          {"VARCHAR", "string", []byte("a\x00b"), "a\x00b"},
		"empty text":             {"ENUM", "string", []byte{}, ""},
		"WKB without its SRID":   {"GEOMETRY", "binary", []byte{0xe6, 0x10, 0, 0, 1, 2}, "0102"},
		"an unexpected Go type":  {"TINYINT", "bool", true, "misfit ?"},
	} {
		t.Run(name, func(t *testing.T) {
			wanted, err := schema.ParseType(c.into)
			if err != nil {
				t.Fatal(err)
			}
			out := vector.New(wanted)
			newDecoder(c.resultType, wanted)(c.value, out)
			got := "NULL"
			if reject, found := out.RejectAt(0); found {
				got = "misfit " + reject.Text
			} else if !out.Null[0] {
				got = string(convert.NewSpeller(wanted)(nil, out, 0))
			}
			if got != c.want || out.Len() != 1 {
				t.Errorf("got %q, the first of %d values; want %q", got, out.Len(), c.want)
			}
		})
	}
}
