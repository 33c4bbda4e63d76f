package report

import (
	"fmt"
	"io"

	"github.com/typejig/typejig/engine/profile"
)

// Test prints the result of one of a profile's tests, and reports whether it passed.
func Test(w io.Writer, profileName string, result profile.TestResult) bool {
	if len(result.Failures) == 0 {
		fmt.Fprintln(w, Printable(fmt.Sprintf("ok    %s: %s", profileName, result.Name)))
		return true
	}
	fmt.Fprintln(w, Printable(fmt.Sprintf("FAIL  %s: %s (%s)", profileName, result.Name, result.Position)))
	for _, failure := range result.Failures {
		fmt.Fprintln(w, "      "+Printable(failure))
	}
	return false
}
