package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

// expectation is what a profile's test says of its column and table.
type expectation struct {
	Target   `yaml:",inline"`
	Name     *string         `yaml:"name"`
	Fidelity schema.Fidelity `yaml:"fidelity"`
	Findings *[]string       `yaml:"findings"`
	// The names of all the requirements that the column breaks.
	Breaks *[]string `yaml:"breaks"`
	// The table's name in the target.
	TargetTable *string `yaml:"target_table"`
	// The table's schema in the target.
	TargetSchema *string `yaml:"target_schema"`
	// The names of all the added columns.
	Added *[]string `yaml:"added"`
}

func (e expectation) isEmpty() bool {
	hasNames := cmp.Or(e.Name, e.TargetTable, e.TargetSchema) != nil
	hasLists := cmp.Or(e.Findings, e.Breaks, e.Added) != nil || e.Tags != nil
	return len(e.settings()) == 0 && e.Fidelity == "" && !hasNames && !hasLists
}

// differences gathers how a result is not as expected.
type differences []string

func (d *differences) note(key, actual string, expected *string) {
	if expected != nil && actual != *expected {
		*d = append(*d, fmt.Sprintf("%s is %q, expected %q", key, actual, *expected))
	}
}

// noteSets ignores order.
func (d *differences) noteSets(key string, actual []string, expected *[]string) {
	spell := func(set []string) string { return strings.Join(slices.Sorted(slices.Values(set)), ", ") }
	if expected != nil {
		d.note(key, spell(actual), new(spell(*expected)))
	}
}

func (e expectation) compareTable(result *Result, column string) (failures differences) {
	var broken, added []string
	for _, t := range result.trials {
		if t.failed && strings.HasPrefix(t.column, column) {
			broken = append(broken, t.name)
		}
	}
	for _, m := range result.Layout.Columns {
		if m.Added != nil {
			added = append(added, m.Name)
		}
	}
	failures.noteSets("breaks", broken, e.Breaks)
	failures.noteSets("added", added, e.Added)
	failures.note("target_table", result.TargetName.Table, e.TargetTable)
	failures.note("target_schema", result.TargetName.Schema, e.TargetSchema)
	return failures
}

func (e expectation) compareFindings(findings []schema.Finding) (failures []string) {
	var expected []string
	assign(&expected, e.Findings)
	for _, f := range findings {
		if !slices.Contains(expected, f.Code) && (e.Findings != nil || f.Severity == schema.Error) {
			failures = append(failures, "unexpected "+f.String())
		}
	}
	for _, code := range expected {
		if !slices.ContainsFunc(findings, func(f schema.Finding) bool { return f.Code == code }) {
			failures = append(failures, fmt.Sprintf("the finding %s is missing", code))
		}
	}
	return failures
}

func (e expectation) compare(m schema.Mapping) (failures differences) {
	wanted, actual := e.Target, attributesOf(m)
	wanted.Rename = cmp.Or(wanted.Rename, e.Name)
	if wanted.Type != nil {
		t, err := schema.ParseType(*wanted.Type)
		isBareName := err == nil && t.String() == string(t.Kind)
		if isBareName && t.Kind == m.Type.Kind {
			wanted.Type = nil // a bare name asks for the kind alone
		} else if err == nil {
			wanted.Type = new(t.String())
		}
	}
	for _, a := range attributes {
		if a.isSet(&wanted) {
			failures.note(a.key, a.text(&actual), new(a.text(&wanted)))
		}
	}
	if e.Tags != nil {
		failures.noteSets("tags", m.Tags, &e.Tags)
	}
	if e.Fidelity != "" {
		failures.note("fidelity", string(m.Fidelity), new(string(e.Fidelity)))
	}
	return failures
}

// attributesOf returns a mapping as a target in which everything is set.
func attributesOf(m schema.Mapping) Target {
	c := m.Conversion
	if c.TrueText != c.FalseText {
		c.TrueValues, c.FalseValues = []string{c.TrueText}, []string{c.FalseText}
	}
	return Target{
		Type: new(m.Type.String()), Length: &m.Type.Length, Precision: &m.Type.Precision, Scale: &m.Type.Scale,
		Nullable: &m.Nullable, Rename: &m.Name, Drop: new(false), Comment: &m.Comment, Mask: &c.Mask,
		DecimalSymbol: &c.DecimalSymbol, GroupingSymbol: &c.GroupingSymbol, CurrencySymbol: &c.CurrencySymbol,
		Locale: &c.Locale, TimeZone: &c.TimeZone, Trim: &c.Trim, Lenient: &c.Lenient, NullValues: &c.NullValues,
		TrueValues: &c.TrueValues, FalseValues: &c.FalseValues, OnMisfit: new(cmp.Or(c.OnMisfit, schema.Fail)),
		Case: new(cmp.Or(string(c.Case), "keep")), Redact: new(cmp.Or(string(c.Redact), "none")), KeepLast: &c.KeepLast,
		Distinct: new(false), Tags: m.Tags,
	}
}
