package project

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// CheckFilter has the server judge the export's where, and reads no row.
func (e *Export) CheckFilter(ctx context.Context) {
	if e.database == nil || e.Where == "" || e.Failed() {
		return
	}
	none := export.Scan{Table: e.table, Query: e.Query, Where: export.Subquery(e.Where) + " AND 1 = 0"}
	if _, err := e.database.Count(ctx, none); err != nil {
		e.fail(e.options.At, "bad_setting", "the server refuses where: "+err.Error(), "write a condition in its SQL, on the source's column names")
	}
}

// Inspect reads the rows, and adds a finding for each column whose values do not all fit.
func (e *Export) Inspect(ctx context.Context, sample int64) {
	// What a target refuses does not stop the rows from being read.
	unreadable := slices.ContainsFunc(e.Findings, func(f schema.Finding) bool { return f.Severity == schema.Error && f.Target == "" })
	if unreadable || e.result == nil {
		return
	}
	var err error
	if e.Survey, err = export.Inspect(ctx, e.Input, e.Plans, sample); err != nil {
		e.fail(schema.Position{}, "source", err.Error(), "")
		return
	}
	for i, c := range e.Survey.Columns {
		fix := "give the column a type that keeps them, such as string or json"
		if e.Layout.Columns[i].Type.Kind.IsText() {
			fix = "mend them in the source or in a query, or keep their bytes with type: binary"
		}
		e.addTally(schema.Finding{Code: "misfit", Column: c.SourceName}, c.Misfits, "its type")
		for _, target := range slices.Sorted(maps.Keys(c.Targets)) {
			e.addTally(schema.Finding{Code: "target_value", Column: c.SourceName, Target: target, Fix: fix}, c.Targets[target], "the target")
		}
	}
}

func (e *Export) addTally(f schema.Finding, tally export.Tally, holder string) {
	if tally.Count == 0 {
		return
	}
	f.Severity = schema.Warning
	if tally.Refused {
		f.Severity = schema.Error
	}
	first := tally.Samples[0]
	f.Message = fmt.Sprintf("%s cannot hold %d of %d values, such as %s: %s %s", holder, tally.Count, e.Survey.Rows, first.Row, first.Value, first.Reason)
	e.Findings = append(e.Findings, f)
}
