package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/report"
)

func newTargets() *cobra.Command {
	return &cobra.Command{
		Use:   "targets [TARGET]",
		Short: "List the dialects, or print one's template",
		Example: `  typejig targets
  typejig targets duckdb`,
		Args: cobra.MaximumNArgs(1),
		RunE: action(targets),
	}
}

func targets(in *invocation) error {
	_, library, err := in.Libraries()
	if err != nil {
		return err
	}
	if len(in.args) == 1 {
		source, err := library.Merged(in.args[0])
		if err == nil {
			_, err = in.stdout.Write(source)
		}
		return err
	}
	rows := [][]string{{"TARGET", "ALSO", "SQL WAS", "DESCRIPTION"}}
	var errs []error
	for _, name := range library.Names() {
		d, err := library.Get(name)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		aliases := cmp.Or(strings.Join(d.Aliases, ", "), "-")
		rows = append(rows, []string{name, aliases, cmp.Or(d.Proof, "-"), d.Description})
		if uncovered := d.Uncovered(); len(uncovered) > 0 {
			kinds := strings.Trim(fmt.Sprint(uncovered), "[]")
			fmt.Fprintf(in.stderr, "warning: no rule of %s covers %s; such a column gets the status fail\n",
				name, kinds)
		}
	}
	report.Table(in.stdout, "", rows)
	return errors.Join(errs...)
}
