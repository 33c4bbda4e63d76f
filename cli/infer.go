package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/report"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/project"
)

// inferStatement gives a target's own form of a file's schema.
const inferStatement dialect.Statement = "infer"

func newInfer() *cobra.Command {
	command := &cobra.Command{
		Use:   "infer FILE...",
		Short: "Print the schema that holds every value of some files",
		Example: `  typejig infer orders.csv
  typejig infer 'events-*.jsonl.gz' --format bigquery
  curl -s "$URL" | typejig infer - --format json`,
		Args: cobra.MinimumNArgs(1),
		RunE: action(infer),
	}
	command.Flags().String("format", "table",
		"`table|json|bigquery`, or any target whose template has the statement infer")
	addReadFlags(command)
	addMappingFlags(command)
	return command
}

func infer(in *invocation) error {
	_, dialects, err := in.Libraries()
	if err != nil {
		return err
	}
	var targets []*dialect.Dialect
	if in.Format != "table" && in.Format != "json" {
		d, err := dialects.Get(in.Format)
		if err != nil || !d.Has(inferStatement) {
			return usagef("--format takes table, json, bigquery or a target whose template has the statement infer, "+
				"not %q", in.Format)
		}
		targets = append(targets, d)
	}
	e, err := in.Infer(in.ctx, in.args, targets...)
	if err != nil {
		return err
	}
	report.Findings(in.stderr, []*project.Export{e})
	if e.Failed() {
		return errReported
	}
	switch in.Format {
	case "table":
		report.Inferred(in.stdout, e)
		return nil
	case "json":
		return report.InferredJSON(in.stdout, e)
	}
	text, err := e.Plans[0].Render(inferStatement)
	if err == nil {
		text, err = indentJSON(text)
	}
	fmt.Fprint(in.stdout, text)
	return err
}
