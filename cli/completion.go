package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

// completing offers names from the project, and reaches no source.
func completing(names func(*invocation) []string, otherwise cobra.ShellCompDirective) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, _ string) (found []string, _ cobra.ShellCompDirective) {
		_ = action(func(in *invocation) error { // a broken project offers nothing
			found = names(in)
			return nil
		})(command, args)
		return found, otherwise
	}
}

func addCompletions(root *cobra.Command) {
	exports := completing(func(in *invocation) []string { return in.KnownNames() }, cobra.ShellCompDirectiveNoFileComp)
	profiles := completing(func(in *invocation) (names []string) {
		if library, _, err := in.Libraries(); err == nil {
			names = library.Names()
		}
		return names
	}, cobra.ShellCompDirectiveDefault)
	targets := completing(func(in *invocation) (names []string) {
		if _, library, err := in.Libraries(); err == nil {
			names = library.Names()
		}
		return names
	}, cobra.ShellCompDirectiveNoFileComp)
	completions := map[string]cobra.CompletionFunc{"export": exports, "profile": profiles, "target": targets}
	for _, command := range root.Commands() {
		for word, complete := range completions {
			if strings.Contains(command.Use, strings.ToUpper(word)) {
				command.ValidArgsFunction = complete
			}
			if command.Flags().Lookup(word) != nil {
				_ = command.RegisterFlagCompletionFunc(word, complete) // it fails only for an unknown flag
			}
		}
	}
}
