// Command typejig exports tables and files to Parquet in a layout that rule
// profiles decide, and renders the SQL that loads them into a warehouse.
package main

import (
	"os"

	"github.com/typejig/typejig/cli"
	"github.com/typejig/typejig/internal/quicksnappy"
)

func main() {
	quicksnappy.Register()
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
