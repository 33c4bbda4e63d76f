package profile

import (
	"slices"
	"testing"

	"github.com/typejig/typejig/internal/yamlfile"
)

func TestFindingsNameTheirField(t *testing.T) {
	table := tableOf("id int64", "note string", "code string(8)", "price decimal(10,2)")
	const first = `rules: [{match: {name: none}}, ` // on the same line, which then tells nothing
	for _, c := range []struct{ name, profile, want string }{
		{"a match's type", first + `{match: {type: nope}, target: {type: string}}]`, "/rules/1/match/type"},
		{"a target's type", first + `{match: {type: string}, target: {type: nope}}]`, "/rules/1/target/type"},
		{"no match", first + `{target: {trim: true}}]`, "/rules/1/match"},
		{"a native pattern", first + `{match: {name: a, native: "/(/"}}]`, "/rules/1/match/native"},
		{"a condition", first + `{match: {when: "lngth > 1"}}]`, "/rules/1/match/when"},
		{"a rule's accept", first + `{match: {name: a}, accept: [x]}]`, "/rules/1/accept"},
		{"a target's accept", first + `{match: {name: a}, target: {accept: [x]}}]`, "/rules/1/target/accept"},
		{"a mask", first + `{match: {name: note}, target: {type: date, mask: "%Y"}}]`, "/rules/1/target/mask"},
		{"a missing mask", first + `{match: {name: note}, target: {type: date}}]`, "/rules/1/target/type"},
		{"a column's scale", first + `{match: {name: price}, target: {scale: 11}}]`, "/rules/1/target/scale"},
		{"a narrowing length", first + `{match: {name: code}, target: {length: 2}}]`, "/rules/1/target/length"},
		{"a narrowing type", first + `{match: {name: code}, target: {type: string(2)}}]`, "/rules/1/target/type"},
		{"a clash of names", first + `{match: {name: note}, target: {rename: code}}]`, "/rules/1/target/rename"},
		{"a dropped key", first + `{match: {name: id}, target: {drop: true}}]`, "/rules/1/target/drop"},
		{"a single rule", `rules: {match: {name: a}, target: {case: up}}`, "/rules/0/target/case"},
		{"a scope", `{scope: {kinds: [pg]}, rules: [{match: {name: a}}]}`, "/scope/kinds"},
		{"match_on", `{match_on: x, rules: [{match: {name: a}}]}`, "/match_on"},
		{"a table's name", `target_table: "{{ .Nope }}"`, "/target_table"},
		{"an added value", `add: [{name: a, constant: x}, {name: b, value: now}]`, "/add/1/value"},
		{"an added name", `add: [{name: note, constant: x}]`, "/add/0/name"},
		{"an assertion", `require: [{name: a, assert: "nope"}]`, "/require/0/assert"},
		{"a broken requirement", `require: [{name: a, match: {name: id}, assert: nullable}]`, "/require/0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			findings := Resolve(Request{Table: table, Profiles: []*Profile{mustParse(t, "p", c.profile)}}).Findings
			if len(findings) != 1 || findings[0].Field != c.want {
				t.Errorf("got %#v, want one finding at %s", findings, c.want)
			}
		})
	}
}

func TestAnOverridesFindingsLieUnderItsField(t *testing.T) {
	overrides := map[string]Override{"a/b": {Target: Target{Type: new("nope")}, Field: "/exports/0/columns/a~1b"}}
	findings := Resolve(Request{Table: tableOf("a/b int64"), Overrides: overrides}).Findings
	if len(findings) != 1 || findings[0].Field != "/exports/0/columns/a~1b/type" {
		t.Errorf("got %#v", findings)
	}
}

func TestWhatCannotBeReadHasItsField(t *testing.T) {
	_, err := Parse("p.yaml", []byte(`rules: [{target: {length: 1}}, {target: {length: many, a/b: 1}}]`))
	var fields []string
	for _, f := range yamlfile.Findings(err) {
		fields = append(fields, f.Field)
	}
	if want := []string{"/rules/1/target/length", "/rules/1/target/a~1b"}; !slices.Equal(fields, want) {
		t.Errorf("got %v, want %v", fields, want)
	}
}
