package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/typejig/typejig/cli/internal/project"
	"github.com/typejig/typejig/engine/schema"
)

// Inferred prints the columns of a feed, and how their text is read.
func Inferred(w io.Writer, e *project.Export) {
	rows := [][]string{{"COLUMN", "TYPE", "NULL", "READ BY"}}
	for _, m := range e.Layout.Columns {
		var settings []string
		for _, s := range [][2]string{{"mask", m.Conversion.Mask}, {"decimal_symbol", m.Conversion.DecimalSymbol}, {"grouping_symbol", m.Conversion.GroupingSymbol}} {
			if s[1] != "" {
				settings = append(settings, fmt.Sprintf("%s: %q", s[0], s[1]))
			}
		}
		rows = append(rows, []string{m.Name, m.Type.String(), nullability(e.Layout, m), cmp.Or(strings.Join(settings, ", "), "-")})
	}
	Table(w, "", rows)
}

// InferredJSON is Inferred for programs.
func InferredJSON(w io.Writer, e *project.Export) error {
	type column struct {
		Name       string            `json:"name"`
		Type       schema.Type       `json:"type"`
		Nullable   bool              `json:"nullable"`
		Conversion schema.Conversion `json:"conversion,omitzero"`
	}
	columns := make([]column, len(e.Layout.Columns))
	for i, m := range e.Layout.Columns {
		columns[i] = column{m.Name, m.Type, m.Nullable, m.Conversion}
	}
	return writeJSON(w, struct {
		Version  int              `json:"version"`
		Columns  []column         `json:"columns"`
		Findings []schema.Finding `json:"findings"`
	}{version, columns, orEmpty(e.Findings)})
}
