package profile

import (
	"slices"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/pattern"
)

// Coverage says what the rules and requirements of some exports' profiles have met.
type Coverage struct {
	Rules        []*RuleCoverage        `json:"rules"`
	Requirements []*RequirementCoverage `json:"requirements"`
	// Uncovered are the source columns and fields that no rule has matched.
	Uncovered []ColumnName `json:"uncovered"`
	// Columns counts all of them, covered or not.
	Columns int `json:"columns"`
	// Ignored are the attached profiles that are left out.
	Ignored []string `json:"ignored"`

	ignored      func(profile string) bool
	rules        map[*rule]*RuleCoverage
	requirements map[*requirement]*RequirementCoverage
}

// ColumnName is a column's source name, with its export.
type ColumnName struct {
	Export string `json:"export"`
	Column string `json:"column"`
}

// RuleCoverage counts the columns that one rule has matched.
type RuleCoverage struct {
	Profile string `json:"profile"`
	// Rule is its name, or "#2".
	Rule    string          `json:"rule"`
	Matched int             `json:"matched"`
	Won     int             `json:"won"`
	Lost    int             `json:"lost"`
	Columns []MatchedColumn `json:"columns"`
	// UnmatchedPatterns are those of its lists of names and native types that none of its columns has.
	UnmatchedPatterns []string `json:"unmatched_patterns"`
	// InScope is set if its profile applies to any of the exports.
	InScope bool `json:"in_scope"`
	schema.Position
	// Field is the rule's path in its file, as in schema.Finding.
	Field string `json:"-"`

	unmatched []listedPattern
}

// MatchedColumn is a column that a rule has matched.
type MatchedColumn struct {
	ColumnName
	Won bool `json:"won"`
	// LostTo is an earlier rule of the profile. It is empty for a field that stays inside JSON or text.
	LostTo string `json:"lost_to,omitempty"`
}

// RequirementCoverage counts the columns that were held to one requirement.
type RequirementCoverage struct {
	Profile     string `json:"profile"`
	Requirement string `json:"requirement"`
	Matched     int    `json:"matched"`
	Failed      int    `json:"failed"`
	Waived      int    `json:"waived"`
}

// listedPattern is one of several under name or native.
type listedPattern struct {
	written string
	set     pattern.Set
	values  func(*candidate) []string
}

// NewCoverage starts with no export. It leaves out the profiles for which ignored is true.
func NewCoverage(ignored func(profile string) bool) *Coverage {
	return &Coverage{
		Rules: []*RuleCoverage{}, Requirements: []*RequirementCoverage{},
		Uncovered: []ColumnName{}, Ignored: []string{},
		ignored: ignored, rules: map[*rule]*RuleCoverage{}, requirements: map[*requirement]*RequirementCoverage{},
	}
}

// Add counts what Resolve has found for one export.
func (c *Coverage) Add(export string, result *Result) {
	for _, profile := range result.attached {
		if !c.ignored(profile.Name) {
			c.addProfile(profile)
		} else if !slices.Contains(c.Ignored, profile.Name) {
			c.Ignored = append(c.Ignored, profile.Name)
		}
	}
	type match struct {
		rule   *rule
		column string
	}
	covered, counted := map[string]bool{}, map[match]bool{}
	for _, h := range result.hits {
		// A profile that is both attached and required matches twice.
		if tally := c.rules[h.rule]; tally != nil && !counted[match{h.rule, h.column}] {
			counted[match{h.rule, h.column}] = true
			covered[h.column] = true
			tally.add(export, h)
		}
	}
	for _, t := range result.trials {
		if tally := c.requirements[t.requirement]; tally != nil {
			tally.add(t)
		}
	}
	for _, t := range result.Traces {
		if !t.isForRules {
			continue
		}
		c.Columns++
		if !covered[t.Path] {
			c.Uncovered = append(c.Uncovered, ColumnName{Export: export, Column: t.Path})
		}
	}
}

func (c *Coverage) addProfile(profile attachment) {
	for _, r := range profile.rules {
		if c.rules[r] == nil {
			c.rules[r] = newRuleCoverage(profile.Name, r)
			c.Rules = append(c.Rules, c.rules[r])
		}
		c.rules[r].InScope = c.rules[r].InScope || profile.outside == ""
	}
	for _, r := range profile.requirements {
		if c.requirements[r] == nil {
			c.requirements[r] = &RequirementCoverage{Profile: profile.Name, Requirement: r.name}
			c.Requirements = append(c.Requirements, c.requirements[r])
		}
	}
}

func newRuleCoverage(profile string, r *rule) *RuleCoverage {
	tally := &RuleCoverage{
		Profile: profile, Rule: r.name, Columns: []MatchedColumn{}, Position: r.at.Position, Field: r.at.Field,
	}
	tally.list(r.matcher.Name, func(c *candidate) []string { return c.names })
	tally.list(r.matcher.Native, func(c *candidate) []string { return c.natives })
	tally.nameUnmatched()
	return tally
}

func (r *RuleCoverage) list(patterns []string, values func(*candidate) []string) {
	if len(patterns) < 2 {
		return // the rule's own count says it all
	}
	for _, written := range patterns {
		set, _ := pattern.Compile(written) // a rule with a bad one is not kept
		r.unmatched = append(r.unmatched, listedPattern{written: written, set: set, values: values})
	}
}

func (r *RuleCoverage) nameUnmatched() {
	r.UnmatchedPatterns = make([]string, len(r.unmatched))
	for i, p := range r.unmatched {
		r.UnmatchedPatterns[i] = p.written
	}
}

func (r *RuleCoverage) add(export string, h hit) {
	column := MatchedColumn{ColumnName: ColumnName{Export: export, Column: h.column}, Won: h.winner == h.rule}
	r.Matched++
	if column.Won {
		r.Won++
	} else {
		r.Lost++
	}
	if !column.Won && h.winner != nil {
		column.LostTo = h.winner.name
	}
	r.Columns = append(r.Columns, column)
	r.unmatched = slices.DeleteFunc(r.unmatched, func(p listedPattern) bool {
		return slices.ContainsFunc(p.values(h.seen), p.set.MatchLower)
	})
	if len(r.unmatched) < len(r.UnmatchedPatterns) {
		r.nameUnmatched()
	}
}

func (r *RequirementCoverage) add(t trial) {
	r.Matched++
	if t.failed {
		r.Failed++
	}
	if t.waived {
		r.Waived++
	}
}

// Dead returns the rules that have matched nothing.
func (c *Coverage) Dead() []*RuleCoverage {
	return slices.DeleteFunc(slices.Clone(c.Rules), func(r *RuleCoverage) bool { return r.Matched > 0 })
}
