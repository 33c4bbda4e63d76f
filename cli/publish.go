package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/project"
	"github.com/typejig/typejig/cli/internal/report"
)

func newPublish() *cobra.Command {
	command := &cobra.Command{
		Use:   "publish [EXPORT...]",
		Short: "Write the effective layouts to the catalog, which then decides them",
		Example: `  typejig publish
  typejig publish orders --target bigquery`,
		RunE: action(publish),
	}
	addExportFlags(command)
	addTargetFlags(command)
	return command
}

func publish(in *invocation) error {
	exports, err := in.Exports(in.ctx, in.args, project.Fresh)
	if err != nil {
		return err
	}
	if errorCount, _ := report.Findings(in.stderr, exports); errorCount > 0 {
		return errors.New("nothing was published")
	}
	for _, e := range exports {
		file, changed, err := in.Publish(e)
		if err != nil {
			return err
		}
		outcome := "unchanged in "
		if e.Vanished {
			outcome = "gone from the source, so removed "
		} else if changed {
			outcome = "published to "
		}
		fmt.Fprintln(in.stdout, report.Printable(e.Name+": "+outcome+file))
	}
	return nil
}
