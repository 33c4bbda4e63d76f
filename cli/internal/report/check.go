package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
)

// CheckJSON prints the exports with every column and finding.
func CheckJSON(w io.Writer, exports []*project.Export) error {
	type checked struct {
		Name         string   `json:"name"`
		Source       string   `json:"source"`
		TargetTable  string   `json:"target_table"`
		TargetSchema string   `json:"target_schema,omitempty"`
		PrimaryKey   []string `json:"primary_key"`
		readPlan
		Targets   map[string]dialect.Status `json:"targets"`
		Columns   []export.ColumnTypes      `json:"columns"`
		Findings  []schema.Finding          `json:"findings"`
		Published bool                      `json:"published"`
		Data      *export.Survey            `json:"data,omitempty"`
	}
	all := make([]checked, len(exports))
	for i, e := range exports {
		all[i] = checked{
			Name: e.Name, Source: e.Source, TargetTable: e.Types.TargetTable, PrimaryKey: orEmpty(e.Types.PrimaryKey),
			readPlan: readPlanOf(e), Targets: map[string]dialect.Status{}, Columns: orEmpty(e.Types.Columns),
			Findings: orEmpty(e.Findings), Published: e.Published, Data: e.Survey, TargetSchema: e.Types.TargetSchema,
		}
		for _, plan := range e.Plans {
			all[i].Targets[plan.Dialect.Name] = plan.Status()
		}
	}
	return writeJSON(w, struct {
		Version int       `json:"version"`
		Exports []checked `json:"exports"`
	}{version, all})
}

// readPlan says how an export's rows are read.
type readPlan struct {
	Mode          string   `json:"mode"`
	Strategy      string   `json:"strategy"`
	Key           []string `json:"chunk_by_key,omitempty"`
	EstimatedRows int64    `json:"estimated_rows"`
}

func readPlanOf(e *project.Export) readPlan {
	rows := e.Layout.Source.EstimatedRows
	if e.Chunking == nil {
		return readPlan{Mode: "full", Strategy: "snapshot", EstimatedRows: rows}
	}
	return readPlan{Mode: "chunked", Strategy: e.Chunking.Strategy(), Key: e.Chunking.Names(), EstimatedRows: rows}
}

func (r readPlan) String() string {
	text := "one snapshot"
	if r.Key != nil {
		text = fmt.Sprintf("chunked, %s by (%s)", r.Strategy, strings.Join(r.Key, ", "))
	}
	if r.EstimatedRows > 0 {
		text += ", about " + Count(r.EstimatedRows, "row")
	}
	return text
}

// Check prints the exports, with their columns if asked, then the findings and a summary.
func Check(w io.Writer, exports []*project.Export, withColumns bool) {
	lacksLayout := func(e *project.Export) bool { return len(e.Layout.Columns) == 0 }
	described := slices.DeleteFunc(slices.Clone(exports), lacksLayout)
	if withColumns {
		for _, e := range described {
			Columns(w, e)
			fmt.Fprintln(w)
		}
	} else if len(described) > 0 {
		overview(w, described)
		fmt.Fprintln(w)
	}
	for _, e := range described {
		if e.Survey != nil {
			survey(w, e)
		}
	}
	errors, warnings := Findings(w, exports)
	fmt.Fprintf(w, "%s checked: %s, %s\n",
		Count(len(exports), "export"), Count(errors, "error"), Count(warnings, "warning"))
}

func overview(w io.Writer, exports []*project.Export) {
	rows := [][]string{{"EXPORT", "COLUMNS", "FIDELITY", "FINDINGS", "TARGETS", "READ"}}
	for _, e := range exports {
		fidelity := schema.Exact
		for _, m := range e.Layout.Columns {
			fidelity = fidelity.Worst(m.Fidelity)
		}
		var statuses []string
		for _, plan := range e.Plans {
			statuses = append(statuses, fmt.Sprintf("%s %s", plan.Dialect.Name, plan.Status()))
		}
		rows = append(rows, []string{
			e.Name, fmt.Sprint(len(e.Layout.Columns)), string(fidelity), fmt.Sprint(len(e.Findings)),
			cmp.Or(strings.Join(statuses, ", "), "-"), readPlanOf(e).String(),
		})
	}
	Table(w, "", rows)
}

