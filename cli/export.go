package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/typejig/typejig/cli/internal/project"
	"github.com/typejig/typejig/cli/internal/report"
	"github.com/typejig/typejig/drivers/csv"
	"github.com/typejig/typejig/drivers/parquet"
	"github.com/typejig/typejig/drivers/storage"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
)

var formats = map[string]export.Format{"parquet": parquet.Format, "csv": csv.Format}

func newExport() *cobra.Command {
	command := &cobra.Command{
		Use:   "export [EXPORT...]",
		Short: "Write the exports' files, manifests and load SQL",
		Example: `  typejig export --target duckdb
  typejig export --source "$DATABASE_URL" --table 'sales.*' --profile snake-case --to warehouse.duckdb
  typejig export visits --source data/visits-march.csv`,
		RunE: action(runExports),
	}
	command.Flags().String("to", "", "also load each export into this `database`, as the load command does")
	command.Flags().Bool("strict", false, strictUsage)
	command.Flags().Bool("type-report", false, "print each export's columns first")
	addExportFlags(command)
	addTargetFlags(command)
	return command
}

func runExports(in *invocation) error {
	root, err := storage.Open(in.ctx, in.Out)
	if err != nil {
		return err
	}
	var destination *destination
	if in.To != "" {
		if destination, err = in.openDestination(); err != nil {
			return err
		}
		defer destination.Close()
	}
	exports, err := in.Exports(in.ctx, in.args)
	if err != nil {
		return err
	}
	report.Findings(in.stderr, exports)
	report.Cautions(in.stderr, exports)
	var failed []string
	for _, e := range exports {
		err := errReported
		if !e.Failed() {
			err = in.exportOne(e, root.Folder(export.FolderName(e.Name)), destination)
		}
		if in.ctx.Err() != nil {
			return in.ctx.Err()
		}
		if in.failed(e.Name, err) {
			failed = append(failed, e.Name)
		}
	}
	return summarize(failed, len(exports), "export")
}

func (in *invocation) exportOne(e *project.Export, folder export.Folder, destination *destination) error {
	if err := in.checkStrictly(e); err != nil {
		return err
	}
	if in.TypeReport {
		report.Columns(in.stdout, e)
	}
	job, err := newJob(e, folder)
	if err != nil {
		return err
	}
	if destination != nil { // a table that it cannot take is refused before any row is read
		if _, err := destination.plan(&e.Types, e.Layout, e.Encoding, folder); err != nil {
			return err
		}
	}
	started := time.Now()
	manifest, err := export.Run(in.ctx, job)
	if err != nil {
		return err
	}
	report.Exported(in.stdout, report.Outcome{Name: e.Name, Folder: folder.String(), Manifest: manifest, Elapsed: time.Since(started)})
	if destination != nil {
		return destination.load(folder)
	}
	return nil
}

func newJob(e *project.Export, folder export.Folder) (export.Job, error) {
	job := export.Job{
		Input: e.Input, Types: e.Types, Folder: folder, Encoding: e.Encoding,
		Format: formats[e.Encoding.FileFormat], Scripts: map[string]string{},
	}
	for _, plan := range e.Plans {
		sql, err := plan.Render(dialect.Load)
		if err != nil {
			return job, err
		}
		job.Scripts[fmt.Sprintf("load.%s.sql", plan.Dialect.Name)] = sql
	}
	return job, nil
}
