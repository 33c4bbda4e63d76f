package export

import (
	"cmp"
	"context"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/vector"
)

// A batch ends at whichever of these it reaches first.
const (
	batchRows  = 4096
	batchBytes = 512 << 10
)

// batchesInFlight let the reader go on while a row group is being written.
const batchesInFlight = 6

// Rows collects what a Reader reads. For each row the reader appends one value
// to each of Columns, and then calls End.
type Rows struct {
	// Columns has a vector for each column of the scan. The pointers stay the
	// same for the whole read, but their children do not.
	Columns []*vector.Vector

	count, bytes int
	flush        func() error
	// queue holds the consumer's steps.
	queue chan func() error
}

// End finishes a row whose source values took about size bytes.
func (r *Rows) End(size int) error {
	r.count++
	r.bytes += size + 8*len(r.Columns)
	if r.count < batchRows && r.bytes < batchBytes {
		return nil
	}
	return r.flush()
}

// Flush is End for a reader that appends many rows at once, a column at a time.
func (r *Rows) Flush() error { return r.flush() }

// then ends the batch, and has the consumer run step once it has taken every row so far.
func (r *Rows) then(step func() error) error {
	if r.count > 0 {
		if err := r.flush(); err != nil {
			return err
		}
	}
	r.queue <- step
	return nil
}

// readFunc appends a source's rows, and consumeFunc takes them a batch at a time.
type (
	readFunc    = func(context.Context, *Rows) error
	consumeFunc = func(batch []*vector.Vector) error
)

// stream reads on one goroutine and hands the batches, in order, to consume on
// another. A batch has the scan's columns, and is valid until consume returns.
func stream(ctx context.Context, scan Scan, read readFunc, consume consumeFunc) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	free := make(chan []*vector.Vector, batchesInFlight)
	for range batchesInFlight - 1 {
		free <- newBatch(scan)
	}
	rows := &Rows{Columns: newBatch(scan), queue: make(chan func() error, 2*batchesInFlight)}
	rows.flush = func() error {
		select {
		case batch := <-free:
			for i, column := range rows.Columns {
				batch[i].Truncate(0)
				*batch[i], *column = *column, *batch[i]
			}
			rows.count, rows.bytes = 0, 0
			rows.queue <- func() error {
				defer func() { free <- batch }()
				return consume(batch)
			}
		case <-ctx.Done():
		}
		return ctx.Err()
	}
	var readErr, consumeErr error
	go func() {
		defer close(rows.queue)
		if readErr = read(ctx, rows); readErr == nil && rows.count > 0 {
			readErr = rows.flush()
		}
	}()
	for step := range rows.queue {
		if consumeErr != nil {
			continue
		}
		if consumeErr = step(); consumeErr != nil {
			cancel()
		}
	}
	return cmp.Or(consumeErr, readErr)
}

func newBatch(scan Scan) []*vector.Vector {
	batch := make([]*vector.Vector, len(scan.Columns))
	for i, c := range scan.Columns {
		batch[i] = vector.New(convert.ReadType(c.Column, c.Form))
	}
	return batch
}
