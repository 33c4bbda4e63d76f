package inspect

import (
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
)

func mapping(from, to string) schema.Mapping {
	m := schema.Unchanged(schema.Column{Name: "c", Type: typeOf(to), Nullable: true})
	m.Source.Type = typeOf(from)
	return m
}

// observe gives a proposer each value as a batch of its own, with misfits as NULL, and says if there were any.
func observe(t *testing.T, m schema.Mapping, values ...string) (p *Proposer, misfits bool) {
	t.Helper()
	counting := m
	counting.Conversion.OnMisfit = schema.SetNull
	converter, err := convert.New(counting)
	if err != nil {
		t.Fatal(err)
	}
	p = NewProposer(m)
	for _, value := range values {
		source := batch(convert.ReadType(m.Source, m.Source.Form), value)
		mapped, report, err := converter.Convert(source)
		if err != nil {
			t.Fatal(err)
		}
		p.Observe(source, mapped)
		misfits = misfits || report.Count > 0
	}
	return p, misfits
}

type proposal struct {
	name    string
	mapping schema.Mapping
	// values are separated by "|".
	values, want string
}

func checkProposals(t *testing.T, cases []proposal) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			p, misfits := observe(t, c.mapping, strings.Split(c.values, "|")...)
			if got := p.Propose(misfits); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func sized(spelling string) string { return `{type: "` + spelling + `", accept: [narrowing]}` }

func TestProposalsForText(t *testing.T) {
	text, jsonText := mapping("string", "string"), mapping("string", "string")
	jsonText.Source.Form = schema.JSONForm
	mostlyNumbers := text
	mostlyNumbers.Source.Advice = &schema.Finding{Code: "mostly_numbers"}
	const id = "0b6f3c1e-8a54-4c0e-9d3b-5f1a7e2c9b10"
	checkProposals(t, []proposal{
		{"no values", text, null, ""},
		{"already sized", mapping("string(9)", "string(9)"), "a", ""},
		{"not text", mapping("int64", "int64"), "1", ""},
		{"short", text, "a|bc", sized("string(16)")},
		{"room to grow, in characters", text, "a|" + strings.Repeat("日", 32), sized("string(64)")},
		{"JSON string without its quotes", jsonText, `"` + strings.Repeat("x", 15) + `"`, sized("string(16)")},
		{"uuid", text, id + "|" + null, "{type: uuid}"},
		{"hash", text, strings.ReplaceAll(id, "-", ""), sized("string(64)")},
		{"documents", text, `{"a":1}|[]`, "{type: json}"},
		{"numbers are no documents", text, "12|[]", sized("string(16)")},
		{"bool", text, "1|0|true", "{type: bool, accept: [bool_conversion]}"},
		{"one word is no truth", text, "no|no", sized("string(16)")},
		{"a few digits are no truths", text, "0|1|0", sized("string(16)")},
		{"many letters are", text, strings.Repeat("N|Y|", 5) + "N", "{type: bool, accept: [bool_conversion]}"},
		{"only placeholders", text, "n/a|-", sized("string(16)")},
		{"dates and a placeholder", text, "25/06/2024|n/a", `{type: date, mask: "d/M/yyyy", null_values: ["n/a"]}`},
		{"numbers and placeholders", mostlyNumbers, "1|2.5|N/A|-", `{type: "decimal(18,2)", null_values: ["-","N/A"]}`},
		{"numbers and a word", mostlyNumbers, "1|2|many", sized("string(16)")},
		{"day first", text, "05/06/2024|25/06/2024", `{type: date, mask: "d/M/yyyy"}`},
		{"day or month first", text, "05/06/2024|07/08/2024", sized("string(16)")},
		{"one value is no date", text, "25/06/2024|soon", sized("string(16)")},
		{"month names", text, "5 Mar 2024", `{type: date, mask: "d MMM yyyy", locale: en}`},
		{"offsets", text, "25.6.2024 9:30+02:00", `{type: timestamptz, mask: "d.M.yyyy H:mm[:ss]XXX"}`},
	})
}

func TestProposalsForUnboundedNumerics(t *testing.T) {
	numeric := mapping("string", "string")
	numeric.Source.NumberText, numeric.Source.Fidelity = true, schema.LogicalString
	checkProposals(t, []proposal{
		{"small", numeric, "7|0.125|-3.00000000001", sized("decimal(18,11)")},
		{"18 digits", numeric, "-1234567890123456|0.25", sized("decimal(18,2)")},
		{"19 digits", numeric, "12345678901234567|0.25", sized("decimal(38,2)")},
		{"77 digits", numeric, strings.Repeat("9", 77), sized("string(128)")},
		{"NaN", numeric, "1|NaN", sized("string(16)")},
	})
}

func TestProposalsThatEndMisfits(t *testing.T) {
	fromText := func(to string) schema.Mapping { return mapping("string", to) }
	required := mapping("int64", "int64")
	required.Nullable = false
	overridden := fromText("int16")
	overridden.Name, overridden.Conversion = "total", schema.Conversion{Locale: "de", Trim: true}
	overridden.DecidedBy = map[string]string{
		"locale": "override", "rename": "override", "nullable": "override", "trim": "house/#1",
	}
	checkProposals(t, []proposal{
		{"wider integer", fromText("int8"), "1|300", `{type: "int32"}`},
		{"fraction", fromText("int32"), "1|2.125", `{type: "decimal(18,4)"}`},
		{"a placeholder", fromText("int32"), "1|n/a", `{type: "int32", null_values: ["n/a"]}`},
		{"a placeholder and a fraction", fromText("int32"), "1.5|-", `{type: "decimal(18,2)", null_values: ["-"]}`},
		{"one bad cell", fromText("int32"), "1|2|3|x4", `{type: "int32", on_misfit: quarantine}`},
		{"many bad cells", fromText("int32"), "1|2|3|x4|x5", sized("string(16)")},
		{"longer text", fromText("string(2)"), "abc", sized("string(16)")},
		{"source's own type", mapping("int64", "int8"), "300", `{type: "int64"}`},
		{"source's unsized binary", mapping("binary", "binary(1)"), "ab", `{type: "binary", length: 0}`},
		{"zero date", mapping("date", "date"), "0000-00-00", "{type: string, length: 0}"},
		{"NULL in a required column", required, null + "|x", "{type: string, length: 0, nullable: true}"},
		{
			"the override's other settings stay", overridden, "40.000",
			`{type: "int32", nullable: true, locale: "de", rename: "total"}`,
		},
	})
}

func TestFailsAsItIs(t *testing.T) {
	m := mapping("string", "int8")
	m.Conversion.OnMisfit = schema.Nearest
	for value, want := range map[string]bool{"300": false, "many": true} {
		t.Run(value, func(t *testing.T) {
			if p, _ := observe(t, m, value); p.FailsAsItIs() != want {
				t.Errorf("got %t", !want)
			}
		})
	}
}
