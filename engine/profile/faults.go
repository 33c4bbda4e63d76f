package profile

import (
	"slices"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// faults collects the findings about one rule, scope or override.
type faults struct {
	at       yamlfile.Place
	column   string
	findings *[]schema.Finding
	failed   bool
	// whole is set for the faults of one key, which are also those of what has that key.
	whole *faults
}

// on returns the faults of a key below.
func (f *faults) on(keys ...string) *faults {
	return &faults{at: f.at.Under(keys...), column: f.column, findings: f.findings, whole: f}
}

func (f *faults) add(severity schema.Severity, code, message, fix string) {
	for part := f; part != nil && severity == schema.Error; part = part.whole {
		part.failed = true
	}
	*f.findings = append(*f.findings, schema.Finding{
		Severity: severity, Code: code, Column: f.column, Message: message, Fix: fix,
		Position: f.at.Position, Field: f.at.Field,
	})
}

func (f *faults) fail(code, message, fix string) { f.add(schema.Error, code, message, fix) }

// cause is the layer that a finding about a column is due to, and the place of the attribute at fault.
// It is zero if the source alone is the cause.
type cause struct {
	layer *layer
	at    yamlfile.Place
}

// blame returns l as a cause, at the first of some attributes that it has. L may be nil.
func (l *layer) blame(keys ...string) cause {
	if l == nil {
		return cause{}
	}
	for _, key := range keys {
		if slices.ContainsFunc(l.written, func(s Setting) bool { return s.Key == key }) {
			return cause{layer: l, at: l.at.Under(key)}
		}
	}
	return cause{layer: l, at: l.at}
}

// blame returns the last layer that set any of the attributes, as a cause.
func (m *merged) blame(keys ...string) cause { return m.decider(keys...).blame(keys...) }

func (c *column) fail(why cause, code, message, fix string) {
	c.report(why.at, c.path).fail(code, message, fix)
}

func (c *column) warn(why cause, code, message, fix string) {
	acceptsItself := why.layer != nil && slices.Contains(why.layer.target.Accept, code)
	if !acceptsItself && !c.accepts(code, why.layer) {
		c.report(why.at, c.path).add(schema.Warning, code, message, fix)
	}
}

func withoutRepeats(findings []schema.Finding) []schema.Finding {
	seen := make(map[schema.Finding]bool, len(findings))
	return slices.DeleteFunc(findings, func(f schema.Finding) bool {
		repeated := seen[f]
		seen[f] = true
		return repeated
	})
}
