package profile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/internal/sandbox"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/pattern"
)

// match is a rule's criteria as they are written.
type match struct {
	// Canonical types without parameters, such as string or decimal.
	Type []string `yaml:"type"`
	// Patterns over the source's own type, such as tinyint(1).
	Native []string `yaml:"native"`
	// Globs over the name, such as *_at, or /regular expressions/. Case is ignored.
	Name []string `yaml:"name"`
	// Whether the column has no length.
	LengthAbsent *bool `yaml:"length_absent"`
	// The column has a length, and it is below this.
	LengthBelow *int `yaml:"length_below"`
	// The column has a length, and it is above this.
	LengthAbove *int `yaml:"length_above"`
	// An expression such as type == "decimal" && scale > 4, over name, type, native, length, precision, scale,
	// nullable, primary_key, fidelity, comment, table, schema, kind and more.
	When string `yaml:"when"`
	// Limits of a target, such as mysql.row_bytes, which the table would be above without this rule.
	Exceeds []string `yaml:"exceeds"`
}

type matcher struct {
	match
	kinds        []string
	native, name pattern.Set
	when         sandbox.Condition[facts]
}

var strayRegexp = regexp.MustCompile(`^\^|^\.[*+]|^/.+/[gimsx]+$`)

func (m match) isEmpty() bool {
	hasPatterns := len(m.Type)+len(m.Native)+len(m.Name)+len(m.Exceeds) > 0
	hasLengths := m.LengthAbsent != nil || m.LengthBelow != nil || m.LengthAbove != nil
	return !hasPatterns && !hasLengths && strings.TrimSpace(m.When) == ""
}

func compileMatch(m match, report *faults) matcher {
	compiled := matcher{match: m}
	for _, word := range m.Type {
		compiled.kinds = append(compiled.kinds, matchedKinds(word, report.on("type"))...)
	}
	compiled.native = compilePatterns(m.Native, report.on("native"))
	compiled.name = compilePatterns(m.Name, report.on("name"))
	compiled.when = compileCondition(m.When, report.on("when"))
	return compiled
}

func compilePatterns(patterns []string, report *faults) pattern.Set {
	for _, written := range patterns {
		if strayRegexp.MatchString(written) {
			message := fmt.Sprintf("%q is read as a glob, though it looks like a regular expression", written)
			const fix = "write one between slashes, as /^id_/, with no flags: case is always ignored"
			report.fail("bad_pattern", message, fix)
		}
	}
	set, err := pattern.Compile(patterns...)
	if err != nil {
		report.fail("bad_pattern", err.Error(), "")
	}
	return set
}

func compileCondition(source string, report *faults) sandbox.Condition[facts] {
	for _, word := range sandbox.ComparedWith(source, "type") {
		if !slices.Contains(schema.Kinds(), schema.Kind(word)) {
			const fix = "write a canonical type's bare name, such as string, or compare native"
			report.fail("bad_expression", fmt.Sprintf("type is never %q", word), fix)
		}
	}
	condition, err := sandbox.Compile[facts](source)
	if err != nil {
		report.fail("bad_expression", err.Error(), "it can use "+factNames)
	}
	return condition
}

// matchedKinds returns the kinds that a word or pattern under match.type stands for.
func matchedKinds(word string, report *faults) (kinds []string) {
	set, err := pattern.Compile(word)
	if err != nil {
		report.fail("bad_pattern", err.Error(), "")
		return nil
	}
	for _, kind := range schema.Kinds() {
		if set.Match(string(kind)) {
			kinds = append(kinds, string(kind))
		}
	}
	if len(kinds) > 0 {
		return kinds
	}
	if t, err := schema.ParseType(word); err != nil {
		report.fail(typeErrorCode(err), err.Error(), "to match the source's own type names, use native")
	} else {
		report.fail("bad_type", fmt.Sprintf("match.type takes no parameters, so %q matches nothing", word),
			fmt.Sprintf("write %s, and test sizes with length_below, length_above or when", t.Kind))
	}
	return nil
}

func (m *matcher) matches(c *candidate) (bool, error) {
	sized := c.Length > 0
	switch {
	case len(m.kinds) > 0 && !slices.Contains(m.kinds, c.Type),
		m.LengthAbsent != nil && *m.LengthAbsent == sized,
		m.LengthBelow != nil && (!sized || c.Length >= *m.LengthBelow),
		m.LengthAbove != nil && (!sized || c.Length <= *m.LengthAbove),
		!m.name.Empty() && !slices.ContainsFunc(c.names, m.name.MatchLower),
		!m.native.Empty() && !slices.ContainsFunc(c.natives, m.native.MatchLower):
		return false, nil
	}
	return m.when.Holds(&c.facts)
}
