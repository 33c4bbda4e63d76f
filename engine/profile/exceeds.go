package profile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/dialect"
)

var limitNames = []string{"columns", "row_bytes", "page_bytes", "key_bytes"}

func checkLimitNames(limits []string, report *faults) {
	for _, limit := range limits {
		if _, name, _ := strings.Cut(limit, "."); !slices.Contains(limitNames, name) {
			report.fail("bad_setting", fmt.Sprintf("exceeds names no limit in %q", limit),
				"write TARGET.LIMIT, with one of "+strings.Join(limitNames, ", "))
		}
	}
}

// exceeds reports whether the table is above any of a rule's limits, as the rules before it leave that table.
func (r *resolver) exceeds(place, ruleIndex int) bool {
	profile := r.attached[place]
	asked := profile.rules[ruleIndex]
	if verdict, isKnown := r.exceeded[asked]; isKnown {
		return verdict
	}
	r.exceeded[asked] = false // the profile may stand earlier too
	profile.Profile = new(*profile.Profile)
	profile.rules = profile.rules[:ruleIndex]
	table := dialect.Table{Layout: r.rehearse(append(slices.Clone(r.attached[:place]), profile))}
	for _, limit := range asked.matcher.Exceeds {
		target, name, _ := strings.Cut(limit, ".")
		plan, err := r.plan(target, table)
		if err != nil {
			r.report(asked.at.Under("match", "exceeds"), "").fail("bad_setting", "exceeds: "+err.Error(), "")
		} else if slices.Contains(plan.Exceeded, name) {
			r.exceeded[asked] = true
			break
		}
	}
	return r.exceeded[asked]
}

func (r *resolver) plan(target string, table dialect.Table) (plan *dialect.Plan, err error) {
	if r.Dialects == nil {
		if r.Dialects, err = dialect.NewLibrary(); err != nil {
			return nil, err
		}
	}
	d, err := r.Dialects.Get(target)
	if err != nil {
		return nil, err
	}
	return d.Plan(table)
}
