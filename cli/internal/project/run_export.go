package project

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/typejig/typejig/drivers/csv"
	"github.com/typejig/typejig/drivers/parquet"
	"github.com/typejig/typejig/drivers/storage"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/grace"
)

var formats = map[string]export.Format{"parquet": parquet.Format, "csv": csv.Format}

// ExportOptions are the settings of one run of exports.
type ExportOptions struct {
	// Names chooses some of the exports.
	Names []string
	// To, if set, is a database into which each export is also loaded.
	To string
	// Resume goes on with a run that was cut short. With a RunID, that is only a run of the same ID.
	Resume bool
	RunID  string
	// Validate reads each export back, and counts its source, before it replaces the last.
	Validate bool
	// Consistent reads all the tables of a source in one snapshot.
	Consistent bool
	// ForceUnlock first clears the locks that a crashed run has left in a bucket.
	ForceUnlock bool
	// Strict fails an export that has a warning, or a lossy or unsupported column.
	Strict bool
}

// Outcome is how one export of a run ended.
type Outcome struct {
	Name   string
	Folder string
	// Result has no manifest if the export failed.
	export.Result
	Elapsed   time.Duration
	Validated bool
	Findings  []schema.Finding
	// Load is set if the export was to be loaded, and got that far.
	Load *LoadOutcome
	Err  error
}

// ErrFindings is the error of an export whose findings say why it cannot run.
var ErrFindings = errors.New("it has errors")

// exportRun is what the exports of one command share.
type exportRun struct {
	*Project
	ExportOptions
	root        storage.Root
	destination *Destination
	// prepared has the names of the folders that have been unlocked and marked.
	prepared map[string]bool
}

// task is one export of a run.
type task struct {
	*Export
	job     export.Job
	outcome Outcome
	// isRedo is set for the second try of a table that was altered.
	isRedo bool
}

