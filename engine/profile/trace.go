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

	by map[string]*layer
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
	return &Decision{Rule: l.label, Sets: l.written, Position: l.at}
}

// usage records which rules won a column, and to whom the others first lost.
type usage struct {
	won  map[*layer]bool
	lost []loss
}

type loss struct {
	loser, winner *layer
	column        string
}

func (u *usage) record(winner *layer, losers []*layer, column string) {
	if u.won == nil {
		u.won = map[*layer]bool{}
	}
	u.won[winner] = true
	for _, loser := range losers {
		if _, seen := u.won[loser]; !seen {
			u.won[loser] = false
			u.lost = append(u.lost, loss{loser: loser, winner: winner, column: column})
		}
	}
}

// WarnShadowed adds a warning for each rule that matched columns of the
// results, but lost every one to an earlier rule. It takes all the results of
// a run, because a rule that wins in one table is not dead for losing in another.
//
// Deprecated: It serves typejig's own packages, and stays only for programs that already call it.
func WarnShadowed(results ...*Result) {
	settled := map[*layer]bool{}
	for _, result := range results {
		for l, won := range result.usage.won {
			settled[l] = settled[l] || won
		}
	}
	for _, result := range results {
		for _, l := range result.usage.lost {
			if settled[l.loser] || slices.Contains(l.loser.target.Accept, "shadowed_rule") {
				continue
			}
			settled[l.loser] = true
			message := fmt.Sprintf("%s matched columns but never won: it lost %q to %s",
				l.loser.label, l.column, l.winner.label)
			report := faults{at: l.loser.at, findings: &result.Findings}
			report.add(schema.Warning, "shadowed_rule", message, "move it above that rule, or into a later profile")
		}
	}
}
