package profile

import (
	"fmt"
	"strings"
	"testing"
)

func TestProfilesAreBounded(t *testing.T) {
	aliased := func(rule string, times int) string {
		return "rules: [&r " + rule + strings.Repeat(", *r", times) + "]"
	}
	named := func(pattern string) string { return `{match: {name: "` + pattern + `"}}` }
	renamed := func(template string) string { return `{match: {name: "*"}, target: {rename: '` + template + `'}}` }
	repeats := strings.Repeat("a{1000}", 50)
	const tooLarge = "p.yaml:1: the profile's regular expressions"
	for _, c := range []struct{ name, text, want string }{
		{"aliased regexp", aliased(named("/"+strings.Repeat("(a|b)c*", 5000)+"/"), 20_000), "64 MiB of text"},
		{"regexps", aliased(named("/"+repeats+"/"), 2000), tooLarge},
		{"regexps in conditions", aliased(`{match: {when: 'name matches "`+repeats+`"'}}`, 2000), tooLarge},
		{"scope", `scope: {table: [&p "/` + repeats + `/"` + strings.Repeat(", *p", 2000) + "]}", tooLarge},
		{"templates", aliased(renamed("{{range 999}}{{end}}x"), 100_000), tooLarge},
		{"rename", aliased(renamed("{{range 99999}}{{end}}x"), 0), "too much work"},
		{"many plain rules", aliased(renamed("{{ .Name | snakecase }}"), 2000), "<nil> []"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, err := Parse("p.yaml", []byte(c.text))
			got := fmt.Sprint(err)
			if err == nil {
				got = fmt.Sprint(err, p.Findings)
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("want %q in %.300s", c.want, got)
			}
		})
	}
}

func TestALongHeaderCanBeRenamed(t *testing.T) {
	const rename = `{{ regexReplaceAll "[^a-z0-9]+" (snakecase .Name) "_" | regexFind "^.{1,255}" }}`
	p := mustParse(t, "p", `rules: [{match: {name: "*"}, target: {rename: '`+rename+`'}}]`)
	table := tableOf(strings.Repeat("How/are/you?", 200) + " bool")
	if result := Resolve(Request{Table: table, Profiles: []*Profile{p}}); len(result.Findings) > 0 {
		t.Errorf("got %.300v", result.Findings)
	}
}

func TestACostlyRenameIsReportedOnce(t *testing.T) {
	const rename = `{{if ne .Name "name"}}{{range 99999}}{{end}}{{end}}{{.Name}}`
	p := mustParse(t, "p", `rules: [{match: {name: "*"}, target: {rename: '`+rename+`'}}]`)
	result := Resolve(Request{Table: tableOf("a bool", "b bool", "c bool"), Profiles: []*Profile{p}})
	if len(result.Findings) != 1 || result.Findings[0].Code != "bad_template" {
		t.Errorf("got %v", result.Findings)
	}
}
