package convert

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

type settings = schema.Conversion

const (
	misfit = "(misfit)"
	null   = "(null)"
)

func typeOf(text string) schema.Type {
	t, err := schema.ParseType(text)
	if err != nil {
		panic(err)
	}
	return t
}

func mapping(from, to string, with settings) schema.Mapping {
	return mappingOf(schema.Column{Name: "c", Type: typeOf(from)}, typeOf(to), with)
}

// mappingOf finds the sources of members by name, or else in JSON text.
func mappingOf(source schema.Column, to schema.Type, with settings) schema.Mapping {
	m := schema.Mapping{Source: source, Name: source.Name, Type: to, Nullable: true, Conversion: with}
	for _, wanted := range (schema.Column{Type: to}).Members() {
		from := schema.MemberOfJSON(wanted.Name)
		for _, member := range source.Members() {
			if member.Name == wanted.Name {
				from = member
			}
		}
		m.Members = append(m.Members, mappingOf(from, wanted.Type, settings{}))
	}
	return m
}

// batch takes values in their fixed spelling, which is JSON for lists and structs.
func batch(t schema.Type, values ...string) *vector.Vector {
	if t.Kind.IsNested() {
		converter, err := New(mapping("json", t.String(), settings{}))
		if err != nil {
			panic(err)
		}
		v, _, err := converter.Convert(batch(typeOf("json"), values...))
		if err != nil {
			panic(err)
		}
		return v
	}
	v, decode := vector.New(t), NewDecoder(t)
	for _, value := range values {
		if value == null {
			v.AppendNull()
		} else {
			decode([]byte(value), v)
		}
	}
	return v
}

// converted returns the spelling of what a value becomes.
func converted(m schema.Mapping, value string) string {
	converter, err := NewKeyed(m, rfcKey)
	if err != nil {
		return err.(*SettingError).Code //nolint:errorlint // New promises it
	}
	out, _, err := converter.Convert(batch(ReadType(m.Source, ReadForm(m)), value))
	switch {
	case err != nil:
		return misfit
	case out.Null[0]:
		return null
	}
	return string(NewSpeller(m.Type)(nil, out, 0))
}

// results gives what each value becomes: its spelling, misfit, null or the code of a SettingError.
type results map[string]string

type conversion struct {
	name, from, to string
	with           settings
	want           results
}

var (
	plain   = settings{}
	nearest = settings{OnMisfit: schema.Nearest}
	setNull = settings{OnMisfit: schema.SetNull}
)

func masked(mask string) settings { return settings{Mask: mask} }

// checkConversions runs cases whose source delivers its values in a form.
func checkConversions(t *testing.T, form schema.Form, cases []conversion) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			m := mappingOf(schema.Column{Name: "c", Type: typeOf(c.from), Form: form}, typeOf(c.to), c.with)
			for value, want := range c.want {
				if got := converted(m, value); got != want {
					t.Errorf("%s %q to %s: got %s, want %s", c.from, value, c.to, got, want)
				}
			}
		})
	}
}

