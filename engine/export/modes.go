package export

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// readSnapshot reads the whole source as it is at one moment.
func (job *Job) readSnapshot(ctx context.Context, progress *checkpoint) error {
	scan, counted := job.scan(), int64(-1)
	readSlices := func(slices []Slice) error {
		group, ctx := errgroup.WithContext(ctx)
		for i, slice := range slices {
			own := scan
			own.Slice = slice
			if job.Validate && i == 0 {
				own.Count = &counted
			}
			group.Go(func() error {
				return job.work(ctx, progress, func(w *worker) error {
					return w.write(ctx, func(ctx context.Context, rows *Rows) error { return job.Reader.Read(ctx, own, rows) })
				})
			})
		}
		return group.Wait()
	}
	var err error
	if splitter, ok := job.Reader.(Splitter); ok && job.Workers > 1 {
		err = splitter.Split(ctx, scan, job.Workers, readSlices)
	} else {
		err = readSlices([]Slice{{}})
	}
	if err == nil && counted >= 0 && counted != progress.rows() {
		err = fmt.Errorf("%d rows were read, but the source counts %d in the same snapshot", progress.rows(), counted)
	}
	return err
}

// task is a chunk, and the rows that it was planned for, if it is new.
type task struct {
	*chunk
	planned int64
}

// readChunks reads the chunks that no durable part holds, and then plans further ones.
func (job *Job) readChunks(ctx context.Context, progress *checkpoint) error {
	scan := job.scan()
	planner, err := job.newPlanner(ctx)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	tasks := make(chan task)
	pending := slices.DeleteFunc(slices.Clone(progress.Chunks), func(c *chunk) bool { return c.Part != "" })
	var last *Range
	if n := len(progress.Chunks); n > 0 {
		last = new(progress.Chunks[n-1].Range)
	}
	group.Go(func() error {
		defer close(tasks)
		return planTasks(ctx, planner, progress, pending, last, tasks)
	})
	for range max(job.Workers, 1) {
		group.Go(func() error {
			return job.work(ctx, progress, func(w *worker) error { return w.readTasks(ctx, scan, planner, tasks) })
		})
	}
	return group.Wait()
}

func planTasks(ctx context.Context, planner *planner, progress *checkpoint, pending []*chunk, last *Range, tasks chan<- task) error {
	for len(pending) > 0 || last == nil || last.Through != nil {
		var next task
		if len(pending) > 0 {
			next.chunk, pending = pending[0], pending[1:]
		} else {
			var after Key
			next.planned = planner.rows.Load()
			if last != nil {
				after = last.Through
			}
			keys, err := planner.next(ctx, after)
			if err != nil {
				return err
			}
			next.chunk, last = progress.addChunk(keys), &keys
		}
		select {
		case tasks <- next:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// readTasks starts each chunk's query while the last chunk is still being written.
func (w *worker) readTasks(ctx context.Context, scan Scan, planner *planner, tasks <-chan task) error {
	return w.write(ctx, func(reading context.Context, rows *Rows) error {
		for task := range tasks {
			started := time.Now()
			scan.Range = task.Range
			if err := w.Reader.Read(reading, scan, rows); err != nil {
				return err
			}
			planner.learn(task.planned, time.Since(started))
			err := rows.then(func() error {
				w.chunks = append(w.chunks, task.chunk)
				return w.roll(ctx)
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// eachChunk calls use with one chunk after another.
func (in Input) eachChunk(ctx context.Context, use func(Scan) error) error {
	scan := in.scan()
	planner, err := in.newPlanner(ctx)
	for more := true; more && err == nil; more = scan.Range.Through != nil {
		started, planned := time.Now(), planner.rows.Load()
		if scan.Range, err = planner.next(ctx, scan.Range.Through); err == nil {
			err = use(scan)
		}
		planner.learn(planned, time.Since(started))
	}
	return err
}
