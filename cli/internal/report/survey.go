package report

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/project"
)

// survey prints the values that do not fit, and the overrides that the data suggests.
func survey(w io.Writer, e *project.Export) {
	read := "all " + Count(e.Survey.Rows, "row")
	if e.Survey.Sampled {
		read = "a sample, the first " + Count(e.Survey.Rows, "row") + "; the others may not fit"
	}
	fmt.Fprintln(w, Printable(e.Name+": read "+read))
	rows := [][]string{{"COLUMN", "AGAINST", "MISFITS", "FOR EXAMPLE"}}
	add := func(column, against string, tally export.Tally) {
		lead := []string{column, against, fmt.Sprint(tally.Count)}
		for _, s := range tally.Samples {
			rows = append(rows, append(lead, fmt.Sprintf("%s: %s %s", s.Row, s.Value, s.Reason)))
			lead = make([]string, len(lead)) // further examples stand under the first
		}
	}
	proposals := ""
	for i, c := range e.Survey.Columns {
		add(c.Name, e.Layout.Columns[i].Type.String(), c.Misfits)
		for _, target := range slices.Sorted(maps.Keys(c.Targets)) {
			add(c.Name, target, c.Targets[target])
		}
		if c.Proposal != "" {
			proposals += fmt.Sprintf("      %q: %s\n", c.SourceName, c.Proposal)
		}
	}
	if len(rows) > 1 {
		Table(w, "  ", rows)
	}
	if proposals != "" {
		fmt.Fprint(w, "  Overrides that these values allow:\n    columns:\n"+proposals)
	}
	fmt.Fprintln(w)
}
