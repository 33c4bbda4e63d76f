package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/internal/sandbox"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/suggest"
	"github.com/typejig/typejig/internal/yamlfile"
)

type requirementFile struct {
	// What findings and waive call the requirement.
	Name string `yaml:"name"`
	// The columns that it is for. By default all of them.
	Match match `yaml:"match"`
	// An expression over the effective column, such as type == "decimal" && scale >= 2.
	Assert string `yaml:"assert"`
	// What the finding says.
	Message string `yaml:"message"`
	// error (the default) or warning.
	Severity schema.Severity `yaml:"severity"`
	At       yamlfile.Place
}

type requirement struct {
	name, label, message string
	severity             schema.Severity
	matcher              matcher
	assert               sandbox.Condition[facts]
	at                   yamlfile.Place
}

// trial is a requirement that a column was held to.
type trial struct {
	*requirement
	column         string
	failed, waived bool
}

func (p *Profile) compileRequirement(f requirementFile) {
	report := p.faultsAt(f.At)
	r := &requirement{
		name: f.Name, label: p.Name + "/" + f.Name, at: f.At,
		message:  cmp.Or(f.Message, "it needs "+strings.TrimSpace(f.Assert)),
		severity: cmp.Or(lowerCase(f.Severity), schema.Error),
		matcher:  compileMatch(f.Match, report.on("match")),
		assert:   compileCondition(f.Assert, report.on("assert")),
	}
	const incomplete = "a requirement needs a name and an assert"
	isNamedAlike := func(other *requirement) bool { return other.name == f.Name }
	switch {
	case f.Name == "":
		report.on("name").fail("bad_setting", incomplete, "")
	case strings.TrimSpace(f.Assert) == "":
		report.on("assert").fail("bad_setting", incomplete, "")
	case slices.ContainsFunc(p.requirements, isNamedAlike):
		report.on("name").fail("bad_setting", fmt.Sprintf("two requirements are named %q", f.Name), "rename one")
	case r.severity != schema.Error && r.severity != schema.Warning:
		message := fmt.Sprintf("unknown severity %q", f.Severity)
		report.on("severity").fail("bad_setting", message, "write error or warning")
	case len(f.Match.Exceeds) > 0:
		const fix = "check --target reports a table's limits"
		report.on("match", "exceeds").fail("bad_setting", "exceeds is for rules, not requirements", fix)
	}
	if !report.failed {
		p.requirements = append(p.requirements, r)
	}
}

func (r *requirement) isAmong(names []string) bool {
	return slices.Contains(names, r.name) || slices.Contains(names, r.label)
}

// checkWaivers reports a waiver that has no reason, or that names no requirement.
func (r *resolver) checkWaivers(o Override, report *faults) {
	if len(o.Waive) == 0 {
		return
	}
	if strings.TrimSpace(o.Reason) == "" {
		report.on("reason").fail("bad_setting", "waive needs a reason", "say why under reason")
	}
	var names, labels []string
	for _, profile := range r.attached {
		for _, required := range profile.requirements {
			names, labels = append(names, required.name), append(labels, required.label)
		}
	}
	for _, name := range o.Waive {
		if !slices.Contains(names, name) && !slices.Contains(labels, name) {
			message := fmt.Sprintf("waive names %q, which no attached profile requires", name)
			report.on("waive").fail("bad_setting", message, suggest.Hint(name, names))
		}
	}
}

// checkRequirements holds a kept column to the requirements that match it.
func (c *column) checkRequirements() {
	var effective, source *candidate
	for _, profile := range c.attached {
		isSeen := profile.outside == "" && (profile.matchesEffective || !c.isElement())
		if c.trace.Mapping == nil || !isSeen || len(profile.requirements) == 0 {
			continue
		}
		if effective == nil {
			effective = c.candidateOf(*c.trace.Mapping)
			source = c.sourceUnderBothNames(effective)
		}
		seen := source
		if profile.matchesEffective {
			seen = effective
		}
		for _, r := range profile.requirements {
			c.checkRequirement(r, seen, effective)
		}
	}
}

// sourceUnderBothNames is what a requirement matches: no rename escapes it, and it can go by tags.
func (c *column) sourceUnderBothNames(effective *candidate) *candidate {
	source := *c.candidate
	source.names = slices.Compact(slices.Concat(source.names, effective.names))
	source.Tags, source.Redact = effective.Tags, effective.Redact
	return &source
}

func (c *column) checkRequirement(r *requirement, seen, effective *candidate) {
	matches, err := r.matcher.matches(seen)
	if err != nil {
		c.report(r.at.Under("match", "when"), c.path).fail("bad_expression", err.Error(), "")
	}
	if err != nil || !matches {
		return
	}
	holds, err := r.assert.Holds(&effective.facts)
	if err != nil {
		c.report(r.at.Under("assert"), c.path).fail("bad_expression", err.Error(), "")
		return
	}
	waived := !holds && r.isAmong(c.own.Waive) && c.hasReason()
	c.trials = append(c.trials, trial{requirement: r, column: c.path, failed: !holds && !waived, waived: waived})
	switch {
	case waived:
		c.trace.Waived = append(c.trace.Waived, Waiver{Requirement: r.label, Reason: c.own.Reason})
	case !holds:
		message := fmt.Sprintf("%s breaks %s: %s", c.trace.Mapping.Type, r.label, r.message)
		fix := fmt.Sprintf("change the column, or give it waive: [%s] and a reason", r.name)
		c.report(r.at, c.path).add(r.severity, "requirement", message, fix)
	}
}
