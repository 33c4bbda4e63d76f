package schema

import "testing"

func TestFindingsGiveThePlaceAndTheFix(t *testing.T) {
	for _, c := range []struct {
		name    string
		finding Finding
		want    string
	}{
		{"bare", Finding{Severity: Error, Code: "source", Message: "it is gone"}, "error [source] it is gone"},
		{
			"file without a line",
			Finding{Severity: Warning, Code: "empty_profile", Message: "no rules", Position: Position{File: "p.yaml"}},
			"warning [empty_profile] p.yaml: no rules",
		},
		{
			"everything",
			Finding{
				Severity: Error, Code: "target_name", Target: "bigquery", Column: "a.b", Message: "it has a dot",
				Fix: "set rename", Position: Position{File: "p.yaml", Line: 3},
			},
			`error [target_name] p.yaml:3: bigquery: column "a.b": it has a dot; set rename`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := c.finding.String(); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestWarningsAreNoErrors(t *testing.T) {
	findings := []Finding{{Severity: Warning}, {Severity: Error}}
	if HasErrors(findings[:1]) || !HasErrors(findings) {
		t.Errorf("got %t for a warning, and %t with an error", HasErrors(findings[:1]), HasErrors(findings))
	}
}
