// Package sandbox evaluates the templates and expressions in profiles and
// dialect files. Those are shared between teams, so they get no environment,
// files, network, clock or randomness, and bounded time and memory.
package sandbox

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/typejig/typejig/internal/yamlfile"
)

const (
	maxOutputBytes = 32 << 20
	maxSteps       = 1_000_000 // loop turns and template calls in one rendering
)

// tick is put at the start of every loop body and template. The output counts
// and drops it, which bounds loops that write nothing.
var tick = []byte{0}

// Templates is a set of named templates that may call each other.
type Templates struct {
	set     *template.Template
	sources map[string]yamlfile.Text
}

// ParseTemplates parses the sources. They may call the allowed sprig functions, and funcs.
func ParseTemplates(sources map[string]yamlfile.Text, funcs template.FuncMap) (*Templates, error) {
	t := &Templates{set: template.New("").Option("missingkey=zero"), sources: sources}
	for name, source := range sources {
		t.set.Funcs(mentioned(source.Value, allowedFuncs())).Funcs(mentioned(source.Value, funcs))
		if _, err := t.set.New(name).Parse(source.Value); err != nil {
			return nil, t.locate(err)
		}
	}
	for _, each := range t.set.Templates() {
		if each.Tree != nil {
			addTicks(each.Root, true)
		}
	}
	return t, nil
}

// mentioned keeps the functions that text may call; registering all of them
// for each small template would dominate start-up.
func mentioned(text string, funcs template.FuncMap) template.FuncMap {
	used := template.FuncMap{}
	for name, fn := range funcs {
		if strings.Contains(text, name) {
			used[name] = fn
		}
	}
	return used
}

func addTicks(list *parse.ListNode, repeats bool) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch n := node.(type) {
		case *parse.RangeNode:
			addTicks(n.List, true)
			addTicks(n.ElseList, false)
		case *parse.IfNode:
			addTicks(n.List, false)
			addTicks(n.ElseList, false)
		case *parse.WithNode:
			addTicks(n.List, false)
			addTicks(n.ElseList, false)
		}
	}
	if repeats {
		list.Nodes = slices.Insert(list.Nodes, 0, parse.Node(&parse.TextNode{NodeType: parse.NodeText, Text: tick}))
	}
}

// Has reports whether the set has a template of that name.
func (t *Templates) Has(name string) bool { return t.sources[name].Value != "" }

// Render runs a template. One that the set does not have gives no text.
func (t *Templates) Render(name string, data any) (string, error) {
	if source := t.sources[name].Value; !strings.Contains(source, "{{") {
		return source, nil
	}
	var out output
	err := t.set.ExecuteTemplate(&out, name, data)
	if refusal, ok := errors.AsType[Refusal](err); ok {
		return "", refusal
	}
	if errors.Is(err, errTooLong) || errors.Is(err, errTooManySteps) {
		return "", fmt.Errorf("%s: %w", t.sources[name].Position, err)
	}
	if err != nil {
		return "", t.locate(err)
	}
	return out.text.String(), nil
}

var templateError = regexp.MustCompile(`(?s)^template: ([^:]+):(\d+)(?::\d+)?: (?:executing "[^"]*" )?(.*)`)

// locate turns a line within a template into a line of its file.
func (t *Templates) locate(err error) error {
	match := templateError.FindStringSubmatch(err.Error())
	if match == nil {
		return err
	}
	at := t.sources[match[1]].Position
	line, _ := strconv.Atoi(match[2])
	at.Line += line - 1
	if at.File == "" {
		return errors.New(match[3])
	}
	return fmt.Errorf("%s: %s: %s", at, match[1], match[3])
}

var (
	errTooLong      = fmt.Errorf("the template makes more than %d MiB of text", maxOutputBytes>>20)
	errTooManySteps = fmt.Errorf("the template loops more than %d times", maxSteps)
)

type output struct {
	text  strings.Builder
	steps int
}

func (o *output) Write(p []byte) (int, error) {
	if len(p) == 1 && &p[0] == &tick[0] {
		o.steps++
		if o.steps > maxSteps {
			return 0, errTooManySteps
		}
		return 1, nil
	}
	if o.text.Len()+len(p) > maxOutputBytes {
		return 0, errTooLong
	}
	return o.text.Write(p)
}
