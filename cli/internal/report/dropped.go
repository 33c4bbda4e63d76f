package report

import (
	"cmp"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
)

// droppedColumn is a source column or field that an export leaves out.
type droppedColumn struct{ Path, By string }

func droppedColumns(e *project.Export) (dropped []droppedColumn) {
	for _, trace := range e.Traces {
		if trace.Mapping == nil {
			by := cmp.Or(trace.DecidedBy["drop"], "the rules for its fields")
			dropped = append(dropped, droppedColumn{Path: trace.Path, By: by})
		}
	}
	if len(e.Traces) > 0 || len(e.Layout.Columns) == 0 {
		return dropped
	}
	// The catalog has all of the source's columns, but not the rule that has dropped one.
	whole := make([]schema.Mapping, len(e.Layout.Source.Columns))
	for i, c := range e.Layout.Source.Columns {
		whole[i] = schema.Unchanged(c)
	}
	for _, path := range catalog.Dropped(whole, e.Layout.SourceColumns(), "") {
		dropped = append(dropped, droppedColumn{Path: path, By: "as published"})
	}
	return dropped
}
