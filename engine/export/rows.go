package export

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/vector"
)

// A batch ends at whichever of these it reaches first.
const (
	batchRows  = 8192
	batchBytes = 2 << 20
)

// batchesInFlight are one being filled, one waiting and one being consumed.
const batchesInFlight = 3

// Rows collects what a Reader reads. For each row the reader appends one value
// to each of Columns, and then calls End.
type Rows struct {
	// Columns has a vector for each column of the scan. The pointers stay the
	// same for the whole read, but their children do not.
	Columns []*vector.Vector

	count, bytes int
	flush        func() error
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

// batches are the vectors that one scan after another reuses.
type batches [batchesInFlight][]*vector.Vector

func newBatches(scan Scan) *batches {
	var b batches
	for i := range b {
		b[i] = newBatch(scan)
	}
	return &b
}

// stream reads a scan on one goroutine and hands its batches, in order, to
// consume on another. A batch is valid until consume returns.
func (b *batches) stream(ctx context.Context, reader Reader, scan Scan, consume func(batch []*vector.Vector) error) error {
	group, ctx := errgroup.WithContext(ctx)
	free, full := make(chan []*vector.Vector, batchesInFlight), make(chan []*vector.Vector, batchesInFlight)
	for _, batch := range b[1:] {
		free <- batch
	}
	rows := &Rows{Columns: b[0]}
	rows.flush = func() error {
		select {
		case batch := <-free:
			for i, column := range rows.Columns {
				batch[i].Truncate(0)
				*batch[i], *column = *column, *batch[i]
			}
			rows.count, rows.bytes = 0, 0
			full <- batch
			return ctx.Err()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	group.Go(func() error {
		defer close(full)
		if err := reader.Read(ctx, scan, rows); err != nil || rows.count == 0 {
			return err
		}
		return rows.flush()
	})
	group.Go(func() error {
		for batch := range full {
			if err := consume(batch); err != nil {
				return err
			}
			free <- batch
		}
		return nil
	})
	return group.Wait()
}

func newBatch(scan Scan) []*vector.Vector {
	batch := make([]*vector.Vector, len(scan.Columns))
	for i, c := range scan.Columns {
		batch[i] = vector.New(convert.ReadType(c.Column, c.Form))
	}
	return batch
}
