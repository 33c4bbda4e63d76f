package editor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/internal/pattern"
)

// columnQuery asks for columns of all exports.
type columnQuery struct {
	// Text is a part of a column's name, before or after renaming, or a pattern as a rule has them.
	Text string `json:"text"`
	// Only is empty, or uncovered, refused, won or lost.
	Only string `json:"only"`
	// Profile and Rule, which is an index, say what has won or lost.
	Profile string `json:"profile"`
	Rule    int    `json:"rule"`
	// Ignore has the profiles whose rules cover nothing. If it is nil, those are the ones that match every column.
	Ignore []string `json:"ignore"`
	Limit  int      `json:"limit"`
}

type columnList struct {
	Found []foundColumn `json:"found"`
	// Total counts those past the limit too.
	Total int `json:"total"`
	// Profiles are the attached ones that have rules, and Ignored those of them that cover nothing.
	Profiles []string `json:"profiles"`
	Ignored  []string `json:"ignored"`
	// Fault says what is wrong with the text.
	Fault string `json:"fault"`
}

type foundColumn struct {
	columnView
	Export string `json:"export"`
	// Note says which rule it was lost to, or why the target refuses it.
	Note string `json:"note"`
}

const defaultLimit = 200

func (q columnQuery) run(outcomes []outcome) *columnList {
	list := &columnList{}
	names, err := q.patterns()
	if err != nil {
		list.Fault = err.Error()
		return list
	}
	notes := q.chosen(outcomes, list)
	for _, o := range outcomes {
		specs := o.specs()
		for _, trace := range o.Traces {
			note, isChosen := notes[profile.ColumnName{Export: o.Name, Column: trace.Path}]
			isNamed := names.Match(trace.Path) || (trace.Mapping != nil && names.Match(trace.Mapping.Name))
			if !isNamed || (q.Only != "" && !isChosen) {
				continue
			}
			if list.Total++; list.Total <= cmp.Or(q.Limit, defaultLimit) {
				found := foundColumn{columnView: viewColumn(trace, specs), Export: o.Name, Note: note}
				list.Found = append(list.Found, found)
			}
		}
	}
	return list
}

func (q columnQuery) patterns() (pattern.Set, error) {
	text := strings.TrimSpace(q.Text)
	if pattern.IsLiteral(text) {
		text = "*" + text + "*"
	}
	return pattern.Compile(text)
}

// chosen returns the columns that Only picks, each with its note.
func (q columnQuery) chosen(outcomes []outcome, list *columnList) map[profile.ColumnName]string {
	notes := map[profile.ColumnName]string{}
	switch exports := exportsOf(outcomes); q.Only {
	case "refused":
		for _, o := range outcomes {
			if o.plan == nil {
				continue
			}
			for _, f := range o.plan.Findings {
				notes[profile.ColumnName{Export: o.Name, Column: f.Column}] = f.Message
			}
		}
	case "uncovered":
		list.Profiles, list.Ignored = profilesOf(project.CoverageOf(exports))
		if q.Ignore != nil {
			list.Ignored = q.Ignore
		}
		for _, name := range project.CoverageOf(exports, list.Ignored...).Uncovered {
			notes[name] = ""
		}
	case "won", "lost":
		for _, c := range q.matchesOfRule(project.CoverageOf(exports)) {
			if c.Won && q.Only == "won" {
				notes[c.ColumnName] = ""
			} else if !c.Won && q.Only == "lost" {
				notes[c.ColumnName] = "lost to " + cmp.Or(c.LostTo, "the column that it stays inside")
			}
		}
	}
	return notes
}

func (q columnQuery) matchesOfRule(coverage *profile.Coverage) []profile.MatchedColumn {
	for _, rule := range coverage.Rules {
		if rule.Profile == q.Profile && rule.Field == ruleField(q.Rule) {
			return rule.Columns
		}
	}
	return nil
}

// profilesOf lists the profiles that have rules, and those with one that matches every column, as snake-case has.
func profilesOf(coverage *profile.Coverage) (all, catchAlls []string) {
	for _, rule := range coverage.Rules {
		all = append(all, rule.Profile)
		if rule.Matched >= coverage.Columns {
			catchAlls = append(catchAlls, rule.Profile)
		}
	}
	return slices.Compact(all), slices.Compact(catchAlls)
}
