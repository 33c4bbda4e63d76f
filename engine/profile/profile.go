// Package profile evaluates ordered match→target rules and overrides against
// a source's columns. The result is the effective layout, every finding about
// it, and a record of what decided each attribute.
package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/internal/sandbox"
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
	// matchesEffective is set by match_on: effective.
	matchesEffective bool
	rules            []*rule
	requirements     []*requirement
	naming           naming
	additions        []addition
	tests            []test
}

// file is a profile as it is written. Here and in the types below it, the comment on a key is its help in editors.
type file struct {
	// One line on what this is for.
	Description string `yaml:"description"`
	// Where the profile applies. Elsewhere it does nothing.
	Scope scopeFile `yaml:"scope"`
	// Profiles that apply before this one's rules, in order.
	Include []yamlfile.Text `yaml:"include"`
	// What the rules see: the source column (the default), or the effective one that earlier profiles have left.
	MatchOn yamlfile.Text `yaml:"match_on"`
	// The table's name in the target, or a template such as {{ .Source }}_{{ .Table | snakecase }}.
	TargetTable *yamlfile.Text `yaml:"target_table"`
	// The table's schema in the target, or a template such as raw_{{ .Schema }}.
	TargetSchema *yamlfile.Text `yaml:"target_schema"`
	// Columns to add after the source's.
	Add []Addition `yaml:"add"`
	// Match → target rules. The first that matches a column wins.
	Rules []ruleFile `yaml:"rules"`
	// What must be true of the effective columns.
	Require []requirementFile `yaml:"require"`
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
	At     yamlfile.Place
}

type rule struct {
	// name is as it is written, or "#2".
	name    string
	at      yamlfile.Place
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
	p.scope = compileScope(f.Scope, kinds, p.faultsAt(f.Scope.At))
	if f.isEmpty() {
		p.faultsAt(yamlfile.Place{Position: schema.Position{File: fileName}}).add(schema.Warning, "empty_profile",
			"the profile has no rules and includes none, so it does nothing", "restore its rules, or detach it")
	}
	p.matchesEffective = strings.EqualFold(f.MatchOn.Value, "effective")
	if on := f.MatchOn; on.Value != "" && !strings.EqualFold(on.Value, "source") && !p.matchesEffective {
		p.faultsAt(on.Place).fail("bad_setting", fmt.Sprintf("unknown match_on %q", on.Value),
			"write source or effective")
	}
	for _, written := range []*yamlfile.Text{f.TargetTable, f.TargetSchema} {
		if written != nil && strings.Contains(written.Value, "${") {
			const fix = "set it in the project file"
			p.faultsAt(written.Place).fail("bad_template", "a profile reads no variable", fix)
		}
	}
	p.naming = compileNaming(name, f.TargetTable, f.TargetSchema, &p.Findings)
	p.additions = compileAdditions(name+"/add", f.Add, &p.Findings)
	for i, r := range f.Rules {
		p.compileRule(cmp.Or(r.Name, fmt.Sprintf("#%d", i+1)), r)
	}
	for _, r := range f.Require {
		p.compileRequirement(r)
	}
	return p, nil
}

func (f *file) isEmpty() bool {
	return len(f.Rules)+len(f.Include)+len(f.Add)+len(f.Require) == 0 && cmp.Or(f.TargetTable, f.TargetSchema) == nil
}

func (p *Profile) faultsAt(at yamlfile.Place) *faults { return &faults{at: at, findings: &p.Findings} }

func (p *Profile) compileRule(name string, r ruleFile) {
	report := p.faultsAt(r.At)
	if r.Match.isEmpty() {
		const fix = `to match every column, write match: {name: "*"}`
		report.on("match").fail("empty_match", "the rule has no match criteria", fix)
	}
	seesEarlierRules := sandbox.Mentions(r.Match.When, "tags") || sandbox.Mentions(r.Match.When, "redact")
	if (seesEarlierRules || len(r.Match.Exceeds) > 0) && !p.matchesEffective {
		key := "exceeds"
		if seesEarlierRules {
			key = "when"
		}
		report.on("match", key).fail("bad_setting", "tags, redact and exceeds are not known of a source column",
			"write match_on: effective at the top of the profile")
	}
	checkLimitNames(r.Match.Exceeds, report.on("match", "exceeds"))
	r.Target.Accept = slices.Concat(r.Target.Accept, checkAccepted(r.Accept, report.on("accept")))
	compiled := &rule{name: name, at: r.At, matcher: compileMatch(r.Match, report.on("match"))}
	compiled.layer = compileLayer(p.Name+"/"+name, r.Target, report.on("target"))
	compiled.layer.sizesOnPurpose = isTrue(r.Match.LengthAbsent)
	compiled.layer.isEffective = p.matchesEffective
	if !report.failed {
		p.rules = append(p.rules, compiled)
	}
}