func TestAMisfitNamesTheColumnTheValueAndTheFix(t *testing.T) {
	required := func(m schema.Mapping) schema.Mapping {
		m.Nullable = false
		return m
	}
	dash := settings{NullValues: []string{"-"}}
	for _, c := range []struct {
		name             string
		mapping          schema.Mapping
		value, says, fix string
	}{
		{"too long", mapping("string", "string(2)", plain), "abc", `"c": "abc" is longer than the 2 char`, "length: 0"},
		{"too many bytes", mapping("string", "binary(2)", plain), "日", "longer than the 2 bytes", "nearest"},
		{"too fine", mapping("string", "decimal(3,1)", plain), "0.25", "after the point", "raise scale"},
		{"too large", mapping("string", "decimal(3,1)", plain), "100", "before the point", "raise precision"},
		{"nothing is near", mapping("string", "int8", nearest), "x", "not a number", "set on_misfit: set_null"},
		{"padded", mapping("string", "int8", plain), " 7", "spaces around it", "trim: true"},
		{"long value", mapping("string", "uuid", plain), strings.Repeat("x", 999), `x"... (999 bytes)`, "string"},
		{"rejected by the driver", mapping("date", "date", plain), "0000-00-00", "not a real date", "type: string"},
		{"NULL", required(mapping("int8", "int8", plain)), null, "NULL is not allowed", "nullable: true"},
		{"null value", required(mapping("string", "int8", dash)), "-", "means NULL", "nullable: true"},
		{"field", mapping("json", "list<struct<n: int8>>", plain), `[{"n":300}]`, `"c[].n": "300"`, "wider"},
	} {
		t.Run(c.name, func(t *testing.T) {
			converter, err := New(c.mapping)
			if err != nil {
				t.Fatal(err)
			}
			_, _, err = converter.Convert(batch(c.mapping.Source.Type, c.value))
			got, ok := errors.AsType[*Misfit](err)
			if !ok || !strings.Contains(got.Error(), c.says) || !strings.Contains(got.Fix, c.fix) {
				t.Errorf("got %v, want %q and the fix %q", err, c.says, c.fix)
			}
		})
	}
}

func TestEachBatchCountsItsMisfitsAndSamplesAFew(t *testing.T) {
	converter, err := New(mapping("string", "int8", setNull))
	if err != nil {
		t.Fatal(err)
	}
	in := batch(typeOf("string"), "1", "a", "b", "c", null, "300", "e", "f", "g", "2")
	for range 2 {
		out, report, err := converter.Convert(in)
		if err != nil || report.Count != 7 || len(report.Samples) != maxSamples {
			t.Fatalf("got %+v, %v", report, err)
		}
		if first := report.Samples[0]; first.Row != 1 || first.Value != `"a"` {
			t.Errorf("the first sample is %+v", first)
		}
		if want := []int64{1, 0, 0, 0, 0, 0, 0, 0, 0, 2}; !slices.Equal(out.Ints, want) {
			t.Errorf("got %v, want %v", out.Ints, want)
		}
	}
}

func TestACharacterSplitBetweenTwoValuesIsAMisfit(t *testing.T) {
	converter, err := New(mapping("string", "string", setNull))
	if err != nil {
		t.Fatal(err)
	}
	in := vector.New(typeOf("string"))
	in.AppendBytes([]byte("é")[:1])
	in.AppendBytes([]byte("é")[1:])
	if _, report, err := converter.Convert(in); err != nil || report.Count != 2 {
		t.Errorf("got %+v, %v", report, err)
	}
}

// A rejected value makes the converter copy the others one by one.
func TestValuesBesideARejectAreKept(t *testing.T) {
	for spelling, value := range map[string]string{
		"int64": "-7", "float64": "0.5", "decimal(40,1)": "1.5", "interval": "P1D", "json": "[ 1 ]",
	} {
		t.Run(spelling, func(t *testing.T) {
			converter, err := New(mapping(spelling, spelling, setNull))
			if err != nil {
				t.Fatal(err)
			}
			out, _, err := converter.Convert(batch(typeOf(spelling), "?", value))
			if err != nil {
				t.Fatal(err)
			}
			if got := string(NewSpeller(typeOf(spelling))(nil, out, 1)); !out.Null[0] || got != value {
				t.Errorf("got %s after the NULLs %v, want %s", got, out.Null, value)
			}
		})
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
	"hash":      {mapping("string", "string(64)", settings{Redact: schema.Hash, Case: schema.LowerCase}), "Ada@x.org"},
	"cover":     {mapping("string", "string", settings{Redact: schema.Cover, KeepLast: 4}), "4000123412345678"},
}

func hotPath(t testing.TB, name string) (convert func()) {
	path := hotPaths[name]
	converter, err := NewKeyed(path.Mapping, rfcKey)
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
