package export

import (
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// A batch ends at whichever of these it reaches first.
const (
	batchRows  = 4096
	batchBytes = 512 << 10
)

// forkBatches makes a fork's batch larger by so much, since a fork that fills one must wait for its turn.
const forkBatches = 6

// Rows collects what a Reader reads. For each row the reader appends one value
// to each of Columns, and then calls End.
type Rows struct {
	// Columns has a vector for each column of the scan. The pointers stay the
	// same for the whole read, but their children do not.
	Columns []*vector.Vector

	notes        notes
	count, bytes int
	isFork       bool
	flush        func() error
	stream       *stream
}

// End finishes a row whose source values took about size bytes.
func (r *Rows) End(size int) error {
	r.count++
	r.bytes += size + 8*len(r.Columns)
	scale := 1
	if r.isFork {
		scale = forkBatches
	}
	if r.count < scale*batchRows && r.bytes < scale*batchBytes {
		return nil
	}
	return r.flush()
}

// Flush is End for a reader that appends many rows at once, a column at a time.
func (r *Rows) Flush() error { return r.flush() }

// From names the file that the following rows come from, and what its places are called: "line" or "row".
// Its rows are numbered from 1, unless EndAt gives their numbers.
func (r *Rows) From(file, unit string) {
	r.notes.files = append(r.notes.files, fileStart{name: file, unit: unit, at: r.Columns[0].Len()})
}

// EndAt is End for a row whose place in its file has a number. A reader calls it for all of its rows, or for none.
func (r *Rows) EndAt(line int64, size int) error {
	r.notes.lines = append(r.notes.lines, line)
	return r.End(size)
}

// BadRow is a row of a file that could not be parsed.
type BadRow struct {
	Line int64
	// Reason completes a sentence about the row, and holds none of its values.
	Reason string
	Text   string
	// MayGoOn is set if lines that are added to the file could become part of the row, as after an unclosed quote.
	MayGoOn bool
}

// Quarantine sets aside a row of the file that From has named.
func (r *Rows) Quarantine(row BadRow) error {
	file := r.notes.files[len(r.notes.files)-1]
	where := place{file: file.name, unit: file.unit, line: row.Line}
	r.notes.bad = append(r.notes.bad, badRow{BadRow: row, place: where, before: r.Columns[0].Len()})
	return r.End(len(row.Text))
}

// Notice reports what describing the source has not found, since that did not read every row.
// It calls find once every fork so far has ended, and must not be called in one. An error of find ends the read.
func (r *Rows) Notice(find func() ([]schema.Finding, error)) error {
	if r.stream == nil {
		_, err := find()
		return err
	}
	return r.then(func() error {
		findings, err := find()
		if err != nil || r.stream.notice == nil {
			return err
		}
		return r.stream.notice(findings)
	})
}

// Fork calls fill on another goroutine, and converts its rows there. They take their place among the others in the
// order of the calls. An error of fill ends the read. Fill should append about 500 kB of values.
func (r *Rows) Fork(fill func(*Rows) error) error {
	if r.stream == nil {
		return fill(r)
	}
	if err := r.endBatch(); err != nil {
		return err
	}
	return r.stream.fork(fill)
}

// then ends the batch, and has the consumer run step once it has taken every row so far.
func (r *Rows) then(step func() error) error {
	if err := r.endBatch(); err != nil {
		return err
	}
	r.stream.queue <- step
	return nil
}

func (r *Rows) endBatch() error {
	if r.count == 0 {
		return nil
	}
	return r.flush()
}

// handOver moves the rows so far into a batch, whose buffers are used for the next.
func (r *Rows) handOver(b *batch) {
	for i, column := range r.Columns {
		b.columns[i].Truncate(0)
		*b.columns[i], *column = *column, *b.columns[i]
	}
	b.notes, r.notes = r.notes, b.notes
	r.notes.follow(&b.notes, b.len())
	r.count, r.bytes = 0, 0
}
