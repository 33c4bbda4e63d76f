package duckdb

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"
)

// readError is DuckDB's refusal of a file, as opposed to an error of the caller's.
type readError string

func (e readError) Error() string {
	first, _, _ := strings.Cut(string(e), "\n")
	return first
}

var readerSettings = map[string]string{
	"autoinstall_known_extensions": "false", "autoload_known_extensions": "false",
	"threads": "1", // the other core converts and writes
}

// stream runs a query whose columns are all text, and calls use for each row.
// A NULL cell is nil; cells are valid until use returns. It goes by the C
// interface, because database/sql holds the whole result and allocates for each value.
func stream(ctx context.Context, query string, columns int, use func(cells [][]byte) error) error {
	conn, disconnect, err := connect()
	if err != nil {
		return err
	}
	defer disconnect()
	var statement capi.PreparedStatement
	defer capi.DestroyPrepare(&statement)
	if capi.Prepare(conn, query, &statement) == capi.StateError {
		return readError(capi.PrepareError(statement))
	}
	var result capi.Result
	defer capi.DestroyResult(&result)
	state := capi.ExecutePreparedStreaming(statement, &result) //nolint:staticcheck // nothing else streams
	if state == capi.StateError {
		return readError(capi.ResultError(&result))
	}
	vectors, cells := make([]textVector, columns), make([][]byte, columns)
	reading, stop := context.WithCancel(ctx)
	defer stop()
	for chunk := range fetchAhead(reading, result) {
		if err == nil {
			err = eachRow(chunk, vectors, cells, use)
		}
		capi.DestroyDataChunk(&chunk)
		if err != nil {
			stop()
		}
	}
	if message := capi.ResultError(&result); err == nil && message != "" {
		return readError(message)
	}
	return cmp.Or(err, ctx.Err())
}

// fetchAhead splits the next chunk while the caller works on the last. The caller must drain it.
func fetchAhead(ctx context.Context, result capi.Result) <-chan capi.DataChunk {
	chunks := make(chan capi.DataChunk, 2)
	go func() {
		defer close(chunks)
		for ctx.Err() == nil {
			chunk := capi.FetchChunk(result)
			if chunk.Ptr == nil {
				return
			}
			chunks <- chunk
		}
	}()
	return chunks
}

func connect() (conn capi.Connection, disconnect func(), err error) {
	var config capi.Config
	capi.CreateConfig(&config)
	defer capi.DestroyConfig(&config)
	for name, value := range readerSettings {
		capi.SetConfig(config, name, value)
	}
	var db capi.Database
	var message string
	if capi.OpenExt("", &db, config, &message) == capi.StateError {
		return conn, nil, errors.New("start DuckDB: " + message)
	}
	if capi.Connect(db, &conn) == capi.StateError {
		capi.Close(&db)
		return conn, nil, errors.New("cannot connect to the embedded DuckDB")
	}
	return conn, func() { capi.Disconnect(&conn); capi.Close(&db) }, nil
}

// text is duckdb_string_t. A short value lies in place of prefix and pointer.
type text struct {
	length  uint32
	prefix  [4]byte
	pointer *byte
}

const maxInlined = 12

type textVector struct {
	values   []text
	validity []uint64
}

func eachRow(chunk capi.DataChunk, vectors []textVector, cells [][]byte, use func([][]byte) error) error {
	rows := int(capi.DataChunkGetSize(chunk))
	for i := range vectors {
		vector := capi.DataChunkGetVector(chunk, capi.IdxT(i))
		vectors[i] = textVector{values: unsafe.Slice((*text)(capi.VectorGetData(vector)), rows)}
		if validity := capi.VectorGetValidity(vector); validity != nil {
			vectors[i].validity = unsafe.Slice((*uint64)(validity), (rows+63)/64)
		}
	}
	for row := range rows {
		for i := range vectors {
			switch value, validity := &vectors[i].values[row], vectors[i].validity; {
			case validity != nil && validity[row/64]&(1<<(row%64)) == 0:
				cells[i] = nil
			case value.length <= maxInlined:
				cells[i] = unsafe.Slice(&value.prefix[0], value.length)
			default:
				cells[i] = unsafe.Slice(value.pointer, value.length)
			}
		}
		if err := use(cells); err != nil {
			return err
		}
	}
	return nil
}

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// pathLiteral keeps DuckDB from reading a path as a pattern, a home folder or a URL.
func pathLiteral(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return literal(strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]").Replace(path))
}
