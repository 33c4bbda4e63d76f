package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/report"
	"github.com/typejig/typejig/cli/internal/starter"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
)

func newInit() *cobra.Command {
	command := &cobra.Command{
		Use:   "init --source SOURCE",
		Short: "Inspect a source, and write a project and a starter profile for it",
		Example: `  typejig init --source "$DATABASE_URL" --table 'sales.*'
  typejig init --source 'data/*.csv'`,
		Args:        cobra.NoArgs,
		Annotations: map[string]string{writesProject: "yes"},
		RunE:        action(initialize),
	}
	addSourceFlags(command)
	return command
}

func initialize(in *invocation) error {
	path := cmp.Or(in.Config, "typejig.yaml")
	if in.Flags.Source == "" || in.Flags.Source == "-" {
		return usagef("give --source: a database URL, a file or a glob")
	}
	for _, existing := range []string{path, filepath.Join(filepath.Dir(path), "typejig.yml")} {
		if _, err := os.Lstat(existing); err == nil {
			return fmt.Errorf("%s is already there, and init overwrites nothing", existing)
		}
	}
	exports, err := in.Resolve(in.ctx, project.Fresh)
	if err != nil {
		return err
	}
	report.Findings(in.stderr, exports)
	if !slices.ContainsFunc(exports, func(e *project.Export) bool { return !schema.HasErrors(e.Findings) }) {
		return errReported
	}
	files, variable, err := starter.Files(path, in.Flags, exports)
	for i := 0; err == nil && i < len(files); i++ {
		switch err = files[i].Create(); {
		case errors.Is(err, fs.ErrExist):
			fmt.Fprintln(in.stdout, "kept "+files[i].Path)
			err = nil
		case err == nil:
			fmt.Fprintln(in.stdout, "wrote "+files[i].Path)
		}
	}
	if err != nil {
		return err
	}
	if variable != "" {
		fmt.Fprintf(in.stdout, "The password is not in the file: set %s to it.\n", variable)
	}
	fmt.Fprintln(in.stdout, "Next: typejig check, typejig ui, typejig export")
	return nil
}
