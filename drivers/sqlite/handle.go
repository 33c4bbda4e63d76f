package sqlite

import (
	"context"
	"encoding/binary"
	"errors"
	"math/bits"
	"strings"

	"modernc.org/libc"
	_ "modernc.org/sqlite" // sets the library up for the platform
	lib "modernc.org/sqlite/lib"

	"github.com/typejig/typejig/drivers/internal/dbfile"
	"github.com/typejig/typejig/engine/export"
)

// handle is a connection by SQLite's C interface. The database/sql driver is of no use here: it rewrites values by
// their declared type, allocates for each, and cannot describe a statement without running it.
type handle struct {
	tls *libc.TLS
	db  uintptr
	// hasBegun is set once the handle has been seen in a transaction.
	hasBegun bool
}

// libraryError is a failure that SQLite reported.
type libraryError struct {
	code    int32
	message string
}

func (e libraryError) Error() string { return e.message }

// codeOf returns SQLite's primary result code, or 0 for an error that is not SQLite's.
func codeOf(err error) int32 {
	failure, _ := errors.AsType[libraryError](err)
	return failure.code
}

const pointerSize = bits.UintSize / 8

func openReadOnly(path string) (*handle, error) {
	name, err := libc.CString(path)
	if err != nil {
		return nil, err
	}
	h := &handle{tls: libc.NewTLS()}
	out := h.tls.Alloc(pointerSize)
	code := lib.Xsqlite3_open_v2(h.tls, name, out, lib.SQLITE_OPEN_READONLY|lib.SQLITE_OPEN_NOMUTEX, 0)
	h.db = pointerAt(out)
	h.tls.Free(pointerSize)
	libc.Xfree(h.tls, name)
	if err := h.check(code); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

// pointerAt reads a result that the library wrote to its own memory.
func pointerAt(address uintptr) uintptr {
	stored := libc.GoBytes(address, pointerSize)
	if pointerSize == 4 {
		return uintptr(binary.NativeEndian.Uint32(stored))
	}
	return uintptr(binary.NativeEndian.Uint64(stored))
}

// Close also ends the transaction.
func (h *handle) Close() error {
	defer h.tls.Close()
	return h.check(lib.Xsqlite3_close_v2(h.tls, h.db))
}

func (h *handle) check(code int32) error {
	if code == lib.SQLITE_OK {
		return nil
	}
	return libraryError{code: code, message: libc.GoString(lib.Xsqlite3_errmsg(h.tls, h.db))}
}

// interrupt may be called from any goroutine, and so cannot share the handle's thread state.
func (h *handle) interrupt() {
	tls := libc.NewTLS()
	defer tls.Close()
	lib.Xsqlite3_interrupt(tls, h.db)
}

// checkTransaction notices that SQLite has rolled back by itself, as it may after a fault of the disk.
func (h *handle) checkTransaction() error {
	inTransaction := lib.Xsqlite3_get_autocommit(h.tls, h.db) == 0
	if h.hasBegun && !inTransaction {
		return export.ErrSnapshotLost
	}
	h.hasBegun = inTransaction
	return nil
}

// prepare compiles exactly one statement.
func (h *handle) prepare(sql string) (statement, error) {
	if err := h.checkTransaction(); err != nil {
		return statement{}, err
	}
	text, err := libc.CString(sql)
	if err != nil {
		return statement{}, err
	}
	defer libc.Xfree(h.tls, text)
	out := h.tls.Alloc(2 * pointerSize)
	defer h.tls.Free(2 * pointerSize)
	if err := h.check(lib.Xsqlite3_prepare_v2(h.tls, h.db, text, -1, out, out+pointerSize)); err != nil {
		return statement{}, err
	}
	s := statement{handle: h, stmt: pointerAt(out)}
	rest := sql[pointerAt(out+pointerSize)-text:]
	if s.stmt == 0 || strings.TrimSpace(rest) != "" {
		s.finalize()
		return statement{}, errors.New("it is not exactly one statement")
	}
	return s, nil
}

// eachRow runs a statement, and calls use at each of its rows.
func (h *handle) eachRow(ctx context.Context, sql dbfile.SQL, use func(statement) error) error {
	return dbfile.Interruptibly(ctx, h.interrupt, func() error {
		s, err := h.prepare(sql.Text)
		if err != nil {
			return err
		}
		defer s.finalize()
		for i, arg := range sql.Args {
			if err := s.bind(i, arg); err != nil {
				return err
			}
		}
		for {
			if found, err := s.step(); !found {
				return err
			}
			if err := use(s); err != nil {
				return err
			}
		}
	})
}
