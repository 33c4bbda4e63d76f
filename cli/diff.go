package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/report"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/project"
)

func newDiff() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff [EXPORT...]",
		Short: "Compare today's layouts with the catalog, or with a live table; exit with 1 if they differ",
		Example: `  typejig diff
  typejig diff orders --target snowflake > migrate.sql
  typejig diff --to "$WAREHOUSE_URL" --schema raw --target postgres
  typejig diff --from ../main/catalog`,
		RunE: action(diff),
	}
	command.Flags().String("to", "", "compare with the tables of this `database` instead")
	command.Flags().String("from", "", "compare with the catalog in this `folder` instead")
	command.Flags().Bool("destructive", false, "do not comment out the statements that may lose values")
	addChoice(command, "format", "the report's format", "table", "json")
	addExportFlags(command)
	addTargetFlags(command)
	return command
}

func diff(in *invocation) error {
	// A program may take any export in the JSON for one that differs.
	showsHarmless := in.Format != "json" || len(in.Flags.Targets) > 0
	options := project.DiffOptions{Names: in.args, To: in.To, From: in.From, Harmless: showsHarmless}
	differences, err := in.Diff(in.ctx, options)
	if errors.Is(err, project.ErrFindings) {
		return errReported
	}
	if err != nil {
		return err
	}
	if err := in.printDifferences(differences); err != nil || !slices.ContainsFunc(differences, matters) {
		return err
	}
	return errReported
}

func matters(d project.Difference) bool { return len(d.Changes) > 0 }

func (in *invocation) printDifferences(differences []project.Difference) error {
	if in.Format == "json" {
		return report.DiffJSON(in.stdout, differences)
	}
	var targets []*dialect.Dialect
	if len(in.Flags.Targets) > 0 { // SQL only when it is asked for
		targets, _ = in.Targets() // Diff has had them
	}
	prefix := ""
	if len(targets) > 0 {
		prefix = "-- "
	}
	if len(differences) == 0 {
		fmt.Fprintln(in.stdout, prefix+"no differences")
	} else if !slices.ContainsFunc(differences, matters) {
		fmt.Fprintln(in.stdout, prefix+"no differences that matter to a load")
	}
	for _, d := range differences {
		report.Changes(in.stdout, prefix, d)
		for _, target := range targets {
			if len(targets) > 1 {
				fmt.Fprintln(in.stdout, "-- "+report.Printable(target.Name))
			}
			steps := d.CarefulMigrations[target.Name]
			if in.Destructive {
				steps = d.Migrations[target.Name]
			}
			report.Migration(in.stdout, steps, in.Destructive)
		}
	}
	return nil
}
