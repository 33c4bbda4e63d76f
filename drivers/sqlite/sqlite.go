// Package sqlite reads SQLite database files with modernc.org/sqlite.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"time"

	lib "modernc.org/sqlite/lib"

	"github.com/typejig/typejig/drivers/internal/dbfile"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/schema"
)

// Kind is the kind of source of every table that the driver describes.
const Kind schema.SourceKind = "sqlite"

// mainSchema is SQLite's name for the file that was opened.
const mainSchema = "main"

// A writer's lock is waited for in short steps, so that the wait can be cancelled.
const (
	lockPatience = 10 * time.Second
	lockPoll     = 20 * time.Millisecond
)

// file holds nothing open, so that a writer is kept waiting only while rows are read.
type file struct {
	// name is the path as it was given.
	name, path string
	dialect    *dialect.Dialect
}

// conn is a connection in a read transaction.
type conn struct {
	*handle
	dialect *dialect.Dialect
}

// Open returns the SQLite database at a path, for reading only. It is also an export.Snapshotter.
// It fails if the file is missing or is no database.
func Open(ctx context.Context, path string, dialects *dialect.Library) (export.Database, error) {
	absolute, err := dbfile.Locate(path)
	if err != nil {
		return nil, err
	}
	d, err := dialects.ForSource(string(Kind))
	if err != nil {
		return nil, err
	}
	f := file{name: path, path: absolute, dialect: d}
	probe, err := f.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return dbfile.New(f), probe.Close()
}

func (file) Close() error { return nil }

func (f file) Connect(ctx context.Context) (dbfile.Conn, error) {
	deadline := time.Now().Add(lockPatience)
	for {
		h, err := f.begin(ctx)
		if err == nil {
			return conn{handle: h, dialect: f.dialect}, nil
		}
		if codeOf(err) != lib.SQLITE_BUSY || time.Now().After(deadline) {
			return nil, f.explain(err)
		}
		time.Sleep(lockPoll)
	}
}

// begin reads once, since it is the first read that takes the lock and fixes the moment.
func (f file) begin(ctx context.Context) (*handle, error) {
	h, err := openReadOnly(f.path)
	if err != nil {
		return nil, err
	}
	for _, sql := range []string{"PRAGMA query_only = ON", "BEGIN", "SELECT 1 FROM sqlite_schema LIMIT 1"} {
		if err := h.eachRow(ctx, dbfile.SQL{Text: sql}, func(statement) error { return nil }); err != nil {
			return nil, errors.Join(err, h.Close())
		}
	}
	return h, nil
}

// explain words a failure to connect, and gives the way on.
func (f file) explain(err error) error {
	err = fmt.Errorf("cannot open %s: %w", f.name, err)
	switch codeOf(err) {
	case lib.SQLITE_BUSY:
		err = fmt.Errorf("%w; wait for its writer to finish, or give it journal_mode = WAL", err)
		return export.TransientError{Err: err}
	case lib.SQLITE_NOTADB:
		return fmt.Errorf("%w; it is not SQLite's, or it is encrypted", err)
	case lib.SQLITE_READONLY, lib.SQLITE_CANTOPEN:
		return fmt.Errorf("%w; check that it may be read. In WAL mode its folder must be writable, "+
			"and a -journal file that a crash left must be recovered by a writer", err)
	}
	return err
}

func (c conn) TableName(table schema.Table) string {
	return mainSchema + "." + dbfile.Quote(table.Name)
}

func (c conn) Compile(_ context.Context, sql string) error {
	s, err := c.prepare(sql)
	if err != nil {
		return err
	}
	defer s.finalize()
	if s.parameterCount() > 0 {
		return errors.New("it has a parameter, which nothing gives a value")
	}
	return nil
}
