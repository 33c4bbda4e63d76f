package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/report"
	"github.com/typejig/typejig/engine/project"
)

const strictUsage = "also fail on any warning finding but folded_rows, and on any lossy or unsupported column"

func newCheck() *cobra.Command {
	command := &cobra.Command{
		Use:   "check [EXPORT...]",
		Short: "Validate the exports and show their effective layout",
		Example: `  typejig check --type-report --target duckdb
  typejig check --source "$DATABASE_URL" --table orders --profile snake-case
  typejig check --target bigquery,snowflake --format html > review.html
  typejig check orders --data --sample 100000 --target bigquery`,
		RunE: action(check),
	}
	command.Flags().Bool("type-report", false, "list every column (implied for a single export)")
	command.Flags().Bool("strict", false, strictUsage)
	command.Flags().Bool("data", false, "also read the rows: count misfits, and propose tighter types")
	command.Flags().Int64("sample", 0, "with --data, read only the first `N` rows")
	addChoice(command, "format", "the report's format", "table", "json", "html")
	addExportFlags(command)
	addTargetFlags(command)
	return command
}

func check(in *invocation) error {
	if in.Sample < 0 || (in.Sample > 0 && !in.Data) {
		return usagef("--sample takes a number of rows, and needs --data")
	}
	exports, err := in.Check(in.ctx, in.args...)
	if err != nil {
		return err
	}
	for _, e := range exports {
		e.CheckFilter(in.ctx)
		if in.Data {
			e.Inspect(in.ctx, in.Sample)
		}
	}
	if in.ctx.Err() != nil {
		return in.ctx.Err()
	}
	switch in.Format {
	case "json":
		err = report.CheckJSON(in.stdout, exports)
	case "html":
		targets, _ := in.Targets() // Resolve has had them
		err = report.CheckHTML(in.stdout, exports, targets, project.CoverageOf(exports))
	default:
		report.Check(in.stdout, exports, in.TypeReport || len(exports) == 1)
	}
	if err != nil {
		return err
	}
	if slices.ContainsFunc(exports, (*project.Export).Failed) {
		return errReported
	}
	for _, e := range exports {
		if err := e.CheckStrictly(); in.Strict && err != nil {
			return fmt.Errorf("%s: %w", e.Name, err)
		}
	}
	return nil
}
