// Package profile evaluates ordered match→target rules and overrides against
// a source's columns. The result is the effective layout, every finding about
// it, and a record of what decided each attribute.
package profile

import (
	"fmt"
	"slices"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// Profile is a named, ordered list of rules.
type Profile struct {
	Name        string
	Description string
	// Findings are the faults of the file itself. A faulty rule never matches.
	Findings []schema.Finding

	scope    scope
	include  []yamlfile.Text
	included []*Profile
	rules    []*rule
	tests    []test
}

// file is a profile as it is written. Here and in the types below it, the comment on a key is its help in editors.
type file struct {
	// One line on what this is for.
	Description string `yaml:"description"`
	// Where the profile applies. Elsewhere it does nothing.
	Scope scopeFile `yaml:"scope"`
	// Profiles that apply before this one's rules, in order.
	Include []yamlfile.Text `yaml:"include"`
	// Match → target rules. The first that matches a source column wins.
	Rules []ruleFile `yaml:"rules"`
	// Examples that typejig test runs.
	Tests []test `yaml:"tests"`
}

func init() { yamlfile.Schemas["profile"] = yamlfile.SchemaOf[file] }

type ruleFile struct {
	// What explain and findings call the rule.
	Name string `yaml:"name"`
	// All that are given must hold; a list means any of.
	Match match `yaml:"match"`
	// What the rule sets.
	Target Target `yaml:"target"`
	// Codes of warnings that are meant, such as narrowing.
	Accept []string `yaml:"accept"`
	At     schema.Position
}

type rule struct {
	matcher matcher
	layer   *layer
}

// Parse reads a profile, which is named after its file. The error is for text
// that is no profile at all, or too large a one; faults in rules become the
// profile's findings. Only a Library follows include.
func Parse(fileName string, data []byte) (*Profile, error) {
	return parse(fileName, data, defaultKinds)
}

func parse(fileName string, data []byte, kinds []schema.SourceKind) (*Profile, error) {
	var f file
	if err := yamlfile.Decode(fileName, data, &f, nil); err != nil {
		return nil, err
	}
	if err := f.checkSize(); err != nil {
		return nil, err
	}
	name, _ := yamlfile.Name(fileName)
	p := &Profile{Name: name, Description: f.Description, include: f.Include, tests: f.Tests}
	p.scope = compileScope(f.Scope, kinds, &faults{at: f.Scope.At, findings: &p.Findings})
	if len(f.Rules)+len(f.Include) == 0 {
		(&faults{at: schema.Position{File: fileName}, findings: &p.Findings}).add(schema.Warning, "empty_profile",
			"the profile has no rules and includes none, so it does nothing", "restore its rules, or detach it")
	}
	for i, r := range f.Rules {
		label := fmt.Sprintf("%s/#%d", name, i+1)
		if r.Name != "" {
			label = name + "/" + r.Name
		}
		report := &faults{at: r.At, findings: &p.Findings}
		r.Target.Accept = slices.Concat(r.Target.Accept, r.Accept)
		compiled := &rule{matcher: compileMatch(r.Match, report), layer: compileLayer(label, r.Target, report)}
		compiled.layer.sizesOnPurpose = r.Match.LengthAbsent != nil && *r.Match.LengthAbsent
		if !report.failed {
			p.rules = append(p.rules, compiled)
		}
	}
	return p, nil
}

// faults collects the findings about one rule, scope or override.
type faults struct {
	at       schema.Position
	column   string
	findings *[]schema.Finding
	failed   bool
}

func (f *faults) add(severity schema.Severity, code, message, fix string) {
	f.failed = f.failed || severity == schema.Error
	*f.findings = append(*f.findings, schema.Finding{
		Severity: severity, Code: code, Column: f.column, Message: message, Fix: fix, Position: f.at,
	})
}

func (f *faults) fail(code, message, fix string) { f.add(schema.Error, code, message, fix) }
