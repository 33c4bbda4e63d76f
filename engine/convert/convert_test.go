package convert

import (
	"errors"
	"testing"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

type settings = schema.Conversion

const (
	misfit = "(misfit)"
	null   = "(null)"
)

func mapping(from, to string, with settings) schema.Mapping {
	source, sourceErr := schema.ParseType(from)
	target, targetErr := schema.ParseType(to)
	if err := errors.Join(sourceErr, targetErr); err != nil {
		panic(err)
	}
	m := schema.Unchanged(schema.Column{Name: "c", Type: target, Nullable: true})
	m.Source.Type, m.Conversion = source, with
	return m
}

func batch(t schema.Type, values ...string) *vector.Vector {
	v, decode := vector.New(t), NewDecoder(t)
	for _, value := range values {
		decode([]byte(value), v)
	}
	return v
}

// converted returns the spelling of what a value becomes.
func converted(m schema.Mapping, value string) string {
	converter, err := New(m)
	if err != nil {
		return err.(*SettingError).Code //nolint:errorlint // New promises it
	}
	out, _, err := converter.Convert(batch(m.Source.Type, value))
	switch {
	case err != nil:
		return misfit
	case out.Null[0]:
		return null
	}
	return string(NewSpeller(m.Type)(nil, out, 0))
}

func TestConversions(t *testing.T) {
	nearest, setNull := settings{OnMisfit: schema.Nearest}, settings{OnMisfit: schema.SetNull}
	for _, c := range []struct {
		from, to string
		with     settings
		values   map[string]string
	}{
		{"string", "timestamptz", settings{Mask: "yyyy-MM-dd HH:mm:ss.SSS XXX"}, map[string]string{
			"2024-02-29 13:05:00.250 +05:30": "2024-02-29T07:35:00.25Z", "2023-02-29 13:05:00.250 Z": misfit, "2024-02-29": misfit}},
		{"string", "date", settings{Mask: "dd MMM yy"}, map[string]string{"05 Mar 68": "2068-03-05", "05 MAR 69": "1969-03-05"}},
		{"string", "date", settings{Mask: "EEEE, d. MMMM yyyy", Locale: "de"}, map[string]string{"Freitag, 1. März 2024": "2024-03-01", "Montag, 1. März 2024": misfit}},
		{"string", "date", settings{Mask: "d MMM yyyy", Locale: "fr"}, map[string]string{"3 févr. 2024": "2024-02-03", "3 août 2024": "2024-08-03"}},
		{"string", "date", settings{Mask: "d 'de' MMMM 'de' yyyy", Locale: "es"}, map[string]string{"3 de enero de 2024": "2024-01-03"}},
		{"string", "date", settings{Mask: "d MMMM yyyy", Locale: "it"}, map[string]string{"3 giugno 2024": "2024-06-03"}},
		{"string", "date", settings{Mask: "d MMMM yyyy", Locale: "pt-BR"}, map[string]string{"3 março 2024": "2024-03-03"}},
		{"string", "date", settings{Mask: "d MMM yyyy", Locale: "nl"}, map[string]string{"3 mrt 2024": "2024-03-03"}},
		{"string", "date", settings{Mask: "dd/MM/yyyy", Lenient: true}, map[string]string{" 1-2-2024 ": "2024-02-01", "30.2.2024": misfit, "112024": misfit}},
		{"string", "time", settings{Mask: "h:mm a"}, map[string]string{"12:05 AM": "00:05:00", "1:05 pm": "13:05:00", "13:05 PM": misfit}},
		{"string", "timestamp", settings{Mask: "iso8601"}, map[string]string{"2024-01-02T03:04:05.0000001": misfit, "2024-01-02 03:04": "2024-01-02T03:04:00"}},
		{"string", "timestamp", settings{}, map[string]string{"": "missing_mask"}},
		{"string", "date", settings{Mask: "YYYY-mm-dd"}, map[string]string{"": "bad_mask"}},
		{"int64", "timestamptz", settings{Mask: "epoch_millis"}, map[string]string{"-1": "1969-12-31T23:59:59.999Z", "9223372036854775807": misfit}},
		{"int32", "date", settings{Mask: "yyyyMMdd"}, map[string]string{"20240229": "2024-02-29", "0": misfit}},
		{"timestamp", "timestamptz", settings{TimeZone: "America/New_York"}, map[string]string{
			"2024-03-10T02:30:00": misfit, "2024-11-03T01:30:00": "2024-11-03T05:30:00Z"}},
		{"timestamptz", "timestamp", settings{TimeZone: "Asia/Tokyo"}, map[string]string{"2024-01-01T20:00:00Z": "2024-01-02T05:00:00"}},
		{"timestamp", "date", settings{}, map[string]string{"2024-01-01T00:00:00": "2024-01-01", "2024-01-01T00:00:01": misfit}},
		{"date", "date", nearest, map[string]string{"0000-00-00": misfit, "infinity": "9999-12-31"}},
		{"date", "date", setNull, map[string]string{"2023-07-00": null, "0001-01-01": "0001-01-01"}},
		{"time", "interval", settings{}, map[string]string{"100:00:00": "PT100H", "-01:30:00": "PT-1H-30M"}},
		{"string", "decimal(10,2)", settings{Locale: "de"}, map[string]string{"1.234,5": "1234.50", "1.5": misfit, "0,001": misfit}},
		{"string", "decimal(10,2)", settings{Mask: "#,##0.00;(#,##0.00)"}, map[string]string{"(1,234.50)": "-1234.50", "-1.00": misfit}},
		{"string", "decimal(10,2)", settings{CurrencySymbol: "$", GroupingSymbol: ",", NullValues: []string{"n/a"}, Trim: true}, map[string]string{
			"-$1,000": "-1000.00", " n/a ": null, "1,5": misfit}},
		{"string", "decimal(76,38)", settings{}, map[string]string{
			"12345678901234567890123456789012345678.12345678901234567890123456789012345678": "12345678901234567890123456789012345678.12345678901234567890123456789012345678"}},
		{"decimal(10,3)", "decimal(4,2)", nearest, map[string]string{"1.005": "1.01", "-1.005": "-1.01", "99.995": "99.99", "-500": "-99.99", "NaN": misfit}},
		{"int64", "float64", settings{}, map[string]string{"9007199254740992": "9007199254740992", "9007199254740993": misfit}},
		{"string", "float64", settings{}, map[string]string{
			"0.30000000000000004": "0.30000000000000004", "0.10000000000000001": "0.1", "0.100000000000000001": misfit, "1e-400": misfit, "3e-324": misfit, "2e308": misfit, "0.0": "0"}},
		{"float64", "float32", settings{}, map[string]string{"0.5": "0.5", "0.1": misfit, "NaN": "NaN"}},
		{"uint64", "int64", settings{}, map[string]string{"9223372036854775807": "9223372036854775807", "9223372036854775808": misfit}},
		{"int16", "int8", nearest, map[string]string{"-129": "-128", "300": "127"}},
		{"int8", "bool", settings{}, map[string]string{"1": "true", "0": "false", "5": misfit, "-1": misfit}},
		{"string", "bool", settings{TrueValues: []string{"J"}, FalseValues: []string{"N"}}, map[string]string{"j": "true", "N": "false", "true": misfit}},
		{"string", "string(2)", settings{}, map[string]string{"日本": "日本", "abc": misfit}},
		{"string", "string(2)", nearest, map[string]string{"日本語": "日本"}},
		{"string", "uuid", settings{}, map[string]string{"{0B6F3C1E8A544C0E9D3B5F1A7E2C9B10}": "0b6f3c1e-8a54-4c0e-9d3b-5f1a7e2c9b10", "0b6f": misfit}},
		{"binary(16)", "uuid", settings{}, map[string]string{"0123456789abcdef": "30313233-3435-3637-3839-616263646566", "short": misfit}},
		{"string", "json", settings{}, map[string]string{`{"n":9007199254740993}`: `{"n":9007199254740993}`, "{": misfit}},
		{"binary", "string", settings{}, map[string]string{"\x00\xff": "00ff"}},
		{"uuid", "date", settings{}, map[string]string{"": "no_conversion"}},
	} {
		for value, want := range c.values {
			if got := converted(mapping(c.from, c.to, c.with), value); got != want {
				t.Errorf("%s %q to %s with %+v: got %s, want %s", c.from, value, c.to, c.with, got, want)
			}
		}
	}
}

func TestALocaleNeverReadsATypedValuesText(t *testing.T) {
	m := mapping("string", "decimal(10,3)", settings{Locale: "de"})
	m.Source.Fidelity = schema.LogicalString // an unbounded numeric
	if got := converted(m, "1.234"); got != "1.234" {
		t.Errorf("got %s", got)
	}
}

const batchSize = 4096

var hotPaths = map[string]struct {
	schema.Mapping
	value string
}{
	"timestamp": {mapping("string", "timestamp", settings{Mask: "yyyy-MM-dd HH:mm:ss"}), "2024-02-29 13:05:09"},
	"decimal":   {mapping("string", "decimal(18,2)", settings{Locale: "en"}), "1,234,567.89"},
}

func hotPath(t testing.TB, name string) (convert func()) {
	path := hotPaths[name]
	converter, err := New(path.Mapping)
	if err != nil {
		t.Fatal(err)
	}
	in := vector.New(path.Source.Type)
	for range batchSize {
		in.AppendBytes([]byte(path.value))
	}
	return func() {
		if _, _, err := converter.Convert(in); err != nil {
			t.Fatal(err)
		}
	}
}

func TestValuesAreConvertedWithoutAllocating(t *testing.T) {
	for name := range hotPaths {
		if allocations := testing.AllocsPerRun(3, hotPath(t, name)); allocations > 0 {
			t.Errorf("%s: %v allocations in a batch", name, allocations)
		}
	}
}

func BenchmarkText(b *testing.B) {
	for name := range hotPaths {
		b.Run(name, func(b *testing.B) {
			convert := hotPath(b, name)
			b.ReportAllocs()
			for b.Loop() {
				convert()
			}
			b.ReportMetric(float64(b.N)*batchSize/b.Elapsed().Seconds()/1e6, "Mvalues/s")
		})
	}
}
