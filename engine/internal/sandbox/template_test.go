package sandbox

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

type sample struct {
	Name    string
	Options map[string]string
	Next    *sample
}

func (sample) Wrap(outer, inner string) string { return outer + "(" + inner + ")" }

func parseDDL(source string) (*Templates, error) {
	text := yamlfile.Text{Value: source, Place: yamlfile.Place{Position: schema.Position{File: "t.yaml", Line: 7}}}
	return ParseTemplates(map[string]yamlfile.Text{"ddl": text}, nil)
}

func render(source string) (string, error) {
	templates, err := parseDDL(source)
	if err != nil {
		return "", err
	}
	return templates.Render("ddl", sample{Name: "OrderId"})
}

func TestTemplatesAreBounded(t *testing.T) {
	const (
		big      = `{{$s := printf "%999999d" 1}}{{$t := printf "%999999d" 2}}`
		tooLong  = "MiB of text"
		tooSlow  = "too much work"
		callsOne = `{{end}}{{template "r" $s}}`
	)
	loop := func(body string) string { return big + "{{range 999999}}" + body + "{{end}}" }
	format := func(verb string) string { return `{{printf "` + strings.Repeat(verb, 3000) + `" ` }
	for _, c := range []struct{ name, source, want string }{
		{"printf width", format("%999999[1]d") + "1}}", tooLong},
		{"printf star", format("%[1]*[1]d") + "999999}}", tooLong},
		{"printf precision", format("%.999999[1]f") + "1.5}}", tooLong},
		{"printf argument", big + format("%[1]s") + "$s}}", tooLong},
		{"printf list", `{{printf "%999999s" (splitList "" (printf "%3000d" 1))}}`, tooLong},
		{"snakecase", loop(`{{$x := snakecase $s}}`), tooSlow},
		{"eq", loop(`{{if eq $s $t}}{{end}}`), tooSlow},
		{"slice", loop(`{{if lt (slice $s 1) (slice $t 1)}}{{end}}`), tooSlow},
		{"index", loop(`{{index $.Options $s}}`), tooSlow},
		{"extending", loop(`{{$s = print $s "x"}}{{$kept := $s}}`), tooSlow},
		{"extending an item", loop(`{{range $x := list $s}}{{$x = print $x "x"}}{{end}}`), tooSlow},
		{"long body", loop("{{if 0}}" + strings.Repeat(`{{1}}`, 4000) + "{{end}}"), tooSlow},
		{"method", `{{$s := "x"}}{{range 99}}{{$s = $.Wrap $s $s}}{{end}}`, tooSlow},
		{"regexp match", big + `{{regexMatch " {1000} {1000}x" $s}}`, tooSlow},
		{"regexp compile", `{{range 999999}}{{regexMatch (print "a{1000}" .) ""}}{{end}}`, tooSlow},
		{"regexp rescan", big + `{{regexReplaceAll " *x| " $s ""}}`, tooSlow},
		{"regexp output", big + `{{regexReplaceAll ".+" $s "` + strings.Repeat("$0", 30) + `"}}`, tooLong},
		{"trimAll", big + `{{trimAll (print $s "é") (replace " " "é" $t)}}`, tooSlow},
		{"without", `{{$l := splitList "" (printf "%200000d" 1)}}{{without $l` +
			strings.Repeat(" 1", 9999) + "}}", tooSlow},
		{"recursion", big + `{{define "r"}}{{template "r" print . "x"}}` + callsOne, tooSlow},
		{"nesting", big + `{{define "r"}}` + strings.Repeat("{{if 1}}", 400) + `{{template "r"}}` +
			strings.Repeat("{{end}}", 400) + callsOne, "nests"},
		{"source", strings.Repeat("{{1}}", 20_000), "KiB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			_, err := render(c.source)
			if got := fmt.Sprint(err); !strings.HasPrefix(got, "t.yaml:7: ") || !strings.Contains(got, c.want) {
				t.Errorf("want the place and %q in %.300s", c.want, got)
			}
		})
	}
}

func TestMeteringDoesNotShow(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"pipeline", `{{.Name | snakecase | .Wrap "f"}}`, "f(order_id)"},
		{"nil", `{{if .Next}}a{{else if eq .Next nil}}b{{end}}{{default "c" .Options.x}}`, "bc"},
		{"short circuit", `{{and .Next .Next.Name | not}}`, "true"},
		{"printf", `{{printf "%03d|%*s|%.1f|100%%" 7 3 "a" 1.25}}`, "007|  a|1.2|100%"},
		{"extending", `{{$s := ""}}{{range 3}}{{$s = printf "%s,%d" $s .}}{{end}}{{$s}}`, ",0,1,2"},
		{"replace", `{{regexReplaceAll "[A-Z]" .Name "_$0"}} {{regexReplaceAllLiteral "O" .Name "$0"}}`,
			"_Order_Id $0rderId"},
		{"bad regexp", `{{regexMatch "(" .Name}}`, "false"},
		{"failed call", `{{div (len .Name) 0}}`, "t.yaml:7: ddl: at <div (len .Name) 0>: error calling div"},
		{"wrong type", `{{upper .Options}}`, "t.yaml:7: ddl: at <.Options>: wrong type"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := render(c.source)
			if err != nil {
				got = err.Error()
			}
			if !strings.HasPrefix(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestEachRenderingHasItsOwnBudget(t *testing.T) {
	templates, err := parseDDL(`{{$s := printf "%999999d" 1}}{{range 100}}{{if $s}}{{end}}{{end}}`)
	if err != nil {
		t.Fatal(err)
	}
	var renderings sync.WaitGroup
	for range 8 {
		renderings.Go(func() {
			if _, err := templates.Render("ddl", nil); err != nil {
				t.Error(err)
			}
		})
	}
	renderings.Wait()
}
