package project

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// CheckFilter has the server judge the export's where, and adds a finding if it refuses. It reads no row.
func (e *Export) CheckFilter(ctx context.Context) {
	x := e.planned
	if x == nil || x.database == nil || x.input.Where == "" || e.Failed() {
		return
	}
	never := export.Subquery(x.input.Where) + " AND 1 = 0"
	none := export.Scan{Table: e.Layout.Source, Query: x.input.Query, Where: never}
	if _, err := x.database.Count(ctx, none); err != nil {
		e.Findings = append(e.Findings, failure(x.options.At, "bad_setting", "the server refuses where: "+err.Error(),
			"write a condition in its SQL, on the source's column names"))
	}
}

// Inspect reads at most sample rows, or all if that is 0. It sets Survey, and adds a finding for each column
// whose values do not all fit.
func (e *Export) Inspect(ctx context.Context, sample int64) {
	// What a target refuses does not stop the rows from being read.
	isUnreadable := slices.ContainsFunc(e.Findings, func(f schema.Finding) bool { return isError(f) && f.Target == "" })
	if isUnreadable || e.planned == nil || e.planned.input.Reader == nil {
		return
	}
	var err error
	if e.Survey, err = export.Inspect(ctx, e.planned.input, e.Plans, sample); err != nil {
		e.Findings = append(e.Findings, failure(schema.Position{}, "source", err.Error(), ""))
		return
	}
	e.Findings = append(e.Findings, e.Survey.Findings...)
	e.addQuarantined(e.Survey.Quarantined)
	for i, c := range e.Survey.Columns {
		fix := "give the column a type that keeps them, such as string or json"
		if e.Layout.Columns[i].Type.Kind.IsText() {
			fix = "mend them in the source or in a query, or keep their bytes with type: binary"
		}
		e.addTally(schema.Finding{Code: "misfit", Column: c.SourceName}, c.Misfits, "its type")
		for _, target := range slices.Sorted(maps.Keys(c.Targets)) {
			finding := schema.Finding{Code: "target_value", Column: c.SourceName, Target: target, Fix: fix}
			e.addTally(finding, c.Targets[target], "the target")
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
	f.Message = fmt.Sprintf("%s cannot hold %d of %d values, such as %s: %s %s",
		holder, tally.Count, e.Survey.Rows, first.Row, first.Value, first.Reason)
	e.Findings = append(e.Findings, f)
}

func (e *Export) addQuarantined(tally export.Tally) {
	if tally.Count == 0 {
		return
	}
	first := tally.Samples[0]
	rows := english.Plural(int(tally.Count), "row", "")
	message := fmt.Sprintf("%s would be quarantined, such as %s: %s", rows, first.Row, first.Reason)
	f := schema.Finding{Severity: schema.Warning, Code: "quarantine", Message: message}
	if tally.Refused {
		f.Fix = fmt.Sprintf("mend the source or the settings, or raise max_quarantined from %s",
			e.planned.input.MaxQuarantined)
	}
	if tally.Refused && !e.Survey.Sampled { // the share of a sample says little
		f.Severity = schema.Error
	}
	e.Findings = append(e.Findings, f)
}
