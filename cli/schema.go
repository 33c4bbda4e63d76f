package cli

import (
	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/starter"
)

func newSchema() *cobra.Command {
	return &cobra.Command{
		Use:   "schema [project|profile|template]",
		Short: "Print the JSON Schema of a sort of file, for editors",
		Example: `  typejig schema project > .typejig/project.schema.json
  typejig schema template`,
		ValidArgs: []string{"project", "profile", "template"},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, args []string) error {
			_, err := command.OutOrStdout().Write(starter.Schema(append(args, "project")[0]))
			return err
		},
	}
}
