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
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
)

// explanation is one source column through every layer.
type explanation struct {
	SourceName string            `json:"source_name"`
	NativeType string            `json:"native_type"`
	SourceType schema.Type       `json:"source_type"`
	Profiles   []profile.Step    `json:"profiles"`
	Override   *profile.Decision `json:"override"`
	Dropped    bool              `json:"dropped"`
	DecidedBy  map[string]string `json:"decided_by"`
	Waived     []profile.Waiver  `json:"waived,omitempty"`
	// ColumnTypes is nil for a dropped column.
	*export.ColumnTypes
	// SQL is each target's DDL line for the column.
	SQL      map[string]string `json:"sql,omitempty"`
	Findings []schema.Finding  `json:"findings"`
}

func explain(e *project.Export, trace profile.Trace) explanation {
	x := explanation{
		SourceName: trace.Path, NativeType: trace.Source.Native, SourceType: trace.Source.Type,
		Profiles: orEmpty(trace.Steps), Waived: trace.Waived,
		Override: trace.Override, Dropped: trace.Mapping == nil, DecidedBy: trace.DecidedBy,
		Findings: slices.DeleteFunc(orEmpty(e.Findings), func(f schema.Finding) bool { return f.Column != trace.Path }),
	}
	if x.Dropped {
		return x
	}
	i := slices.IndexFunc(e.Layout.Columns, func(m schema.Mapping) bool { return m.Source.Name == trace.Path })
	if i < 0 { // a nested field: its targets are part of its column's
		x.ColumnTypes = &export.DescribeColumns(schema.Layout{Columns: []schema.Mapping{*trace.Mapping}}, nil)[0]
		return x
	}
	x.ColumnTypes, x.SQL = &e.Types.Columns[i], map[string]string{}
	for _, plan := range e.Plans {
		x.SQL[plan.Dialect.Name] = plan.Definition(i)
	}
	return x
}

// ExplainJSON prints the full explanation of each trace.
func ExplainJSON(w io.Writer, e *project.Export, traces []profile.Trace) error {
	columns := make([]explanation, len(traces))
	for i, trace := range traces {
		columns[i] = explain(e, trace)
	}
	return writeJSON(w, struct {
		Version      int           `json:"version"`
		Export       string        `json:"export"`
		TargetTable  string        `json:"target_table"`
		TargetSchema string        `json:"target_schema,omitempty"`
		Columns      []explanation `json:"columns"`
	}{
		Version: version, Export: e.Name, Columns: columns,
		TargetTable: e.TargetName.Table, TargetSchema: e.TargetName.Schema,
	})
}

// ExplainExport prints one line for each column.
func ExplainExport(w io.Writer, e *project.Export) {
	rows := [][]string{{"SOURCE", "SOURCE TYPE", "BECOMES", "TYPE", "DECIDED BY"}}
	for _, trace := range e.Traces {
		source, name, typ := trace.Path, "(dropped)", "-"
		if m := trace.Mapping; m != nil {
			name, typ = m.Name, m.Type.String()
		}
		if m := trace.Mapping; m != nil && m.Added != nil {
			source = "(" + m.Source.Native + ")"
		}
		rows = append(rows, []string{source, trace.Source.Type.String(), name, typ, attributions(trace.DecidedBy)})
	}
	Table(w, "", rows)
	printTargetName(w, "", e)
	if len(e.Traces) == 0 {
		return
	}
	for _, step := range e.Traces[0].Steps {
		if step.Outcome == profile.OutOfScope {
			fmt.Fprintln(w, Printable(fmt.Sprintf("%s is out of scope: %s", step.Profile, step.Reason)))
		}
	}
}

// attributions groups the attributes by who set them: "override (type, mask)".
func attributions(decidedBy map[string]string) string {
	keys := map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(decidedBy)) {
		keys[decidedBy[key]] = append(keys[decidedBy[key]], key)
	}
	var groups []string
	for _, label := range slices.Sorted(maps.Keys(keys)) {
		groups = append(groups, fmt.Sprintf("%s (%s)", label, strings.Join(keys[label], ", ")))
	}
	return cmp.Or(strings.Join(groups, ", "), "source")
}

