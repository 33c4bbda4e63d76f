package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/typejig/typejig/engine/export"
)

// TRUNCATE, a rewriting ALTER and a swap of names all hide a table's rows from snapshots that are older than they
// are. So a read locks its tables before it takes its snapshot. LOCK does not reach everything: a materialized view,
// a table of which the user may read only columns, or one that a function reads. So each read also checks afterwards
// that it has met nothing newer than its snapshot, and is otherwise tried again.

// errOvertaken says that a relation was rewritten between a read's snapshot and its lock.
var errOvertaken = errors.New("was rewritten just as it was to be read")

// lockList has, for each table or query, what a read of it locks first. It learns from reads that were overtaken.
type lockList struct {
	mu     sync.Mutex
	tables map[string][]string
}

func (l *lockList) of(scan export.Scan) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	tables, known := l.tables[fromItem(scan)]
	switch {
	case known || scan.Query != "":
		return tables
	case scan.Where != "" || len(scan.Key) > 0: // the planner may need only a few of many partitions
		return []string{"ONLY " + fromItem(scan)}
	}
	return []string{fromItem(scan)}
}

func (l *lockList) set(scan export.Scan, tables []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.tables == nil {
		l.tables = map[string][]string{}
	}
	l.tables[fromItem(scan)] = tables
}

// beginLocked starts a transaction that holds the scans' tables, and has no snapshot yet.
func (db *database) beginLocked(ctx context.Context, scans ...export.Scan) (pgx.Tx, error) {
	tx, err := db.begin(ctx, "")
	if err != nil {
		return nil, err
	}
	for _, scan := range scans {
		if err := db.lock(ctx, tx, scan); err != nil {
			_ = tx.Rollback(ctx) // the first error says more
			return nil, err
		}
	}
	return tx, nil
}

func (db *database) lock(ctx context.Context, tx pgx.Tx, scan export.Scan) error {
	tables := db.locks.of(scan)
	if len(tables) == 0 {
		return nil
	}
	lock := "LOCK TABLE " + strings.Join(tables, ", ") + " IN ACCESS SHARE MODE"
	_, err := tx.Exec(ctx, "SAVEPOINT locking; "+lock+"; RELEASE locking")
	// Class 42 is a relation that is gone, of the wrong kind or not ours to lock, and 53200 a full lock table.
	if code := codeOf(err); strings.HasPrefix(code, "42") || code == "53200" {
		db.locks.set(scan, nil)
		_, err = tx.Exec(ctx, "ROLLBACK TO locking; RELEASE locking")
	}
	return err
}

// lockedRelation is a table or view that a transaction has used.
type lockedRelation struct {
	Name     string
	Lockable bool
	// Overtaken is set if it now has other storage, or its name another owner, than the snapshot shows.
	Overtaken bool
}

// pg_class is read as of the snapshot, while the two functions answer as of now. OIDs below 16384 are the server's own.
const lockedQuery = `
SELECT pg_catalog.format('%I.%I', n.nspname, c.relname),
       c.relkind <> 'm' AND pg_catalog.has_table_privilege(l.relation, 'SELECT') IS TRUE,
       c.oid <> l.relation OR c.relfilenode <> coalesce(pg_catalog.pg_relation_filenode(l.relation), c.relfilenode)
FROM (SELECT relation,
             (pg_catalog.pg_identify_object_as_address('pg_catalog.pg_class'::regclass, relation, 0)).object_names
      FROM pg_catalog.pg_locks
      WHERE pid = pg_catalog.pg_backend_pid() AND locktype = 'relation' AND relation >= 16384 OFFSET 0) l
JOIN pg_catalog.pg_namespace n ON n.nspname = l.object_names[1]::name
JOIN pg_catalog.pg_class c ON c.relnamespace = n.oid AND c.relname = l.object_names[2]::name
WHERE c.relkind IN ('r', 'p', 'v', 'm')
ORDER BY 1`

// learnLocks notes the relations that a query names, once the transaction has parsed it.
func (db *database) learnLocks(ctx context.Context, tx pgx.Tx, scan export.Scan) error {
	relations, err := queryAll[lockedRelation](ctx, tx, lockedQuery)
	var tables []string
	for _, r := range relations {
		if r.Lockable {
			tables = append(tables, "ONLY "+r.Name)
		}
	}
	db.locks.set(scan, tables)
	return err
}

// checkNotOvertaken fails if the transaction has used a relation whose rows its snapshot cannot see.
// The next read of the scan locks that relation first.
func (db *database) checkNotOvertaken(ctx context.Context, tx pgx.Tx, scan export.Scan) error {
	relations, err := queryAll[lockedRelation](ctx, tx, lockedQuery)
	for _, r := range relations {
		if !r.Overtaken {
			continue
		}
		if tables := db.locks.of(scan); r.Lockable && !slices.Contains(tables, "ONLY "+r.Name) {
			db.locks.set(scan, slices.Concat(tables, []string{"ONLY " + r.Name}))
		}
		err = export.TransientError{Err: fmt.Errorf("%s %w", r.Name, errOvertaken)}
	}
	return err
}

// inScan runs a query of a scan, in a transaction that has the table as it was described.
func (db *database) inScan(ctx context.Context, scan export.Scan, work func(pgx.Tx) error) error {
	checked := func(tx pgx.Tx) error {
		if err := db.checkUnchanged(ctx, tx, scan); err != nil {
			return err
		}
		if err := work(tx); err != nil {
			return err
		}
		return db.checkNotOvertaken(ctx, tx, scan)
	}
	if scan.Slice.Snapshot != "" {
		return db.inSnapshot(ctx, scan.Slice.Snapshot, checked)
	}
	return db.run(ctx, func() (pgx.Tx, error) { return db.beginLocked(ctx, scan) }, checked)
}

func (db *database) checkUnchanged(ctx context.Context, tx pgx.Tx, scan export.Scan) error {
	now, err := db.describeScan(ctx, tx, scan)
	if err != nil {
		return err
	}
	if err = scan.CheckUnchanged(now); err != nil {
		db.forgetTypes() // the table may have a new one
	}
	return err
}
