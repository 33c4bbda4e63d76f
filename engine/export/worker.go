package export

import (
	"cmp"
	"context"

	"github.com/typejig/typejig/engine/vector"
)

// defaultPartSize suits loaders that read a part on each worker.
const defaultPartSize = 256_000_000

// worker turns scans into a run of parts.
type worker struct {
	*Job
	progress *checkpoint
	mapper   *mapper
	digester *digester
	// part is nil until there is a row for it. Chunks are those that it holds, and digest is that of its rows.
	part   *partFile
	chunks []*chunk
	digest uint64
}

// work runs read with a new worker, and then finishes the worker's last part.
func (job *Job) work(ctx context.Context, progress *checkpoint, read func(*worker) error) error {
	mapper, err := newMapper(job.Input)
	if err != nil {
		return err
	}
	w := &worker{Job: job, progress: progress, mapper: mapper, digester: newDigester(job.Layout)}
	if err := read(w); err != nil {
		if w.part != nil {
			w.part.abandon()
		}
		return err
	}
	return w.finishPart(ctx)
}

func (w *worker) write(ctx context.Context, read readFunc) error {
	return w.mapper.stream(ctx, read, func(batch []*vector.Vector) error {
		if err := w.startPart(ctx); err != nil {
			return err
		}
		if err := w.part.append(batch); err != nil {
			return err
		}
		w.digest += w.digester.sum(batch)
		w.report(int64(batch[0].Len()))
		if w.Chunking != nil {
			return nil // a part holds whole chunks
		}
		return w.roll(ctx)
	})
}

func (w *worker) startPart(ctx context.Context) (err error) {
	if w.part == nil {
		w.part, err = createPart(ctx, w.Job, w.progress.startPart(w.Encoding.Extension()))
	}
	return err
}

// roll finishes the part if it has reached its size.
func (w *worker) roll(ctx context.Context) error {
	if w.part == nil || w.part.Bytes+w.part.writer.Buffered() < cmp.Or(w.PartSize, defaultPartSize) {
		return nil
	}
	return w.finishPart(ctx)
}

func (w *worker) finishPart(ctx context.Context) error {
	if w.part == nil {
		return nil
	}
	part, err := w.part.finish()
	durable := durablePart{Part: part, Misfits: w.mapper.takeMisfits(), Digest: w.digest}
	chunks := w.chunks
	w.part, w.chunks, w.digest = nil, nil, 0
	if err != nil {
		return err
	}
	return w.progress.addPart(ctx, w.Folder, durable, chunks)
}
