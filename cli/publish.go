package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/report"
	"github.com/typejig/typejig/engine/project"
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
	done, err := in.Publish(in.ctx, project.PublishOptions{Names: in.args})
	if errors.Is(err, project.ErrFindings) { // which have been printed
		return errors.New("nothing was published")
	}
	for _, publication := range done {
		outcome := "unchanged in "
		if publication.Removed {
			outcome = "gone from the source, so removed "
		} else if publication.Changed {
			outcome = "published to "
		}
		fmt.Fprintln(in.stdout, report.Printable(publication.Name+": "+outcome+publication.Path))
	}
	return err
}
