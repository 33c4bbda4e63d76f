package profile

import (
	"fmt"
	"slices"

	"github.com/typejig/typejig/engine/schema"
)

// Trace records how one source column or nested field was resolved.
type Trace struct {
	// Path is the name that an override would use.
	Path   string
	Source schema.Column
	// Steps has an entry for each attached profile, in order.
	Steps    []Step
	Override *Decision
	// Mapping is nil for a column that was dropped.
	Mapping   *schema.Mapping
	DecidedBy map[string]string
	Waived    []Waiver

	by map[string]*layer
	// isForRules is not set for an added column, a list's element, and a column that a feed has decided.
	isForRules bool
}

// Waiver is a requirement that a column does not meet, and why it need not.
type Waiver struct {
	Requirement string `json:"requirement"`
	Reason      string `json:"reason"`
}

// Outcome is what a profile made of a column.
type Outcome string

// The outcomes.
const (
	OutOfScope Outcome = "out_of_scope"
	NoMatch    Outcome = "no_match"
	Matched    Outcome = "matched"
)

// Step is one profile's part in a Trace.
type Step struct {
	Profile  string  `json:"profile"`
	Required bool    `json:"required,omitempty"`
	Outcome  Outcome `json:"outcome"`
	// Reason says why the profile is out of scope.
	Reason string    `json:"reason,omitempty"`
	Winner *Decision `json:"winner,omitempty"`
	// Shadowed are the later rules that matched too.
	Shadowed []*Decision `json:"shadowed,omitempty"`
}

// Decision is what a rule or an override sets.
type Decision struct {
	// Rule is "profile/name", "profile/#2" for a rule without a name, or "override".
	Rule string    `json:"rule"`
	Sets []Setting `json:"sets"`
	schema.Position
}

func (l *layer) decision() *Decision {
	return &Decision{Rule: l.label, Sets: l.written, Position: l.at.Position}
}

// hit is a rule that has matched a column.
type hit struct {
	rule   *rule
	column string
	seen   *candidate
	// winner is the first rule of the profile that matched. It is nil for a field that stays inside JSON or text.
	winner *rule
}

// WarnShadowed adds a warning for each rule that matched columns of the
// results, but lost every one to an earlier rule. It takes all the results of
// a run, because a rule that wins in one table is not dead for losing in another.
//
// Deprecated: It serves typejig's own packages, and stays only for programs that already call it.
func WarnShadowed(results ...*Result) {
	settled := map[*rule]bool{}
	for _, result := range results {
		for _, h := range result.hits {
			if h.winner == h.rule {
				settled[h.rule] = true
			}
		}
	}
	for _, result := range results {
		for _, h := range result.hits {
			loser := h.rule.layer
			if h.winner == nil || settled[h.rule] || slices.Contains(loser.target.Accept, "shadowed_rule") {
				continue
			}
			settled[h.rule] = true
			message := fmt.Sprintf("%s matched columns but never won: it lost %q to %s",
				loser.label, h.column, h.winner.layer.label)
			report := faults{at: h.rule.at, findings: &result.Findings}
			report.add(schema.Warning, "shadowed_rule", message, "move it above that rule, or into a later profile")
		}
	}
}
