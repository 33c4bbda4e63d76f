package report

import (
	"cmp"
	"io"
	"strings"

	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
)

// Inferred prints the columns of some files, and how their text is read.
func Inferred(w io.Writer, e *project.Export) {
	rows := [][]string{{"COLUMN", "TYPE", "NULL", "READ BY"}}
	for _, m := range e.Layout.Columns {
		rows = append(rows, []string{m.Name, m.Type.String(), nullability(e.Layout, m), readBy(m.Conversion)})
	}
	Table(w, "", rows)
}

func readBy(c schema.Conversion) string {
	return cmp.Or(strings.Join(c.Settings(func(string) bool { return true }), ", "), "-")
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
		columns[i] = column{Name: m.Name, Type: m.Type, Nullable: m.Nullable, Conversion: m.Conversion}
	}
	return writeJSON(w, struct {
		Version  int              `json:"version"`
		Columns  []column         `json:"columns"`
		Findings []schema.Finding `json:"findings"`
	}{version, columns, orEmpty(e.Findings)})
}
