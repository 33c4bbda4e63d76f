package editor

import (
	"cmp"
	"slices"

	"github.com/typejig/typejig/cli/internal/editor/internal/yamledit"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
)

type exportView struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	// Path leads to the export's own settings in the project file.
	Path     []any          `json:"path"`
	Profiles yamledit.Value `json:"profiles"`
	// Inherited are the profiles of its entry, if that stands for several exports.
	Inherited yamledit.Value   `json:"inherited"`
	Columns   []columnView     `json:"columns"`
	Findings  []schema.Finding `json:"findings"`
	DDL       string           `json:"ddl"`
	Load      string           `json:"load"`
}

type columnView struct {
	Source     string         `json:"source"`
	SourceType string         `json:"source_type"`
	Override   yamledit.Value `json:"override"`
	// Added is set for a column that the source does not have, and so no override can name.
	Added bool `json:"added"`
	// Name is empty for a column that is dropped.
	Name      string            `json:"name"`
	Type      string            `json:"type"`
	Nullable  bool              `json:"nullable"`
	Fidelity  schema.Fidelity   `json:"fidelity"`
	DecidedBy map[string]string `json:"decided_by"`
	Target    dialect.Spec      `json:"target"`
}

func viewExport(dialects *dialect.Library, e *project.Export, file yamledit.Document, target string) *exportView {
	entry, table := e.Place()
	v := &exportView{Name: e.Name, Source: e.Source, Path: []any{"exports", entry}, Findings: e.Findings}
	if table != "" {
		v.Inherited, v.Path = file.At("exports", entry, "profiles"), append(v.Path, "tables", table)
	}
	v.Profiles = file.At(slices.Concat(v.Path, []any{"profiles"})...)
	specs := v.plan(dialects, e, target)
	for _, trace := range e.Traces {
		c := viewColumn(trace)
		c.Override, c.Target = file.At(slices.Concat(v.Path, []any{"columns", trace.Path})...), specs[trace.Path]
		v.Columns = append(v.Columns, c)
	}
	return v
}

func viewColumn(trace profile.Trace) columnView {
	c := columnView{Source: trace.Path, SourceType: trace.Source.Type.String(), DecidedBy: trace.DecidedBy}
	if trace.Source.Form == schema.TypedForm {
		c.SourceType = cmp.Or(trace.Source.Native, c.SourceType)
	}
	if m := trace.Mapping; m != nil {
		c.Name, c.Type, c.Nullable, c.Fidelity = m.Name, m.Type.String(), m.Nullable, m.Fidelity
		c.Added = m.Added != nil
	}
	return c
}

// plan fills in the SQL, or why there is none, and returns the specs by source name.
func (v *exportView) plan(dialects *dialect.Library, e *project.Export, target string) map[string]dialect.Spec {
	if len(e.Layout.Columns) == 0 {
		return nil
	}
	var plan *dialect.Plan
	d, err := dialects.Get(target)
	if err == nil {
		plan, err = e.PlanFor(d)
	}
	if err != nil {
		v.DDL, v.Load = "-- "+err.Error(), "-- "+err.Error()
		return nil
	}
	for statement, into := range map[dialect.Statement]*string{dialect.DDL: &v.DDL, dialect.Load: &v.Load} {
		if *into, err = plan.Render(statement); err != nil {
			*into = "-- " + err.Error()
		} else if e.Failed() {
			*into = "-- There is no SQL until the errors are mended."
		}
	}
	v.Findings = slices.Concat(v.Findings, plan.Findings, plan.Cautions)
	specs := map[string]dialect.Spec{}
	for i, m := range e.Layout.Columns {
		specs[m.Source.Name] = plan.Columns[i]
	}
	return specs
}
