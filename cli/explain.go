package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/report"
	"github.com/typejig/typejig/engine/catalog"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/internal/suggest"
)

func newExplain() *cobra.Command {
	command := &cobra.Command{
		Use:   "explain EXPORT [COLUMN]",
		Short: "Show where each attribute of a column came from, and which rules lost",
		Example: `  typejig explain orders
  typejig explain orders created_at --target duckdb
  typejig explain orders amt --source orders.csv --profile finance.yaml`,
		Args: cobra.MaximumNArgs(2),
		RunE: action(explain),
	}
	addChoice(command, "format", "the report's format", "table", "json")
	addExportFlags(command)
	addTargetFlags(command)
	return command
}

func explain(in *invocation) error {
	exports, err := in.Resolve(in.ctx, project.Fresh, in.args[:min(len(in.args), 1)]...)
	if err != nil {
		return err
	}
	if len(exports) == 0 {
		return usagef("--exclude leaves no export to explain")
	}
	e := exports[0]
	if len(e.Traces) == 0 {
		report.Findings(in.stderr, exports)
		return errReported
	}
	if len(exports) > 1 && (len(in.args) == 0 || e.Name != in.args[0]) {
		return usagef("name the export to explain, such as %s", e.Name)
	}
	isStale := e.Published && len(e.Changes) > 0
	if isStale {
		e.Findings = append(e.Findings, catalog.StaleBy(e.Changes))
	}
	traces := e.Traces
	if len(in.args) == 2 {
		if traces, err = findTrace(e, in.args[1]); err != nil {
			return err
		}
	}
	switch {
	case in.Format == "json":
		err = report.ExplainJSON(in.stdout, e, traces)
	case len(in.args) == 2:
		report.ExplainColumn(in.stdout, e, traces[0])
	default:
		report.ExplainExport(in.stdout, e)
	}
	if len(in.args) < 2 || e.Failed() || isStale {
		report.Findings(in.stderr, exports)
	}
	if err == nil && e.Failed() {
		return errReported
	}
	return err
}

// findTrace finds a column by its source name or, failing that, by its effective one.
func findTrace(e *project.Export, name string) ([]profile.Trace, error) {
	for _, fits := range []func(profile.Trace) bool{
		func(t profile.Trace) bool { return t.Path == name },
		func(t profile.Trace) bool { return t.Mapping != nil && t.Mapping.Name == name },
		func(t profile.Trace) bool { return strings.EqualFold(t.Path, name) },
	} {
		if i := slices.IndexFunc(e.Traces, fits); i >= 0 {
			return e.Traces[i : i+1], nil
		}
	}
	paths := make([]string, len(e.Traces))
	for i, t := range e.Traces {
		paths[i] = t.Path
	}
	return nil, usagef("%s has no column %q: %s", e.Name, name, suggest.Hint(name, paths))
}
