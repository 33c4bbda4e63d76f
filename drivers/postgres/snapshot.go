package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/internal/grace"
)

// snapshot is a transaction that holds tables, and lends its view of them to other transactions.
type snapshot struct {
	db   *database
	name string
	// mu guards tx, in which a borrower reads if it cannot get a lock of its own.
	mu sync.Mutex
	tx pgx.Tx
}

// maxSnapshotAttempts is generous: an attempt that is overtaken teaches the next what to lock.
const maxSnapshotAttempts = 10

func (db *database) Snapshot(ctx context.Context, scans []export.Scan) (export.Snapshot, error) {
	s, err := db.takeSnapshot(ctx, scans)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (db *database) takeSnapshot(ctx context.Context, scans []export.Scan) (*snapshot, error) {
	explain := db.explainer()
	for attempt := 1; ; attempt++ {
		tx, err := db.beginLocked(ctx, scans...)
		if err != nil {
			return nil, classify(explain(err))
		}
		s := &snapshot{db: db, tx: tx}
		if err = s.fix(ctx, scans); err == nil {
			db.snapshots.Store(s.name, s)
			return s, nil
		}
		_ = s.Close()
		if !errors.Is(err, errOvertaken) || attempt == maxSnapshotAttempts {
			return nil, classify(explain(err))
		}
	}
}

// fix takes the snapshot. Planning each scan then holds what LOCK could not.
func (s *snapshot) fix(ctx context.Context, scans []export.Scan) error {
	if err := s.tx.QueryRow(ctx, "SELECT pg_catalog.pg_export_snapshot()").Scan(&s.name); err != nil {
		return err
	}
	for _, scan := range scans {
		// Unlike Exec, this takes a single statement, whatever the user's SQL holds.
		if _, err := queryAll[struct{}](ctx, s.tx, selectSQL(scan, nil)+" LIMIT 0"); err != nil {
			return err
		}
	}
	return s.db.checkNotOvertaken(ctx, s.tx, scans[0])
}

func (s *snapshot) Close() error {
	s.db.snapshots.Delete(s.name)
	_ = grace.Close(func() error { return s.tx.Rollback(context.Background()) }) // nothing was written
	return nil
}

// borrowerPatience is how long a borrower waits for a table's lock. The lender holds that lock already, so a longer
// wait means that an ALTER has queued between the two, and that the three would wait for each other for ever.
const borrowerPatience = "SET LOCAL lock_timeout = '1s'; "

// inSnapshot runs work in the snapshot that another transaction has exported. Work may run twice.
func (db *database) inSnapshot(ctx context.Context, name string, work func(pgx.Tx) error) error {
	first := "SET TRANSACTION SNAPSHOT " + literal(name) + "; "
	lender, isOurs := db.snapshots.Load(name)
	if isOurs {
		first += borrowerPatience
	}
	err := db.run(ctx, func() (pgx.Tx, error) {
		tx, err := db.begin(ctx, first)
		if code := codeOf(err); code == "42704" || code == "22023" || code == "55000" { // by the server's version
			err = fmt.Errorf("%w: %w", export.ErrSnapshotLost, err)
		}
		return tx, err
	}, work)
	if isOurs && codeOf(err) == lockNotAvailable {
		return lender.(*snapshot).runInside(ctx, work)
	}
	return err
}

func (s *snapshot) runInside(ctx context.Context, work func(pgx.Tx) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tx.Conn().IsClosed() {
		return export.ErrSnapshotLost
	}
	// The savepoint keeps one table's failure from ending the snapshot.
	return s.db.run(ctx, func() (pgx.Tx, error) { return s.tx.Begin(ctx) }, work)
}

func (s *snapshot) Read(ctx context.Context, scan export.Scan, rows *export.Rows) error {
	scan.Slice.Snapshot = s.name
	err := s.db.Read(ctx, scan, rows)
	if errors.Is(err, errOvertaken) { // and would be again, in this snapshot
		return fmt.Errorf("%w: %s", export.ErrSnapshotLost, err.Error())
	}
	return err
}

// Split cuts a table by its blocks, which needs no key, and reads each block once.
func (db *database) Split(ctx context.Context, scan export.Scan, most int, read func([]export.Slice) error) error {
	if scan.Query != "" {
		return read([]export.Slice{{}})
	}
	s, err := db.takeSnapshot(ctx, []export.Scan{scan})
	if err != nil {
		return err
	}
	defer s.Close()
	if err = s.Split(ctx, scan, most, read); errors.Is(err, export.ErrSnapshotLost) {
		return export.TransientError{Err: errors.New("the snapshot that the workers share has ended")}
	}
	return err
}

// minSliceBlocks keeps a small table in one part.
const minSliceBlocks = 128

// A view has no blocks. A partitioned table's slices are the same blocks of each partition.
const blocksQuery = `
SELECT coalesce(max(pg_catalog.pg_relation_size(oid)) / current_setting('block_size')::int, 0)
FROM pg_catalog.pg_class
WHERE oid = $1::regclass OR oid IN (SELECT relid FROM pg_catalog.pg_partition_tree($1::regclass))`

func (s *snapshot) Split(ctx context.Context, scan export.Scan, most int, read func([]export.Slice) error) error {
	var blocks int
	if scan.Query == "" {
		countBlocks := func(tx pgx.Tx) error { return tx.QueryRow(ctx, blocksQuery, fromItem(scan)).Scan(&blocks) }
		if err := s.runInside(ctx, countBlocks); err != nil {
			return err
		}
	}
	slices := make([]export.Slice, max(1, min(most, blocks/minSliceBlocks)))
	for i := range slices {
		var bounds []string
		if i > 0 {
			bounds = append(bounds, fmt.Sprintf("ctid >= '(%d,0)'", blocks*i/len(slices)))
		}
		if i < len(slices)-1 {
			bounds = append(bounds, fmt.Sprintf("ctid < '(%d,0)'", blocks*(i+1)/len(slices)))
		}
		slices[i] = export.Slice{Snapshot: s.name, Condition: strings.Join(bounds, " AND ")}
	}
	return read(slices)
}
