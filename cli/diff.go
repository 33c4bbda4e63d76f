package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/project"
	"github.com/typejig/typejig/cli/internal/report"
	"github.com/typejig/typejig/engine/catalog"
)

func newDiff() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff [EXPORT...]",
		Short: "Compare today's layouts with the catalog, or with a live table; exit with 1 if they differ",
		Example: `  typejig diff
  typejig diff orders --target snowflake > migrate.sql
  typejig diff --to "$WAREHOUSE_URL" --schema raw`,
		RunE: action(diff),
	}
	command.Flags().String("to", "", "compare with the tables of this `database` instead")
	command.Flags().Bool("destructive", false, "do not comment out the statements that may lose values")
	addChoice(command, "format", "the report's format", "table", "json")
	addExportFlags(command)
	addTargetFlags(command)
	return command
}

func diff(in *invocation) error {
	if len(in.Flags.Targets) == 0 { // SQL only when it is asked for
		in.Targets = nil
	}
	exports, err := in.Exports(in.ctx, in.args, project.Fresh)
	if err != nil {
		return err
	}
	if errorCount, _ := report.Findings(in.stderr, exports); errorCount > 0 {
		return errReported
	}
	compare := in.compareWithCatalog
	if in.To != "" {
		destination, err := in.OpenDestination(in.ctx, in.To)
		if err != nil {
			return err
		}
		defer destination.Close()
		compare = func(e *project.Export) (report.Difference, error) {
			changes, err := destination.Compare(in.ctx, e)
			return report.Difference{Name: e.Name, Changes: changes}, err
		}
	}
	var differences []report.Difference
	for _, e := range exports {
		difference, err := compare(e)
		if err != nil {
			return fmt.Errorf("%s: %w", e.Name, err)
		}
		if len(difference.Changes) > 0 {
			differences = append(differences, difference)
		}
	}
	if err := in.printDifferences(differences); err != nil || len(differences) == 0 {
		return err
	}
	return errReported
}

func (in *invocation) compareWithCatalog(e *project.Export) (d report.Difference, err error) {
	d = report.Difference{Name: e.Name, Changes: e.Changes, Migrations: map[string][]catalog.Step{}}
	for t, target := range in.Targets {
		switch {
		case e.Vanished || len(e.Plans) == 0:
		case e.Published == nil:
			sql, renderErr := e.Plans[t].Render("ddl")
			d.Migrations[target.Name], err = []catalog.Step{{SQL: sql}}, renderErr
		default:
			today := in.TargetTable(target, &e.Types, e.Layout, e.Encoding)
			published := today
			published.Name, published.Layout = e.Published.TargetTable, e.Published.Layout
			d.Migrations[target.Name], err = catalog.Migrate(target, published, today)
		}
		if err != nil {
			return d, err
		}
	}
	return d, nil
}

func (in *invocation) printDifferences(differences []report.Difference) error {
	if in.Format == "json" {
		return report.DiffJSON(in.stdout, differences)
	}
	prefix := ""
	if len(in.Targets) > 0 && in.To == "" {
		prefix = "-- "
	}
	if len(differences) == 0 {
		fmt.Fprintln(in.stdout, prefix+"no differences")
	}
	for _, d := range differences {
		report.Changes(in.stdout, prefix, d)
		for _, target := range in.Targets {
			if len(in.Targets) > 1 {
				fmt.Fprintln(in.stdout, "-- "+report.Printable(target.Name))
			}
			report.Migration(in.stdout, d.Migrations[target.Name], in.Destructive)
		}
	}
	return nil
}
