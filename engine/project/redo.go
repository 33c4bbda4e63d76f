package project

import (
	"context"
	"errors"
	"slices"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// willRedo reports whether a task has failed only because its source was not as it had been described. A table that
// changes between its chunks is not tried again: that could go on for as long as the first try did.
func (run *exportRun) willRedo(t *task) bool {
	wasAltered := errors.Is(t.outcome.Err, export.ErrSourceChanged) && t.job.Chunking == nil
	return (wasAltered || errors.Is(t.outcome.Err, ErrNotAsPublished)) && t.firstTry == nil && !run.Consistent
}

// redo describes such sources anew and in full, and exports them once more.
func (run *exportRun) redo(ctx context.Context, tasks []*task) {
	for i, t := range tasks {
		if !run.willRedo(t) || ctx.Err() != nil {
			continue
		}
		wanted := run.resolution([]string{t.Name})
		wanted.willRead = false
		exports, err := run.resolveSelected(ctx, []*selected{t.selected}, wanted)
		if err != nil {
			run.onEvent(Failed{Name: t.Name, Err: t.outcome.Err})
			continue
		}
		run.announceRedo(t, exports[0])
		tasks[i] = run.newTask(exports[0])
		tasks[i].job.Workers = t.job.Workers
		tasks[i].firstTry = t.outcome.Err
		run.each(ctx, tasks[i:i+1], run.exportAndLoad)
	}
}

func (run *exportRun) announceRedo(first *task, again *Export) {
	if errors.Is(first.outcome.Err, export.ErrSourceChanged) {
		run.warn(first.Name, "its table was altered just as it was to be read, so it is described again")
		run.onEvent(Resolved{Exports: []*Export{again}})
		return
	}
	// The layout is the published one both times, so only the further findings are news.
	isNews := func(f schema.Finding) bool { return !slices.Contains(first.Findings, f) }
	run.onEvent(Noticed{Name: first.Name, Findings: keep(again.Findings, isNews)})
}