// Export runs the exports of a project that has only been read. One export's failure is in its outcome, and does
// not stop the others.
func (p *Project) Export(ctx context.Context, options ExportOptions) ([]Outcome, error) {
	if options.Consistent && p.flags.Shard != "" {
		return nil, Usagef("--consistent needs all of a source's tables in one process, so it does not go with --shard")
	}
	ctx = p.watched(ctx)
	root, err := storage.Open(ctx, p.Out)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	run := &exportRun{Project: p, ExportOptions: options, root: root, prepared: map[string]bool{}}
	before, err := run.setOut(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.Prepare(); err != nil {
		return nil, err
	}
	if options.To != "" {
		if run.destination, err = p.OpenDestination(ctx, options.To); err != nil {
			return nil, err
		}
		defer run.destination.Close()
	}
	tasks, err := run.plan(ctx, before)
	if err != nil {
		return nil, err
	}
	if options.Consistent {
		run.exportConsistently(ctx, tasks)
	} else {
		run.exportAll(ctx, tasks, run.exportAndLoad)
		run.redoChanged(ctx, tasks)
	}
	outcomes := make([]Outcome, len(tasks))
	for i, t := range tasks {
		outcomes[i] = t.outcome
	}
	return outcomes, nil
}

// setOut marks the folders that the run is to replace. It comes before all that may fail or take long, so that
// a retry does not take what is there now for the work of this run.
func (run *exportRun) setOut(ctx context.Context) (selection, error) {
	ctx, cancel := grace.Outlive(ctx)
	defer cancel()
	entries, err := run.entries(run.Names)
	if _, misused := errors.AsType[UsageError](err); misused {
		return selection{}, err
	}
	before, err := run.selectStored(ctx, run.root, entries, run.Names)
	if err != nil {
		return before, err
	}
	before.chosen = keep(before.chosen, func(s *stored) bool { return !run.excludedByFlag(s.keys()) })
	return before, run.prepare(ctx, keep(before.chosen, func(s *stored) bool { return run.inShard(s.name) }))
}

func (run *exportRun) prepare(ctx context.Context, folders []*stored) error {
	folders = keep(folders, func(s *stored) bool { return !run.prepared[s.name] })
	for _, s := range folders {
		run.prepared[s.name] = true
	}
	return eachStored(folders, func(s *stored) (err error) {
		if run.ForceUnlock {
			err = run.root.ForceUnlock(ctx, s.folderName)
		}
		if err == nil && !run.Resume {
			err = export.MarkOutdated(ctx, s.folder)
		}
		return err
	})
}

func (run *exportRun) plan(ctx context.Context, before selection) ([]*task, error) {
	exports, err := run.Exports(ctx, run.Names, Ruled)
	if err != nil {
		return nil, err
	}
	if len(run.Names) == 0 {
		if err := run.reconcile(ctx, before); err != nil {
			return nil, err
		}
	}
	run.emit(Planned{Exports: exports})
	var tasks []*task
	var folders []*stored
	for _, e := range WithoutWithheld(exports) {
		tasks = append(tasks, run.newTask(e))
		folders = append(folders, storedIn(run.root, e.Name))
	}
	return tasks, run.prepare(ctx, folders)
}

// WithoutWithheld leaves out the new tables that have only been warned of.
func WithoutWithheld(exports []*Export) []*Export {
	return keep(exports, func(e *Export) bool { return !e.Withheld || e.Failed() })
}

// newTask returns a task that has failed already if anything speaks against the export.
func (run *exportRun) newTask(e *Export) *task {
	t := &task{Export: e}
	t.job = export.Job{
		Input: e.Input, Source: e.Source, Origin: run.origin(e), WrittenWhere: e.options.Where.Written,
		Types: e.Types, Folder: storedIn(run.root, e.Name).folder, Encoding: e.Encoding,
		Format: formats[e.Encoding.FileFormat], PartSize: e.PartSize, Scripts: map[string]string{}, Workers: e.Workers,
		Resume: run.Resume, RunID: run.RunID, Validate: run.Validate, MinRows: int64(valueOr(e.options.MinRows, 0)),
		Progress: func(rows int64) { run.emit(Progress{Rows: rows}) },
		Warn:     func(message string) { run.warn(e.Name, "%s", message) },
	}
	t.outcome = Outcome{Name: e.Name, Folder: t.job.Folder.String(), Findings: e.Findings}
	if err := run.admit(t); err != nil {
		t.outcome.Err = err
		run.emit(Failed{Name: e.Name, Err: err})
	}
	return t
}

func valueOr[T any](pointer *T, fallback T) T {
	if pointer == nil {
		return fallback
	}
	return *pointer
}

// admit renders the task's scripts, and refuses before any row is read what could not be loaded.
func (run *exportRun) admit(t *task) (err error) {
	if t.Failed() {
		return ErrFindings
	}
	if run.Strict {
		if err := t.CheckStrictly(); err != nil {
			return err
		}
	}
	for _, plan := range t.Plans {
		if t.job.Scripts[fmt.Sprintf("load.%s.sql", plan.Dialect.Name)], err = plan.Render(dialect.Load); err != nil {
			return err
		}
	}
	if run.destination != nil {
		_, err = run.destination.plan(&t.Types, t.Layout, t.Encoding)
	}
	return err
}

// exportAll does some work for each task that has not failed, on as many workers as the exports allow.
func (run *exportRun) exportAll(ctx context.Context, tasks []*task, work func(context.Context, *task) error) {
	parallel := 1
	for _, t := range tasks {
		parallel = max(parallel, t.Parallel)
	}
	workers := semaphore.NewWeighted(int64(parallel))
	var running sync.WaitGroup
	for _, t := range tasks {
		if t.outcome.Err != nil {
			continue
		}
		if t.outcome.Err = workers.Acquire(ctx, int64(t.Workers)); t.outcome.Err != nil {
			continue
		}
		running.Go(func() {
			defer workers.Release(int64(t.Workers))
			t.outcome.Err = work(ctx, t)
			if t.outcome.Err != nil && ctx.Err() == nil && !run.willRedo(t) {
				run.emit(Failed{Name: t.Name, Err: t.outcome.Err})
			}
		})
	}
	running.Wait()
}

func (run *exportRun) exportAndLoad(ctx context.Context, t *task) error {
	if err := run.export(ctx, t); err != nil {
		return err
	}
	return run.load(ctx, t)
}

func (run *exportRun) export(ctx context.Context, t *task) error {
	run.emit(Started{Export: t.Export})
	started := time.Now()
	result, err := export.Run(ctx, t.job)
	if err != nil {
		return err
	}
	t.outcome.Result = result
	t.outcome.Elapsed = time.Since(started)
	t.outcome.Validated = run.Validate
	run.emit(Exported{t.outcome})
	return nil
}

func (run *exportRun) load(ctx context.Context, t *task) error {
	if run.destination == nil {
		return nil
	}
	loaded := run.destination.load(ctx, loadRequest{
		name: t.Name, folder: t.job.Folder, maxShrink: run.maxShrink(t.options), resume: run.Resume, plan: t.outcome.Plan,
	})
	t.outcome.Load = &loaded
	return loaded.Err
}

// willRedo reports whether a task has failed only because its table was altered before it was read. A table that
// changes between its chunks is not tried again: that could go on for as long as the first try did.
func (run *exportRun) willRedo(t *task) bool {
	return errors.Is(t.outcome.Err, export.ErrSourceChanged) && t.job.Chunking == nil && !t.isRedo && !run.Consistent
}

// redoChanged describes such tables anew, and exports them once more.
func (run *exportRun) redoChanged(ctx context.Context, tasks []*task) {
	for i, t := range tasks {
		if !run.willRedo(t) || ctx.Err() != nil {
			continue
		}
		exports, err := run.Exports(ctx, []string{t.Name}, Ruled)
		if err != nil || len(exports) != 1 {
			run.emit(Failed{Name: t.Name, Err: t.outcome.Err})
			continue
		}
		run.warn(t.Name, "its table was altered just as it was to be read, so it is described again")
		run.emit(Planned{Exports: exports})
		tasks[i] = run.newTask(exports[0])
		tasks[i].isRedo = true
		run.exportAll(ctx, tasks[i:i+1], run.exportAndLoad)
	}
}
