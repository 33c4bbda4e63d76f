package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/typejig/typejig/engine/profile"
)

// CoverageJSON prints a coverage with every column.
func CoverageJSON(w io.Writer, coverage *profile.Coverage) error {
	return writeJSON(w, struct {
		Version int `json:"version"`
		*profile.Coverage
	}{version, coverage})
}

// Coverage prints each rule with a few of its columns, the requirements, and the columns that no rule covers.
func Coverage(w io.Writer, coverage *profile.Coverage) {
	if len(coverage.Rules) > 0 {
		printRules(w, coverage.Rules)
	}
	if len(coverage.Requirements) > 0 {
		rows := [][]string{{"REQUIREMENT", "MATCHED", "FAILED", "WAIVED"}}
		for _, r := range coverage.Requirements {
			name := r.Profile + "/" + r.Requirement
			rows = append(rows, []string{name, fmt.Sprint(r.Matched), fmt.Sprint(r.Failed), fmt.Sprint(r.Waived)})
		}
		Table(w, "", rows)
		fmt.Fprintln(w)
	}
	if len(coverage.Uncovered) > 0 {
		printUncovered(w, coverage.Uncovered)
	}
	fmt.Fprintf(w, "%s, %d without a match; %s, %d uncovered\n", Count(len(coverage.Rules), "rule"),
		len(coverage.Dead()), Count(coverage.Columns, "column"), len(coverage.Uncovered))
}

func printRules(w io.Writer, rules []*profile.RuleCoverage) {
	rows := [][]string{{"RULE", "MATCHED", "WON", "LOST", "COLUMNS"}}
	for _, r := range rules {
		name := r.Profile + "/" + r.Rule
		row := []string{name, fmt.Sprint(r.Matched), fmt.Sprint(r.Won), fmt.Sprint(r.Lost)}
		for _, line := range describeColumns(r) {
			rows = append(rows, append(row, line))
			row = make([]string, len(row)) // further lines stand under the first
		}
	}
	Table(w, "", rows)
	fmt.Fprintln(w)
}

func describeColumns(r *profile.RuleCoverage) (lines []string) {
	var won, lost []string
	for _, c := range r.Columns {
		switch name := c.Export + "." + c.Column; {
		case c.Won:
			won = append(won, name)
		case c.LostTo != "":
			lost = append(lost, name+" (to "+c.LostTo+")")
		default:
			lost = append(lost, name+" (inside JSON or text)")
		}
	}
	if len(won) > 0 {
		lines = append(lines, aFew(won))
	}
	if len(lost) > 0 {
		lines = append(lines, "lost "+aFew(lost))
	}
	if note := noteOnRule(r); note != "" {
		lines = append(lines, note)
	}
	return lines
}

// noteOnRule says what of a rule has matched nothing.
func noteOnRule(r *profile.RuleCoverage) string {
	switch {
	case !r.InScope:
		return "matches nothing: its profile is out of scope"
	case r.Matched == 0:
		return fmt.Sprintf("matches nothing (%s)", r.Position)
	case len(r.UnmatchedPatterns) > 0:
		return "nothing matches " + strings.Join(r.UnmatchedPatterns, ", ")
	}
	return ""
}

func printUncovered(w io.Writer, columns []profile.ColumnName) {
	rows := [][]string{{"EXPORT", "UNCOVERED COLUMNS"}}
	var names []string
	for i, c := range columns {
		names = append(names, c.Column)
		if endsExport := i+1 == len(columns) || columns[i+1].Export != c.Export; endsExport {
			rows = append(rows, []string{c.Export, strings.Join(names, ", ")})
			names = nil
		}
	}
	Table(w, "", rows)
	fmt.Fprintln(w)
}
