package editor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/typejig/typejig/cli/internal/editor/internal/yamledit"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
)

type exportView struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	// Path leads to the export's own settings in the project file, and Shared to those under them, broadest first.
	Path     yamledit.Path   `json:"path"`
	Shared   []yamledit.Path `json:"shared"`
	Profiles yamledit.Value  `json:"profiles"`
	// Inherited are the profiles of its entry, if that stands for several exports.
	Inherited yamledit.Value `json:"inherited"`
	// Table is its name in the target, with its schema.
	Table      string           `json:"table"`
	PrimaryKey []string         `json:"primary_key"`
	Columns    []columnView     `json:"columns"`
	Findings   []schema.Finding `json:"findings"`
	DDL        string           `json:"ddl"`
	Load       string           `json:"load"`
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
	Tags      []string          `json:"tags"`
	DecidedBy map[string]string `json:"decided_by"`
	Target    dialect.Spec      `json:"target"`
}

func viewExport(o outcome, file *fileView) *exportView {
	at := func(path yamledit.Path, keys ...string) yamledit.Value {
		return yamledit.Descend(file.current(), path.WithKeys(keys...))
	}
	layers := layersOf(o.Place())
	v := &exportView{
		Name: o.Name, Source: o.Source, Path: layers[len(layers)-1], Shared: layers[:len(layers)-1],
		Table:      strings.TrimPrefix(o.Types.TargetSchema+"."+o.Types.TargetTable, "."),
		PrimaryKey: o.Layout.PrimaryKey, Findings: o.findings,
		DDL: o.sql(dialect.DDL), Load: o.sql(dialect.Load),
	}
	v.Profiles = at(v.Path, "profiles")
	if len(v.Shared) > 0 {
		v.Inherited = at(v.Shared[0], "profiles")
	}
	if o.plan != nil {
		v.Findings = slices.Concat(v.Findings, o.plan.Cautions)
	}
	specs := o.specs()
	for _, trace := range o.Traces {
		c := viewColumn(trace, specs)
		c.Override = at(v.Path, "columns", trace.Path)
		v.Columns = append(v.Columns, c)
	}
	return v
}

func layersOf(place project.Place) []yamledit.Path {
	entry := yamledit.Path{yamledit.Key("exports"), yamledit.Index(place.Entry)}
	layers := []yamledit.Path{entry}
	for _, table := range place.Tables {
		layers = append(layers, entry.WithKeys("tables", table))
	}
	return layers
}

func viewColumn(trace profile.Trace, specs map[string]dialect.Spec) columnView {
	c := columnView{
		Source: trace.Path, SourceType: trace.Source.Type.String(), DecidedBy: trace.DecidedBy,
		Target: specs[trace.Path],
	}
	if trace.Source.Form == schema.TypedForm {
		c.SourceType = cmp.Or(trace.Source.Native, c.SourceType)
	}
	if m := trace.Mapping; m != nil {
		c.Name, c.Type, c.Nullable, c.Fidelity = m.Name, m.Type.String(), m.Nullable, m.Fidelity
		c.Tags, c.Added = m.Tags, m.Added != nil
	}
	return c
}

// sql returns a statement for the shown target, or a comment on why there is none.
func (o outcome) sql(statement dialect.Statement) string {
	switch {
	case len(o.Layout.Columns) == 0:
		return ""
	case o.plan == nil:
		return "-- " + o.noPlan.Error()
	}
	// Another target's refusal is no reason to keep this one's SQL back.
	isOwnError := func(f schema.Finding) bool { return isError(f) && f.Target == "" }
	text, err := o.plan.Render(statement)
	if err != nil {
		return "-- " + err.Error()
	} else if slices.ContainsFunc(o.Findings, isOwnError) {
		return "-- There is no SQL until the errors are fixed."
	}
	return text
}
