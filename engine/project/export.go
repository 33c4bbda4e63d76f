package project

import (
	"errors"
	"fmt"

	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/schema"
)

// Export is what is known of one table, query or set of files.
type Export struct {
	Name string
	// Source is the source's URL or path, without secrets.
	Source string
	// From is the source as the project or the settings write it, without secrets.
	From     string
	Findings []schema.Finding
	// Published is set if the catalog has the export, and Changes are what publishing it now would change.
	Published bool
	Changes   []catalog.Change
	// Withheld is set for a new table under a published pattern, which stays out until it is published.
	Withheld bool
	// Unlisted is set for what stands in for an entry's exports, as its source could not be asked which they are.
	Unlisted bool

	// The fields below are empty, but for the names in Types, if the export has no layout. Its findings then say why.

	Layout schema.Layout
	// TargetName says where its table goes, and who has decided that.
	TargetName profile.TargetName
	// Traces explain each column, unless the catalog has decided them.
	Traces []profile.Trace
	Types  export.TypeManifest
	// Plans has a plan for each target.
	Plans []*dialect.Plan
	// Chunking is nil for an export that is read in one snapshot.
	Chunking *export.Chunking
	// Survey is set by Inspect.
	Survey *export.Survey

	project  *Project
	selected *selected
	// planned is nil if the export has no layout.
	planned *planned
	// ruled is what today's profiles make of the source, published or not. It is nil if they were not asked.
	ruled *profile.Result
}

func (e *Export) complete(x *planned, found []schema.Finding) {
	e.planned = x
	e.Findings = append(e.Findings, found...)
	e.Layout = x.input.Layout
	e.TargetName = x.result.TargetName
	e.Traces = x.result.Traces
	e.Types = x.types
	e.Plans = x.plans
	e.Chunking = x.input.Chunking
}

// Failed reports whether any finding is an error.
func (e *Export) Failed() bool { return schema.HasErrors(e.Findings) }

// CheckStrictly returns an error for any finding but folded_rows, and for any lossy or unsupported column.
func (e *Export) CheckStrictly() error {
	for _, finding := range e.Findings {
		// Sound CSV can get that warning too, and pipelines that read such files strictly must keep working.
		if finding.Code != "folded_rows" {
			return fmt.Errorf("--strict fails on the warning %s", finding.Code)
		}
	}
	for _, m := range e.Layout.Columns {
		if m.Fidelity == schema.Lossy || m.Fidelity == schema.Unsupported {
			return fmt.Errorf("--strict fails on the %s column %q", m.Fidelity, m.Name)
		}
	}
	return nil
}

var errSpreadsheetSafe = errors.New("spreadsheet_safe changes text, so its files cannot be loaded: export without it")

// PlanFor plans the export for any target, one of the project's or not.
func (e *Export) PlanFor(target *dialect.Dialect) (*dialect.Plan, error) {
	switch x := e.planned; {
	case x == nil:
		return nil, fmt.Errorf("%s has no layout", e.Name)
	case x.encoding.SpreadsheetSafe:
		return nil, errSpreadsheetSafe
	}
	for _, plan := range e.Plans {
		if plan.Dialect == target {
			return plan, nil
		}
	}
	return target.Plan(e.targetTable(target))
}

// targetTable needs an export that has a layout.
func (e *Export) targetTable(target *dialect.Dialect) dialect.Table {
	return e.project.targetTable(target, &e.planned.types, e.Layout, e.planned.encoding)
}
