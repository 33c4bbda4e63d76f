package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/semaphore"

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
  typejig export orders --mode chunked --parallel 4 --out s3://lake/raw --resume
  typejig export visits --source data/visits-march.csv`,
		RunE: action(runExports),
	}
	flags := command.Flags()
	flags.String("to", "", "also load each export into this `database`, as the load command does")
	flags.Bool("resume", false, "go on with a run that was cut short, and skip the exports that it finished")
	flags.Bool("validate", false, "read the parts back, and check them against the manifest and the source's count")
	flags.Bool("force-unlock", false, "first clear the locks that a crashed run has left in a bucket")
	flags.String("shard", "", "take share `K/N` of the exports, as one of N processes")
	flags.Bool("strict", false, strictUsage)
	flags.Bool("type-report", false, "print each export's columns first")
	addChoice(command, "format", "the summary's format", "table", "json")
	addExportFlags(command)
	addTargetFlags(command)
	return command
}

// exportRun is what the exports of one command share.
type exportRun struct {
	*invocation
	root        storage.Root
	destination *destination
	progress    *report.Progress
}

func runExports(in *invocation) (err error) {
	run := exportRun{invocation: in}
	if run.root, err = storage.Open(in.ctx, in.Out); err != nil {
		return err
	}
	defer run.root.Close()
	if in.To != "" {
		if run.destination, err = in.openDestination(); err != nil {
			return err
		}
		defer run.destination.Close()
	}
	exports, err := in.Exports(in.ctx, in.args, project.Ruled)
	if err != nil {
		return err
	}
	report.Findings(in.stderr, exports)
	exports = withoutWithheld(exports)
	report.Cautions(in.stderr, exports)
	if err := run.prepareFolders(exports); err != nil {
		return err
	}
	outcomes := run.exportAll(exports)
	if in.Format == "json" {
		err = report.ExportedJSON(in.stdout, outcomes)
	}
	var failed []string
	for _, outcome := range outcomes {
		if outcome.Err != nil {
			failed = append(failed, outcome.Name)
		}
	}
	return cmp.Or(err, in.ctx.Err(), summarize(failed, len(exports), "export"))
}

// withoutWithheld leaves out the new tables that have only been warned of.
func withoutWithheld(exports []*project.Export) []*project.Export {
	return slices.DeleteFunc(exports, func(e *project.Export) bool { return e.Withheld && !e.Failed() })
}

func (run *exportRun) folder(e *project.Export) export.Folder {
	return run.root.Folder(export.FolderName(e.Name))
}

func (run *exportRun) prepareFolders(exports []*project.Export) (err error) {
	for _, e := range exports {
		if run.ForceUnlock {
			err = run.root.ForceUnlock(run.ctx, export.FolderName(e.Name))
		}
		if err == nil && !run.Resume {
			err = export.MarkOutdated(run.ctx, run.folder(e))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (run *exportRun) exportAll(exports []*project.Export) []report.Outcome {
	var parallel, rows int64
	for _, e := range exports {
		parallel, rows = max(parallel, int64(e.Parallel), 1), rows+e.Layout.Source.EstimatedRows
	}
	run.progress = report.StartProgress(run.stderr, rows)
	defer run.progress.Stop()
	run.stdout, run.stderr = run.progress.Around(run.stdout), run.progress.Around(run.stderr)
	outcomes, workers := make([]report.Outcome, len(exports)), semaphore.NewWeighted(parallel)
	var running sync.WaitGroup
	for i, e := range exports {
		outcome := &outcomes[i]
		*outcome = report.Outcome{Name: e.Name, Folder: run.folder(e).String(), Findings: e.Findings}
		if outcome.Err = workers.Acquire(run.ctx, int64(e.Workers)); outcome.Err != nil {
			continue
		}
		running.Go(func() {
			defer workers.Release(int64(e.Workers))
			outcome.Err = run.exportOne(e, outcome)
			if run.ctx.Err() == nil {
				run.failed(e.Name, outcome.Err)
			}
		})
	}
	running.Wait()
	return outcomes
}

// print writes text at once, so that parallel exports do not mix their lines.
func (run *exportRun) print(write func(io.Writer)) {
	text := report.Buffer{For: run.stdout}
	write(&text)
	if run.Format != "json" {
		fmt.Fprint(run.stdout, text.String())
	}
}

func (run *exportRun) exportOne(e *project.Export, outcome *report.Outcome) error {
	if e.Failed() {
		return errReported
	}
	if err := run.checkStrictly(e); err != nil {
		return err
	}
	if run.TypeReport {
		run.print(func(w io.Writer) { report.Columns(w, e) })
	}
	job, err := run.newJob(e)
	if err == nil && run.destination != nil { // a table that it cannot take is refused before any row is read
		_, err = run.destination.plan(&e.Types, e.Layout, e.Encoding, job.Folder)
	}
	if err != nil {
		return err
	}
	started := time.Now()
	result, err := export.Run(run.ctx, job)
	if err != nil {
		return err
	}
	outcome.Result, outcome.Elapsed, outcome.Validated = result, time.Since(started), run.Validate
	run.print(func(w io.Writer) { report.Exported(w, *outcome) })
	if run.destination == nil {
		return nil
	}
	loaded, err := run.destination.load(job.Folder)
	run.print(func(w io.Writer) { fmt.Fprint(w, loaded) })
	if result.Skipped && errors.Is(err, export.ErrAlreadyLoaded) {
		return nil
	}
	return err
}

func (run *exportRun) newJob(e *project.Export) (export.Job, error) {
	job := export.Job{
		Input: e.Input, Source: e.Source, Types: e.Types, Folder: run.folder(e), Encoding: e.Encoding,
		Format: formats[e.Encoding.FileFormat], PartSize: e.PartSize, Scripts: map[string]string{},
		Workers: e.Workers, Resume: run.Resume, Validate: run.Validate, Progress: run.progress.Add,
		Warn: func(message string) { fmt.Fprintln(run.stderr, report.Printable(e.Name+": warning: "+message)) },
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
