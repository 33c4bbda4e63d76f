package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/typejig/typejig/engine/project"
)

// NotCarried prints what of an export's table does not reach its target.
func NotCarried(w io.Writer, name, message string) {
	fmt.Fprintln(w, Printable(name+": not_carried: "+message))
}

// Constrained prints that a load's constraints are in place.
func Constrained(w io.Writer, event project.Constrained) {
	fmt.Fprintln(w, Printable("applied "+Count(event.Applied, "constraint")+" in "+event.Database))
}

// ConstraintScript returns constraints as SQL, in which what is not carried is a comment.
func ConstraintScript(constraints []project.Constraint) string {
	var script strings.Builder
	for _, c := range constraints {
		for _, message := range c.NotCarried {
			fmt.Fprintln(&script, "-- not_carried: "+Printable(c.Name+": "+message))
		}
		if c.SQL != "" {
			fmt.Fprintln(&script, c.SQL)
		}
	}
	return script.String()
}
