package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/report"
	"github.com/typejig/typejig/engine/project"
)

func newCoverage() *cobra.Command {
	command := &cobra.Command{
		Use:   "coverage [EXPORT...]",
		Short: "Show which columns each rule matches, the rules that match none, and the columns without a rule",
		Example: `  typejig coverage --ignore snake-case
  typejig coverage --strict --ignore 'fit-*,*-names'
  typejig coverage --source "$DATABASE_URL" --profile pii-starter --format json`,
		RunE: action(coverage),
	}
	command.Flags().StringSlice("ignore", nil, "a `profile` or glob to leave out, such as a catch-all")
	command.Flags().Bool("strict", false, "fail if a rule matches nothing")
	addChoice(command, "format", "the report's format", "table", "json")
	addSourceFlags(command)
	addMappingFlags(command)
	return command
}

func coverage(in *invocation) error {
	found, err := in.Coverage(in.ctx, project.CoverageOptions{Names: in.args, Ignore: in.Ignore})
	if found == nil {
		return err
	}
	isIncomplete := err != nil // its findings have been shown
	if in.Format == "json" {
		err = report.CoverageJSON(in.stdout, found)
	} else {
		report.Coverage(in.stdout, found)
	}
	switch dead := found.Dead(); {
	case isIncomplete:
		return errReported
	case in.Strict && len(dead) > 0:
		return fmt.Errorf("--strict fails on %s/%s, which matches nothing", dead[0].Profile, dead[0].Rule)
	}
	return err
}
