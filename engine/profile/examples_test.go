package profile

import (
	"strings"
	"testing"
)

func TestAProfilesOwnTestsSayWhatDiffers(t *testing.T) {
	const rules = `
rules:
  - {match: {name: total}, target: {type: "decimal(5,2)", locale: de}}
  - {match: {name: secret}, target: {drop: true}}
  - {match: {name: day}, target: {type: date}}
`
	const total = "column: {name: total, type: string}, "
	for _, c := range []struct{ name, test, want string }{
		{"bare type name", total + "expect: {type: decimal, scale: 2, findings: []}", ""},
		{"value in another spelling", total + `values: [{in: "1,5", out: "1.5"}, {is_null: true}]`, ""},
		{"expected error", "column: {name: day, type: string}, expect: {findings: [missing_mask]}", ""},
		{"attribute", total + "expect: {locale: fr}", `locale is "de", expected "fr"`},
		{"type", total + `expect: {type: "DECIMAL(6, 2)"}`, `expected "decimal(6,2)"`},
		{"fidelity", total + "expect: {fidelity: lossy}", `fidelity is "exact"`},
		{"missing finding", total + "expect: {findings: [lossy]}", "lossy is missing"},
		{"unexpected error", "column: {name: day, type: string}, expect: {type: date}", "unexpected error"},
		{"drop", "column: {name: secret, type: bool}, expect: {type: bool}", "drop is true"},
		{"value", total + `values: [{in: "1,5", out: "15"}]`, `gives "1.50", expected "15.00"`},
		{"no misfit", total + `values: [{in: "1", misfit: true}]`, "expected a misfit"},
		{"unexpected misfit", total + `values: [{in: x, out: "1"}]`, "unexpected misfit"},
		{"value without a result", total + `values: [{in: "1"}]`, "no expected result"},
		{"values of a list", `column: {name: c, type: "list<bool>"}, values: [{in: x}]`, "list or struct"},
		{"no expectation", "column: {name: total, type: string}", "expects nothing"},
		{"no type", "column: {name: total}, expect: {drop: true}", "needs a name and a type"},
	} {
		t.Run(c.name, func(t *testing.T) {
			results := mustParse(t, "p", rules+"tests: [{"+c.test+"}]").RunTests()
			got := strings.Join(results[0].Failures, "\n")
			if !strings.Contains(got, c.want) || (c.want == "" && got != "") {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
