package editor

import (
	"slices"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
)

// outcome is what some files make of one export, for the project's targets and the one that is shown.
type outcome struct {
	*project.Export
	// plan is for the shown target. If it is nil, noPlan says why.
	plan   *dialect.Plan
	noPlan error
	// findings are the export's and the plan's.
	findings []schema.Finding
}

// resolve returns the outcomes if the files had the given content. Target may be empty.
func (w *workspace) resolve(files map[string][]byte, target string) ([]outcome, error) {
	exports, err := w.described.Preview(files)
	if err != nil {
		return nil, err
	}
	d, unknown := w.dialects.Get(target)
	outcomes := make([]outcome, len(exports))
	for i, e := range exports {
		o := outcome{Export: e, noPlan: unknown, findings: slices.Clone(e.Findings)}
		if unknown == nil && len(e.Layout.Columns) > 0 {
			o.plan, o.noPlan = e.PlanFor(d)
		}
		if isNews := !slices.Contains(e.Plans, o.plan); o.plan != nil && isNews {
			o.findings = append(o.findings, o.plan.Findings...)
		}
		outcomes[i] = o
	}
	return outcomes, nil
}

func exportsOf(outcomes []outcome) []*project.Export {
	exports := make([]*project.Export, len(outcomes))
	for i, o := range outcomes {
		exports[i] = o.Export
	}
	return exports
}

// specs returns what the shown target makes of each column, by source name.
func (o outcome) specs() map[string]dialect.Spec {
	specs := map[string]dialect.Spec{}
	for i, m := range o.Layout.Columns {
		if o.plan != nil {
			specs[m.Source.Name] = o.plan.Columns[i]
		}
	}
	return specs
}

func isError(f schema.Finding) bool { return f.Severity == schema.Error }
