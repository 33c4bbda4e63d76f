package cli

import (
	"fmt"
	"net"
	"strconv"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/editor"
	"github.com/typejig/typejig/cli/internal/report"
	"github.com/typejig/typejig/drivers"
	"github.com/typejig/typejig/engine/project"
)

func newUI() *cobra.Command {
	command := &cobra.Command{
		Use:   "ui",
		Short: "Edit the project's profiles and overrides in a browser",
		Example: `  typejig ui
  typejig ui -c shop/typejig.yaml --port 8040 --no-browser`,
		Args: cobra.NoArgs,
		RunE: action(ui),
	}
	command.Flags().Int("port", 0, "the `port` on 127.0.0.1 (default any that is free)")
	command.Flags().Bool("no-browser", false, "only print the URL")
	return command
}

func ui(in *invocation) error {
	if in.Path() == "" {
		return usagef("there is no typejig.yaml here: write one with typejig init, or give -c FILE")
	}
	if _, _, err := in.Libraries(); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(in.Port)))
	if err != nil {
		return err
	}
	server := editor.New(listener, project.Options{Drivers: drivers.All(), Path: in.Path()})
	fmt.Fprintln(in.stdout, server.URL())
	fmt.Fprintln(in.stderr, "The editor is at that URL until you press Ctrl-C.")
	if !in.NoBrowser && report.IsTerminal(in.stdout) {
		go browser.OpenURL(server.URL()) //nolint:errcheck // the URL has been printed
	}
	return server.Serve(in.ctx)
}
