package export

import (
	"cmp"
	"context"
	"errors"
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

	quarantine quarantine
}

// work runs read with a new worker, and then finishes the worker's last part.
func (job *Job) work(ctx context.Context, progress *checkpoint, read func(*worker) error) error {
	mapper, err := newMapper(job.Input, progress.stamp())
	if err != nil {
		return err
	}
	w := &worker{Job: job, progress: progress, mapper: mapper, digester: newDigester(job.Layout)}
	if err := read(w); err != nil {
		w.part.abandon()
		w.quarantine.piece.abandon()
		return err
	}
	return w.finishPart(ctx)
}

func (w *worker) write(ctx context.Context, read readFunc) error {
	return pour(ctx, w.scan(), read, sink{
		consume:       func(b *batch) error { return w.writeBatch(ctx, b) },
		notice:        w.Notice,
		newConversion: func() (*conversion, error) { return w.newConversion(w.progress.stamp()) },
	})
}

// writeBatch takes a batch through its steps: convert, redact, add, quarantine, encode.
func (w *worker) writeBatch(ctx context.Context, b *batch) error {
	c, err := w.mapper.convert(ctx, b)
	if err != nil {
		return err
	}
	if err := w.startPart(ctx); err != nil {
		return err
	}
	culprits := c.culprits()
	w.mapper.tally(ctx, b, c, culprits)
	if culprits != nil || len(b.bad) > 0 {
		if err := w.setAside(ctx, b, c, culprits); err != nil {
			return err
		}
	}
	w.mapper.rows += int64(b.len())
	if culprits != nil {
		c.remove(culprits)
	}
	if c.out[0].Len() == 0 {
		return nil
	}
	if err := w.part.append(c.out); err != nil {
		return err
	}
	w.digest += w.digester.sum(c.out)
	w.report(int64(c.out[0].Len()))
	if w.Chunking != nil {
		return nil // a part holds whole chunks
	}
	return w.roll(ctx)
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
	if err := errors.Join(err, w.quarantine.finish(&durable)); err != nil {
		return err
	}
	return w.progress.addPart(ctx, w.Folder, durable, chunks)
}
