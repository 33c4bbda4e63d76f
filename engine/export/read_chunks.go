package export

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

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
	queue := newTaskQueue(planner, progress)
	group.Go(func() error {
		defer close(tasks)
		return queue.sendAll(ctx, tasks)
	})
	for range max(job.Workers, 1) {
		group.Go(func() error {
			return job.work(ctx, progress, func(w *worker) error { return w.readTasks(ctx, scan, planner, tasks) })
		})
	}
	return group.Wait()
}

// taskQueue gives the chunks that an earlier attempt left unfinished, and then new ones up to the table's end.
type taskQueue struct {
	planner    *planner
	progress   *checkpoint
	unfinished []*chunk
	// last is the last range that was planned, if any.
	last *Range
}

// newTaskQueue must be called before any worker changes the checkpoint.
func newTaskQueue(planner *planner, progress *checkpoint) *taskQueue {
	isDurable := func(c *chunk) bool { return c.Part != "" }
	q := &taskQueue{planner: planner, progress: progress}
	q.unfinished = slices.DeleteFunc(slices.Clone(progress.Chunks), isDurable)
	if n := len(progress.Chunks); n > 0 {
		q.last = new(progress.Chunks[n-1].Range)
	}
	return q
}

func (q *taskQueue) isEmpty() bool {
	reachedEnd := q.last != nil && q.last.Through == nil
	return reachedEnd && len(q.unfinished) == 0
}

func (q *taskQueue) next(ctx context.Context) (task, error) {
	if len(q.unfinished) > 0 {
		first := q.unfinished[0]
		q.unfinished = q.unfinished[1:]
		return task{chunk: first}, nil
	}
	var after Key
	if q.last != nil {
		after = q.last.Through
	}
	planned := q.planner.rows.Load()
	keys, err := q.planner.next(ctx, after)
	if err != nil {
		return task{}, err
	}
	q.last = &keys
	return task{chunk: q.progress.addChunk(keys), planned: planned}, nil
}

func (q *taskQueue) sendAll(ctx context.Context, tasks chan<- task) error {
	for !q.isEmpty() {
		next, err := q.next(ctx)
		if err != nil {
			return err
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
