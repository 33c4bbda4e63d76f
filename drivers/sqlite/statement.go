package sqlite

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// storageClass is the type of one value, whatever its column declares.
type storageClass int32

const (
	integerClass storageClass = lib.SQLITE_INTEGER
	realClass    storageClass = lib.SQLITE_FLOAT
	textClass    storageClass = lib.SQLITE_TEXT
	blobClass    storageClass = lib.SQLITE_BLOB
	nullClass    storageClass = lib.SQLITE_NULL
)

// statement is a prepared statement. Its columns and parameters count from 0.
type statement struct {
	*handle
	stmt uintptr
}

// finalize has no error of its own: it would only repeat that of step.
func (s statement) finalize() { lib.Xsqlite3_finalize(s.tls, s.stmt) }

func (s statement) step() (found bool, err error) {
	switch code := lib.Xsqlite3_step(s.tls, s.stmt); code {
	case lib.SQLITE_ROW:
		return true, nil
	case lib.SQLITE_DONE:
		return false, nil
	default:
		return false, s.check(code)
	}
}

func (s statement) parameterCount() int {
	return int(lib.Xsqlite3_bind_parameter_count(s.tls, s.stmt))
}

func (s statement) columnCount() int { return int(lib.Xsqlite3_column_count(s.tls, s.stmt)) }

func (s statement) columnName(i int) string {
	return libc.GoString(lib.Xsqlite3_column_name(s.tls, s.stmt, int32(i)))
}

// declaredType is empty for an expression.
func (s statement) declaredType(i int) string {
	return libc.GoString(lib.Xsqlite3_column_decltype(s.tls, s.stmt, int32(i)))
}

func (s statement) class(i int) storageClass {
	return storageClass(lib.Xsqlite3_column_type(s.tls, s.stmt, int32(i)))
}

func (s statement) integer(i int) int64 { return lib.Xsqlite3_column_int64(s.tls, s.stmt, int32(i)) }

func (s statement) real(i int) float64 { return lib.Xsqlite3_column_double(s.tls, s.stmt, int32(i)) }

// text is in UTF-8 whatever the file's encoding, and is valid until the next step.
func (s statement) text(i int) []byte {
	return s.bytesAt(lib.Xsqlite3_column_text(s.tls, s.stmt, int32(i)), i)
}

// blob is valid until the next step.
func (s statement) blob(i int) []byte {
	return s.bytesAt(lib.Xsqlite3_column_blob(s.tls, s.stmt, int32(i)), i)
}

func (s statement) bytesAt(address uintptr, i int) []byte {
	return libc.GoBytes(address, int(lib.Xsqlite3_column_bytes(s.tls, s.stmt, int32(i))))
}

func (s statement) bindInteger(i int, n int64) error {
	return s.check(lib.Xsqlite3_bind_int64(s.tls, s.stmt, int32(i+1), n))
}

func (s statement) bindReal(i int, f float64) error {
	return s.check(lib.Xsqlite3_bind_double(s.tls, s.stmt, int32(i+1), f))
}

// transient is SQLITE_TRANSIENT, which has SQLite copy a value.
const transient = ^uintptr(0)

// bindBytes binds a text or a blob.
func (s statement) bindBytes(i int, class storageClass, value string) error {
	copied, err := libc.CString(value)
	if err != nil {
		return err
	}
	defer libc.Xfree(s.tls, copied)
	bind := lib.Xsqlite3_bind_text
	if class == blobClass {
		bind = lib.Xsqlite3_bind_blob
	}
	return s.check(bind(s.tls, s.stmt, int32(i+1), copied, int32(len(value)), transient))
}