// ExplainColumn prints where each of a column's attributes came from, and which rules lost.
func ExplainColumn(w io.Writer, e *project.Export, trace profile.Trace) {
	x := explain(e, trace)
	fmt.Fprintln(w, Printable(e.Name+"."+trace.Path))
	rows := [][]string{
		{"L0 native", cmp.Or(x.NativeType, "-")},
		{"L1 source type", withNullability(x.SourceType, trace.Source.Nullable)},
	}
	for _, step := range x.Profiles {
		rows = append(rows, stepRows(step)...)
	}
	rows = append(rows, []string{"   override", describeDecision(x.Override)})
	if x.Dropped {
		dropper := cmp.Or(x.DecidedBy["drop"], "the rules for its fields")
		rows = append(rows, []string{"   effective", "dropped by " + dropper})
	} else {
		rows = append(rows, layerRows(x, e.Plans)...)
	}
	Table(w, "  ", rows)
	for _, f := range x.Findings {
		fmt.Fprintln(w, Printable(f.String()))
	}
}

func withNullability(t schema.Type, nullable bool) string {
	if nullable {
		return t.String() + ", nullable"
	}
	return t.String() + ", not null"
}

func stepRows(step profile.Step) [][]string {
	label := "   profile " + step.Profile
	if step.Required {
		label += " (required)"
	}
	switch step.Outcome {
	case profile.OutOfScope:
		return [][]string{{label, "out of scope: " + step.Reason}}
	case profile.NoMatch:
		return [][]string{{label, "no match"}}
	}
	rows := [][]string{{label, "won: " + describeDecision(step.Winner)}}
	for _, loser := range step.Shadowed {
		rows = append(rows, []string{"", "shadowed: " + describeDecision(loser)})
	}
	return rows
}

func describeDecision(d *profile.Decision) string {
	if d == nil {
		return "none"
	}
	settings := make([]string, len(d.Sets))
	for i, s := range d.Sets {
		settings[i] = s.Key + ": " + s.Value
	}
	return fmt.Sprintf("%s {%s} (%s)", d.Rule, strings.Join(settings, ", "), cmp.Or(d.String(), "--column"))
}

func layerRows(x explanation, plans []*dialect.Plan) [][]string {
	fidelity := string(x.Fidelity)
	if x.LogicalType != "" {
		fidelity += ", logical type " + x.LogicalType
	}
	rows := [][]string{
		{"   effective", x.Name + " " + withNullability(x.Type, x.Nullable)},
		{"   decided by", attributions(x.DecidedBy)},
	}
	if settings := readBy(x.Conversion); settings != "-" {
		rows = append(rows, []string{"   read by", settings})
	}
	if len(x.Tags) > 0 {
		rows = append(rows, []string{"   tags", strings.Join(x.Tags, ", ")})
	}
	for _, waiver := range x.Waived {
		rows = append(rows, []string{"   waived", waiver.Requirement + ": " + waiver.Reason})
	}
	rows = append(rows, []string{"L2 Arrow", x.ArrowType}, []string{"L3 fidelity", fidelity})
	if len(plans) == 0 {
		return append(rows, []string{"L4, L5", "give --target to see the target's type and SQL"})
	}
	for _, plan := range plans {
		name := plan.Dialect.Name
		spec, ok := x.Targets[name]
		if !ok {
			continue
		}
		summary := fmt.Sprintf("%s, autoloads as %s, %s: %s",
			cmp.Or(spec.TargetType, "no type"), cmp.Or(spec.AutoloadType, "nothing"), spec.Status, spec.Note)
		rows = append(rows, []string{"L4 " + name, strings.TrimSuffix(summary, ": ")})
		if spec.Status != dialect.Fail {
			rows = append(rows, []string{"L5 " + name, x.SQL[name]})
		}
	}
	return rows
}
