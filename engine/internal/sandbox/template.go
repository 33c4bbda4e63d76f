// Package sandbox evaluates the templates and expressions in profiles and
// dialect files. Those are shared between teams, so they get no environment,
// files, network, clock or randomness, and bounded time and memory.
package sandbox

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"github.com/dustin/go-humanize"

	"github.com/typejig/typejig/internal/yamlfile"
)

// Templates is a set of named templates that may call each other. It is safe for concurrent use.
type Templates struct {
	set     *template.Template
	sources map[string]yamlfile.Text
	// work is the budget of each rendering.
	work int

	// The set's functions are bound to meter, so renderings take turns.
	turn  sync.Mutex
	meter meter
}

// ParseTemplates parses the sources. They may call the allowed sprig functions, and funcs.
func ParseTemplates(sources map[string]yamlfile.Text, funcs template.FuncMap) (*Templates, error) {
	return parseTemplates(sources, funcs, statementWork)
}

// ParseName parses a template that gives one name. It runs for each column, so its budget is small.
func ParseName(name, source string) (*Templates, error) {
	return parseTemplates(map[string]yamlfile.Text{name: {Value: source}}, nil, nameWork)
}

func parseTemplates(sources map[string]yamlfile.Text, funcs template.FuncMap, work int) (*Templates, error) {
	t := &Templates{set: template.New("").Option("missingkey=zero"), sources: sources, work: work}
	for name, source := range sources {
		if err := t.parse(name, source.Value, funcs); err != nil {
			return nil, err
		}
	}
	t.set.Funcs(t.meter.hooks()) // after parsing, so that a template cannot name them
	for _, each := range t.set.Templates() {
		if each.Tree != nil {
			instrument(each.Tree)
		}
	}
	return t, nil
}

func (t *Templates) parse(name, source string, funcs template.FuncMap) error {
	if len(source) > maxSourceBytes && strings.Contains(source, "{{") {
		return t.place(name, limit("it is longer than %d KiB; split it into parts", maxSourceBytes>>10))
	}
	used := mentioned(source, allowedFuncs(), t.meter.regexpFuncs(), funcs)
	for funcName, fn := range used {
		used[funcName] = t.meter.metered(funcName, fn)
	}
	if _, err := t.set.Funcs(used).New(name).Parse(source); err != nil {
		return t.locate(err)
	}
	return nil
}

// mentioned keeps the functions that text may call; registering all of them
// for each small template would dominate start-up.
func mentioned(text string, sets ...template.FuncMap) template.FuncMap {
	used := template.FuncMap{}
	for _, funcs := range sets {
		for name, fn := range funcs {
			if strings.Contains(text, name) {
				used[name] = fn
			}
		}
	}
	return used
}

// Has reports whether the set has a template of that name.
func (t *Templates) Has(name string) bool { return t.sources[name].Value != "" }

// Render runs a template. One that the set does not have gives no text.
func (t *Templates) Render(name string, data any) (string, error) {
	if source := t.sources[name].Value; !strings.Contains(source, "{{") {
		return source, nil
	}
	t.turn.Lock()
	defer t.turn.Unlock()
	t.meter = meter{workLeft: t.work}
	out := output{room: t.work / outputWork}
	err := t.set.ExecuteTemplate(&out, name, data)
	if refusal, ok := errors.AsType[Refusal](err); ok {
		return "", refusal
	}
	if passed, ok := errors.AsType[limitError](err); ok {
		return "", t.place(name, passed)
	}
	if err != nil {
		return "", t.locate(err)
	}
	return out.text.String(), nil
}

// place starts an error with the position of a template, if it has one.
func (t *Templates) place(name string, err error) error {
	if at := t.sources[name].Position; at.File != "" {
		return fmt.Errorf("%s: %s: %w", at, name, err)
	}
	return err
}

var templateError = regexp.MustCompile(`(?s)^template: ([^:]+):(\d+)(?::\d+)?: (?:executing "[^"]*" )?(.*)`)

// locate turns a line within a template into a line of its file.
func (t *Templates) locate(err error) error {
	match := templateError.FindStringSubmatch(withoutHooks(err.Error()))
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

type output struct {
	text strings.Builder
	room int
}

func (o *output) Write(p []byte) (int, error) {
	if o.text.Len()+len(p) > o.room {
		return 0, limit("it writes more than %s of text; shorten its loops", humanize.IBytes(uint64(o.room)))
	}
	return o.text.Write(p)
}
