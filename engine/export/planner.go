package export

import (
	"context"
	"errors"
	"math/big"
	"sync/atomic"
	"time"
)

// Without a fixed size, chunks start small and follow the time that they take.
const (
	firstChunkRows = 4096
	minChunkRows   = 16
	maxChunkRows   = 250_000
	chunkTime      = 250 * time.Millisecond
	// maxGrowth is how many times larger a chunk may be than the last.
	maxGrowth = 4
	// maxSparsity is how many integers there may be to a row for arithmetic ranges to pay.
	maxSparsity = 4
)

// planner finds where each chunk ends.
type planner struct {
	db    Database
	scan  Scan
	fixed bool
	rows  atomic.Int64
	// last is the greatest key, if the keys are integers that lie close together.
	last *big.Int
}

func (in Input) newPlanner(ctx context.Context) (*planner, error) {
	db, ok := in.Reader.(Database)
	if !ok || len(in.Chunking.Key) == 0 {
		return nil, errors.New("only a database's table can be read in chunks, and by a key: leave Chunking nil")
	}
	scan, chunking := in.scan(), in.Chunking
	p := &planner{db: db, scan: scan, fixed: chunking.Rows > 0}
	p.rows.Store(firstChunkRows)
	if p.fixed {
		p.rows.Store(int64(chunking.Rows))
	}
	if chunking.Strategy() != "ranges" {
		return p, nil
	}
	first, err := p.integer(ctx, Seek{})
	if err != nil || first == nil {
		return p, err
	}
	last, err := p.integer(ctx, Seek{Last: true})
	if last == nil {
		return p, err
	}
	span := new(big.Int).Sub(last, first)
	if isDense := span.Cmp(big.NewInt(maxSparsity*scan.Table.EstimatedRows)) < 0; isDense {
		p.last = last
	}
	return p, err
}

// integer seeks a key of one integer column. It returns nil if there is no such row.
func (p *planner) integer(ctx context.Context, seek Seek) (*big.Int, error) {
	key, err := p.db.SeekKey(ctx, p.scan, seek)
	if key == nil {
		return nil, err
	}
	n, _ := new(big.Int).SetString(key[0], 10)
	return n, nil
}

// next returns the chunk that follows a key. The last one has an open end.
func (p *planner) next(ctx context.Context, after Key) (chunk Range, err error) {
	rows := p.rows.Load()
	chunk.After = after
	if p.last != nil {
		start, err := p.integer(ctx, Seek{After: after}) // which passes over any gap
		if start == nil {
			return chunk, err
		}
		if end := start.Add(start, big.NewInt(rows-1)); end.Cmp(p.last) < 0 {
			chunk.Through = Key{end.String()}
			return chunk, nil
		}
	}
	chunk.Through, err = p.db.SeekKey(ctx, p.scan, Seek{After: after, Skip: rows - 1})
	return chunk, err
}

// learn sizes the next chunks to take chunkTime, given how long one of a planned size took.
func (p *planner) learn(rows int64, took time.Duration) {
	if p.fixed || rows <= 0 {
		return
	}
	ideal := rows * int64(chunkTime) / int64(took+1)
	p.rows.Store(max(minChunkRows, min(ideal, maxGrowth*rows, maxChunkRows)))
}
