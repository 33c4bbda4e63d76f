package cli

import (
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/dictionary"
	"github.com/typejig/typejig/cli/internal/report"
	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/osfile"
)

func newDocs() *cobra.Command {
	command := &cobra.Command{
		Use:   "docs [EXPORT...]",
		Short: "Print the data dictionary: in Markdown, as dbt's sources.yml, or as an ODCS contract",
		Example: `  typejig docs > DICTIONARY.md
  typejig docs --format dbt --target snowflake > models/sources.yml
  typejig docs orders --format odcs > orders.odcs.yaml`,
		RunE: action(docs),
	}
	addChoice(command, "format", "the dictionary's format", "markdown", "dbt", "odcs")
	addExportFlags(command)
	command.Flags().StringSlice("target", nil, "the `target` whose names and types to show (default canonical)")
	command.Flags().String("schema", "", "the target's `schema` or dataset")
	return command
}

func docs(in *invocation) error {
	targets, err := in.Targets()
	if err != nil {
		return err
	}
	folder := osfile.Absolute(filepath.Dir(in.Path()))
	options := dictionary.Options{Name: filepath.Base(folder), Schema: in.Flags.Schema}
	switch named := len(in.Flags.Targets) > 0; {
	case named && len(targets) > 1:
		return usagef("a dictionary has the types of one target: name only one")
	case named:
		options.Target = targets[0]
	}
	exports, err := in.Resolve(in.ctx, project.Offline, in.args...)
	if err != nil {
		return err
	}
	isOfUnusedTarget := func(f schema.Finding) bool { return f.Target != "" && options.Target == nil }
	for _, e := range exports {
		e.Findings = slices.DeleteFunc(e.Findings, isOfUnusedTarget)
	}
	if errorCount, _ := report.Findings(in.stderr, exports); errorCount > 0 {
		return errReported
	}
	d, err := dictionary.New(slices.DeleteFunc(exports, func(e *project.Export) bool { return e.Withheld }), options)
	switch {
	case err != nil:
		return err
	case in.Format == "dbt":
		return d.DBT(in.stdout)
	case in.Format == "odcs":
		return d.ODCS(in.stdout)
	}
	return d.Markdown(in.stdout)
}
