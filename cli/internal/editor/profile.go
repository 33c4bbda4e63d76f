package editor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/typejig/typejig/cli/internal/editor/internal/yamledit"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// A rule can have the same fault in a thousand tables.
const maxFindingsPerField = 8

type profileView struct {
	Name     string         `json:"name"`
	File     string         `json:"file"`
	Version  string         `json:"version"`
	Editable bool           `json:"editable"`
	Content  yamledit.Value `json:"content"`
	Rules    []ruleView     `json:"rules"`
	// Findings are those of no rule.
	Findings []placedFinding `json:"findings"`
	// Attached counts the exports that have the profile, and InScope those of them that it applies to.
	Attached int `json:"attached"`
	InScope  int `json:"in_scope"`
	// OutOfScope says why it does not apply to one of the others.
	OutOfScope   string                         `json:"out_of_scope"`
	Requirements []*profile.RequirementCoverage `json:"requirements"`
	Tests        []profile.TestResult           `json:"tests"`
}

type ruleView struct {
	Won  int `json:"won"`
	Lost int `json:"lost"`
	// Unmatched are the patterns of its lists that no column has.
	Unmatched []string        `json:"unmatched"`
	Findings  []placedFinding `json:"findings"`
}

type placedFinding struct {
	schema.Finding
	// Export is set for a finding about a column.
	Export string `json:"export,omitempty"`
}

func (w *workspace) viewProfile(name string, file *fileView, d draft, outcomes []outcome) (*profileView, error) {
	v := &profileView{
		Name: name, File: file.Path, Version: file.Version, Editable: file.Editable, Content: file.current(),
	}
	v.Rules = make([]ruleView, len(yamledit.List(yamledit.Mapping(v.Content)["rules"])))
	profiles, err := w.described.Profiles(d.pending())
	if err != nil {
		return nil, err
	}
	compiled, err := profiles.Get(name)
	own := yamlfile.Findings(err)
	if err == nil {
		own, v.Tests = compiled.Findings, compiled.RunTests()
	}
	v.place(own, outcomes)
	v.count(project.CoverageOf(exportsOf(outcomes)))
	for _, o := range outcomes {
		v.noteUse(o.Traces)
	}
	return v, nil
}

func ruleField(index int) string {
	return yamledit.Path{yamledit.Key("rules"), yamledit.Index(index)}.Pointer()
}

// ruleAt returns the rule that has a field, or nil.
func (v *profileView) ruleAt(field string) *ruleView {
	for i := range v.Rules {
		if strings.HasPrefix(field+"/", ruleField(i)+"/") {
			return &v.Rules[i]
		}
	}
	return nil
}

func (v *profileView) count(coverage *profile.Coverage) {
	for _, tally := range coverage.Rules {
		if tally.File != v.File {
			continue
		}
		if rule := v.ruleAt(tally.Field); rule != nil {
			rule.Won, rule.Lost, rule.Unmatched = tally.Won, tally.Lost, tally.UnmatchedPatterns
		}
	}
	for _, tally := range coverage.Requirements {
		if tally.Profile == v.Name {
			v.Requirements = append(v.Requirements, tally)
		}
	}
}

// place gives each finding in the profile's file to its rule, errors first.
func (v *profileView) place(own []schema.Finding, outcomes []outcome) {
	var all []placedFinding
	seen := map[schema.Finding]bool{}
	for _, f := range own {
		seen[f] = true
		all = append(all, placedFinding{Finding: f})
	}
	for _, o := range outcomes {
		for _, f := range o.findings {
			if f.File == v.File && !seen[f] {
				seen[f] = true
				all = append(all, placedFinding{Finding: f, Export: o.Name})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b placedFinding) int { return cmp.Compare(a.Severity, b.Severity) })
	shown := map[string]int{}
	for _, f := range all {
		if shown[f.Field]++; shown[f.Field] > maxFindingsPerField {
			continue
		}
		if rule := v.ruleAt(f.Field); rule != nil && f.File == v.File {
			rule.Findings = append(rule.Findings, f)
		} else {
			v.Findings = append(v.Findings, f)
		}
	}
}

// noteUse counts one export, if any of its columns has met the profile.
func (v *profileView) noteUse(traces []profile.Trace) {
	for _, trace := range traces {
		i := slices.IndexFunc(trace.Steps, func(s profile.Step) bool { return s.Profile == v.Name })
		if i < 0 {
			continue
		}
		v.Attached++
		if step := trace.Steps[i]; step.Outcome == profile.OutOfScope {
			v.OutOfScope = cmp.Or(v.OutOfScope, step.Reason)
		} else {
			v.InScope++
		}
		return
	}
}
