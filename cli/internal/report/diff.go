package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/project"
)

// DiffJSON prints differences for a program.
func DiffJSON(w io.Writer, differences []project.Difference) error {
	return writeJSON(w, struct {
		Version int                  `json:"version"`
		Exports []project.Difference `json:"exports"`
	}{version, orEmpty(differences)})
}

// Changes prints a difference's changes, each line after a prefix.
func Changes(w io.Writer, prefix string, d project.Difference) {
	fmt.Fprintln(w, prefix+Printable(d.Name))
	rows := make([][]string, len(d.Changes))
	for i, change := range d.Changes {
		rows[i] = []string{string(change.Class), change.String()}
	}
	for _, change := range d.Harmless {
		rows = append(rows, []string{string(change.Class), change.String() + " (harmless to a load)"})
	}
	Table(w, prefix+"  ", rows)
}

// Migration prints steps as a script, in which destructive ones are comments unless they are wanted.
func Migration(w io.Writer, steps []catalog.Step, destructive bool) {
	for _, step := range steps {
		switch {
		case step.Note != "":
			fmt.Fprintln(w, "-- "+Printable(step.Note))
		case step.Destructive && !destructive:
			fmt.Fprintln(w, "-- May lose values, so it needs --destructive:")
			for line := range strings.SplitSeq(step.SQL, "\n") {
				fmt.Fprintln(w, "-- "+Printable(line))
			}
		default:
			fmt.Fprintln(w, step.SQL)
		}
	}
}
