package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
)

// maxExamples is how many findings of one cause are printed each by itself, and how many names stand for more.
const maxExamples = 3

// occurrence is a finding as it is printed.
type occurrence struct {
	schema.Finding
	line string
	// column has the export's name too, where there are several.
	column string
}

// Findings prints the exports' findings, and counts what it has printed. One that is not about a column, such as a
// profile's own fault, is printed once for all exports. Many of one cause are printed as one.
func Findings(w io.Writer, exports []*project.Export) (errors, warnings int) {
	own := func(e *project.Export) []schema.Finding { return e.Findings }
	return printByCause(w, occurrences(exports, own, len(exports) > 1))
}

// Cautions prints what a target may do to some columns' values and, for a load or a view,
// that it cannot reach the files.
func Cautions(w io.Writer, exports []*project.Export, statement dialect.Statement) {
	readsFiles := statement == dialect.Load || statement == dialect.View
	cautions := func(e *project.Export) (all []schema.Finding) {
		for _, plan := range e.Plans {
			all = append(all, plan.Cautions...)
			if readsFiles {
				all = append(all, plan.CheckLocation(statement)...)
			}
		}
		return all
	}
	printByCause(w, occurrences(exports, cautions, true))
}

func printByCause(w io.Writer, all []occurrence) (errors, warnings int) {
	byCause := map[schema.Finding][]string{}
	for _, o := range all {
		if o.Column != "" {
			byCause[o.cause()] = append(byCause[o.cause()], o.column)
		}
	}
	for _, o := range all {
		var columns []string
		if o.Column != "" {
			columns = byCause[o.cause()]
		}
		isGrouped := len(columns) > maxExamples
		if isGrouped && o.column != columns[0] {
			continue
		}
		fmt.Fprintln(w, paint(w, Printable(o.line), string(o.Severity)))
		if isGrouped {
			fmt.Fprintln(w, Printable(fmt.Sprintf("  on %s: %s", Count(len(columns), "column"), aFew(columns))))
		}
		if o.Severity == schema.Error {
			errors++
		} else {
			warnings++
		}
	}
	return errors, warnings
}

func occurrences(
	exports []*project.Export, findingsOf func(*project.Export) []schema.Finding, namesExports bool,
) (all []occurrence) {
	seen := map[string]bool{}
	for _, e := range exports {
		for _, f := range findingsOf(e) {
			o := occurrence{Finding: f, line: f.String(), column: f.Column}
			isOfProject := f.File != "" || slices.Contains(projectCodes, f.Code)
			isItsOwn := f.Column != "" || f.Target != "" || !isOfProject
			if namesExports && isItsOwn && f.Code != "target_location" {
				o.line, o.column = e.Name+": "+o.line, e.Name+"."+o.column
			}
			identity := o.line
			if f.Code == "source" {
				identity = f.Message
			}
			if !seen[identity] {
				seen[identity] = true
				all = append(all, o)
			}
		}
	}
	return all
}

// cause is the same for the findings that one change would mend: those of one rule, or else those in the same words.
func (o occurrence) cause() schema.Finding {
	cause := o.Finding
	cause.Column = ""
	if cause.Line > 0 {
		cause.Message = ""
	}
	if cause.Target != "" {
		cause.Message = refusedName.ReplaceAllString(cause.Message, "$1")
	}
	return cause
}

// refusedName finds the column's own name in a target's refusal of it.
var refusedName = regexp.MustCompile(`(the name )"(?:[^"\\]|\\.)*"`)

// aFew lists the first names, and counts the rest.
func aFew(names []string) string {
	if len(names) <= maxExamples {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:maxExamples], ", "), len(names)-maxExamples)
}

// projectCodes are of findings about the whole project, even when they name no file.
var projectCodes = []string{"missing_profile", "bad_profile", "redact_key"}
