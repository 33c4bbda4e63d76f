package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/report"
	"github.com/typejig/typejig/engine/profile"
	"github.com/typejig/typejig/engine/schema"
)

func newProfiles() *cobra.Command {
	return &cobra.Command{
		Use:   "profiles [PROFILE]",
		Short: "List the profiles, or print one",
		Example: `  typejig profiles
  typejig profiles premodel-defaults > profiles/org-defaults.yaml`,
		Args: cobra.MaximumNArgs(1),
		RunE: action(profiles),
	}
}

func profiles(in *invocation) error {
	library, _, err := in.Libraries()
	if err != nil {
		return err
	}
	if len(in.args) == 1 {
		source, err := library.Source(in.args[0])
		if err == nil {
			_, err = in.stdout.Write(source)
		}
		return err
	}
	rows := [][]string{{"PROFILE", "FROM", "DESCRIPTION"}}
	var errs []error
	for _, name := range library.Names() {
		p, err := library.Get(name)
		if err != nil {
			errs = append(errs, err)
			p = &profile.Profile{Description: "(cannot be read)"}
		}
		rows = append(rows, []string{name, cmp.Or(library.Path(name), "built in"), p.Description})
	}
	report.Table(in.stdout, "", rows)
	return errors.Join(errs...)
}

func newTest() *cobra.Command {
	command := &cobra.Command{
		Use:   "test [PROFILE...]",
		Short: "Validate profiles and run the examples inside them, with no database",
		Example: `  typejig test
  typejig test standards/*.yaml`,
		RunE: action(test),
	}
	command.Flags().StringSlice("profile", nil, "a profile's `name` or file, as an argument would give it")
	return command
}

func test(in *invocation) error {
	library, _, err := in.Libraries()
	if err != nil {
		return err
	}
	names := slices.Concat(in.args, in.Flags.Profiles)
	if len(names) == 0 {
		names = slices.DeleteFunc(library.Names(), func(name string) bool { return library.Path(name) == "" })
	}
	if len(names) == 0 {
		return errors.New("there is no profile to test: put one in the profiles folder, or name its file")
	}
	passed, failed := 0, 0
	for _, name := range names {
		p, err := library.Get(name)
		if err != nil {
			printError(in.stderr, err)
			failed++
			continue
		}
		findings := p.AllFindings()
		for _, f := range findings {
			fmt.Fprintln(in.stdout, report.Printable(f.String()))
		}
		if schema.HasErrors(findings) {
			failed++
		}
		for _, result := range p.RunTests() {
			if report.Test(in.stdout, p.Name, result) {
				passed++
			} else {
				failed++
			}
		}
	}
	fmt.Fprintf(in.stdout, "%s: %d passed, %d failed\n", report.Count(len(names), "profile"), passed, failed)
	if failed > 0 {
		return errReported
	}
	return nil
}