// Columns prints an export's effective layout, and what each target makes of it.
func Columns(w io.Writer, e *project.Export) {
	title := e.Name + " from " + e.Source
	if e.Layout.Source.Kind.IsDatabase() {
		title += ": " + readPlanOf(e).String()
	}
	if e.Published && len(e.Traces) == 0 {
		title += " (as published)"
	}
	fmt.Fprintln(w, Printable(title))
	printTargetName(w, "  ", e)
	rows := [][]string{{"COLUMN", "SOURCE", "TYPE", "NULL", "FIDELITY", "DECIDED BY"}}
	for _, m := range e.Layout.Columns {
		shown := m.ShownSource()
		source := cmp.Or(shown.Native, shown.Type.String())
		if m.Source.Name != m.Name && m.Added == nil {
			source = m.Source.Name + " " + source
		}
		rows = append(rows, []string{
			m.Name, source, m.Type.String(), nullability(e.Layout, m), string(m.Fidelity), deciders(m.DecidedBy),
		})
	}
	Table(w, "  ", rows)
	for _, c := range droppedColumns(e) {
		fmt.Fprintln(w, Printable(fmt.Sprintf("  dropped: %s (%s)", c.Path, c.By)))
	}
	for _, plan := range e.Plans {
		fmt.Fprintln(w)
		targetColumns(w, e.Layout, plan)
	}
}

// printTargetName says where the table goes, unless that is simply the export's name.
func printTargetName(w io.Writer, indent string, e *project.Export) {
	name := e.TargetName
	if name.Schema == "" && name.Table == e.Name && name.TableBy == "" {
		return
	}
	line := indent + "target table: " + strings.TrimPrefix(name.Schema+"."+name.Table, ".")
	if by := slices.Compact(slices.DeleteFunc([]string{name.SchemaBy, name.TableBy}, isEmpty)); len(by) > 0 {
		line += " (" + strings.Join(by, ", ") + ")"
	}
	fmt.Fprintln(w, Printable(line))
}

func isEmpty(text string) bool { return text == "" }

func targetColumns(w io.Writer, layout schema.Layout, plan *dialect.Plan) {
	rows := [][]string{{"IN " + strings.ToUpper(plan.Dialect.Name), "TYPE", "AUTOLOADS AS", "STATUS", "NOTE"}}
	for i, spec := range plan.Columns {
		note := spec.Note
		if spec.CastSQL != "" && len(spec.CastSQL) <= 2*maxPadded {
			note = strings.TrimPrefix(note+"; cast: "+spec.CastSQL, "; ")
		} else if spec.CastSQL != "" {
			note = strings.TrimPrefix(note+"; plan-load has the cast", "; ")
		}
		targetType, autoloadType := cmp.Or(spec.TargetType, "-"), cmp.Or(spec.AutoloadType, "-")
		rows = append(rows, []string{layout.Columns[i].Name, targetType, autoloadType, string(spec.Status), note})
	}
	Table(w, "  ", rows)
}

func nullability(layout schema.Layout, m schema.Mapping) string {
	switch {
	case slices.Contains(layout.PrimaryKey, m.Name):
		return "key"
	case m.Nullable:
		return "yes"
	}
	return "no"
}

// deciders lists the rules that set anything, the type's first.
func deciders(decidedBy map[string]string) string {
	labels := slices.Compact(slices.Sorted(maps.Values(decidedBy)))
	if i := slices.Index(labels, decidedBy["type"]); i > 0 {
		labels[0], labels[i] = labels[i], labels[0]
	}
	return cmp.Or(strings.Join(labels, ", "), "source")
}
