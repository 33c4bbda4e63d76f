package editor

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/typejig/typejig/cli/internal/editor/internal/yamledit"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// page is all that the browser shows. Of the project file it has only what the editor changes, and so no password.
type page struct {
	File     string           `json:"file"`
	Version  string           `json:"version"`
	Schema   *yamlfile.Schema `json:"schema"`
	Defaults yamledit.Value   `json:"defaults"`
	Required yamledit.Value   `json:"required"`
	Profiles []string         `json:"profiles"`
	Builtin  []string         `json:"builtin"`
	Targets  []string         `json:"targets"`
	Target   string           `json:"target"`
	Exports  []exportItem     `json:"exports"`
	Profile  *profileView     `json:"profile"`
	Export   *exportView      `json:"export"`
	// Fault says why the edits cannot be resolved at all.
	Fault string `json:"fault"`
}

type exportItem struct {
	Name      string          `json:"name"`
	Severity  schema.Severity `json:"severity"`
	Published bool            `json:"published"`
	Changes   []change        `json:"changes"`
}

type change struct {
	Class string `json:"class"`
	Text  string `json:"text"`
}

type profileView struct {
	Name     string         `json:"name"`
	File     string         `json:"file"`
	Version  string         `json:"version"`
	Editable bool           `json:"editable"`
	Content  yamledit.Value `json:"content"`
	Rules    []ruleView     `json:"rules"`
	// Findings are those of no rule.
	Findings []schema.Finding `json:"findings"`
}

type ruleView struct {
	Won      int              `json:"won"`
	Lost     int              `json:"lost"`
	Findings []schema.Finding `json:"findings"`
}

const maxFindingsShown = 8

func (w *workspace) render(req request, files map[string][]byte) (*page, error) {
	saved, err := yamlfile.ReadPath(w.path)
	if err != nil {
		return nil, err
	}
	content := saved
	if edited, ok := files[w.path]; ok {
		content = edited
	}
	file, err := yamledit.Parse(content)
	if err != nil {
		return nil, err
	}
	p := &page{
		File: filepath.Base(w.path), Version: versionOf(saved), Schema: yamlfile.Schemas["profile"](),
		Defaults: file.At("default_profiles"), Required: file.At("required_profiles"),
		Profiles: w.profiles.Names(), Targets: w.dialects.Names(), Target: req.Target,
	}
	isOwn := func(name string) bool { return w.profiles.Path(name) != "" }
	p.Builtin = slices.DeleteFunc(slices.Clone(p.Profiles), isOwn)
	targets, _ := w.project.Targets() // refresh has had them
	for _, d := range targets {
		p.Target = cmp.Or(p.Target, d.Name)
	}
	p.Target = cmp.Or(p.Target, "duckdb")
	exports, draft, err := w.described.Preview(files)
	if err != nil { // the page still needs its lists and forms, to mend the edit
		p.Fault = err.Error()
		if exports, draft, err = w.described.Preview(nil); err != nil {
			exports, draft = nil, w.profiles
		}
	}
	for path := range files {
		if name, _ := yamlfile.Name(path); path != w.path && !slices.Contains(p.Profiles, name) {
			p.Profiles = append(p.Profiles, name)
		}
	}
	for _, e := range exports {
		p.Exports = append(p.Exports, itemOf(e))
		if p.Export == nil && (e.Name == req.Export || req.Export == "") {
			p.Export = viewExport(w.dialects, e, file, p.Target)
		}
	}
	if req.Profile != "" {
		p.Profile, err = w.viewProfile(draft, exports, req.Profile, files, p.Fault)
		return p, err
	}
	return p, nil
}

func itemOf(e *project.Export) exportItem {
	item := exportItem{Name: e.Name, Published: e.Published}
	if e.Failed() {
		item.Severity = schema.Error
	} else if len(e.Findings) > 0 {
		item.Severity = schema.Warning
	}
	for _, c := range e.Changes {
		item.Changes = append(item.Changes, change{string(c.Class), c.String()})
	}
	return item
}

var placedFault = regexp.MustCompile(`(?m)^(.+?):(\d+): (.*)$`)

func (w *workspace) viewProfile(
	draft *profile.Library, exports []*project.Export, name string, files map[string][]byte, fault string,
) (*profileView, error) {
	path, err := w.pathOf(name)
	if err != nil {
		return nil, err
	}
	v := &profileView{Name: name, File: filepath.ToSlash(path), Editable: w.writable(path)}
	content, isDraft := files[path]
	if saved, err := w.profiles.Source(name); w.profiles.Path(name) != "" {
		v.Version = versionOf(saved)
	} else if err == nil && !isDraft {
		v.File, v.Editable = "builtin/"+name+".yaml", false
	}
	if !isDraft {
		if content, err = w.profiles.Source(name); err != nil {
			return nil, err
		}
	}
	document, err := yamledit.Parse(content)
	if err != nil {
		return nil, err
	}
	lines := document.Lines("rules")
	v.Content, v.Rules = document.At(), make([]ruleView, len(lines))
	var findings []schema.Finding
	if compiled, err := draft.Get(name); err != nil {
		fault = err.Error()
	} else {
		findings = slices.Clone(compiled.Findings)
	}
	for _, match := range placedFault.FindAllStringSubmatch(fault, -1) {
		line, _ := strconv.Atoi(match[2])
		at := schema.Position{File: match[1], Line: line}
		findings = append(findings, schema.Finding{Severity: schema.Error, Message: match[3], Position: at})
	}
	for _, e := range exports {
		findings = append(findings, e.Findings...)
		v.count(e, lines)
	}
	v.place(findings, lines)
	return v, nil
}

// ruleAt returns the rule that a place in the profile belongs to, or nil.
func (v *profileView) ruleAt(at schema.Position, lines []int) *ruleView {
	i, exact := slices.BinarySearch(lines, at.Line)
	if !exact {
		i--
	}
	if at.File != v.File || i < 0 {
		return nil
	}
	return &v.Rules[i]
}

func (v *profileView) count(e *project.Export, lines []int) {
	for _, trace := range e.Traces {
		for _, step := range trace.Steps {
			if step.Winner == nil || v.ruleAt(step.Winner.Position, lines) == nil {
				continue
			}
			v.ruleAt(step.Winner.Position, lines).Won++
			for _, loser := range step.Shadowed {
				if rule := v.ruleAt(loser.Position, lines); rule != nil {
					rule.Lost++
				}
			}
		}
	}
}

// place gives each finding to its rule, errors first.
func (v *profileView) place(findings []schema.Finding, lines []int) {
	slices.SortStableFunc(findings, func(a, b schema.Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	for _, f := range findings {
		list := &v.Findings
		if rule := v.ruleAt(f.Position, lines); rule != nil {
			list = &rule.Findings
		}
		if f.File == v.File && len(*list) < maxFindingsShown && !slices.Contains(*list, f) {
			*list = append(*list, f)
		}
	}
}
