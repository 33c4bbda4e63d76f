package source

import (
	"context"
	"errors"
	"strings"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/typejig/typejig/drivers/internal/dbfile"
)

type conn struct {
	file   *file
	handle capi.Connection
}

func (c *conn) Close() error {
	capi.Disconnect(&c.handle)
	return nil
}

// refusal leaves out the excerpt that ends DuckDB's message, which is of SQL that the user did not write.
func refusal(message string) error {
	message, _, _ = strings.Cut(message, "\n\nLINE ")
	return errors.New(strings.Join(strings.Fields(message), " "))
}

// prepared compiles one statement for use. DuckDB refuses several.
func (c *conn) prepared(ctx context.Context, sql string, use func(capi.PreparedStatement) error) error {
	if strings.ContainsRune(sql, 0) {
		return errors.New("the SQL has a NUL character, at which DuckDB would stop reading it")
	}
	interrupt := func() { capi.Interrupt(c.handle) }
	return dbfile.Interruptibly(ctx, interrupt, func() error {
		var statement capi.PreparedStatement
		defer capi.DestroyPrepare(&statement)
		if capi.Prepare(c.handle, sql, &statement) == capi.StateError {
			return refusal(capi.PrepareError(statement))
		}
		return use(statement)
	})
}

func (c *conn) Compile(ctx context.Context, sql string) error {
	return c.prepared(ctx, sql, func(statement capi.PreparedStatement) error {
		switch {
		case capi.PreparedStatementType(statement) != capi.StatementTypeSelect:
			return errors.New("it is not a SELECT")
		case capi.NParams(statement) > 0:
			return errors.New("it has a parameter, which nothing gives a value")
		}
		return nil
	})
}

// eachChunk runs a statement, and streams its result to use. A chunk is valid until use returns.
func (c *conn) eachChunk(ctx context.Context, sql dbfile.SQL, use func(capi.DataChunk) error) error {
	return c.prepared(ctx, sql.Text, func(statement capi.PreparedStatement) error {
		for i, arg := range sql.Args {
			if capi.BindVarcharLength(statement, capi.IdxT(i+1), arg, capi.IdxT(len(arg))) == capi.StateError {
				return refusal(capi.PrepareError(statement))
			}
		}
		var result capi.Result
		defer capi.DestroyResult(&result)
		state := capi.ExecutePreparedStreaming(statement, &result) //nolint:staticcheck // nothing else streams
		if state == capi.StateError {
			return refusal(capi.ResultError(&result))
		}
		for chunk := capi.FetchChunk(result); chunk.Ptr != nil; chunk = capi.FetchChunk(result) {
			err := use(chunk)
			capi.DestroyDataChunk(&chunk)
			if err != nil {
				return err
			}
		}
		// A failure midway looks like the end of the rows.
		if message := capi.ResultError(&result); message != "" {
			return refusal(message)
		}
		return nil
	})
}

// texts returns the rows of a statement whose columns are all VARCHAR. A NULL is empty.
func (c *conn) texts(ctx context.Context, sql dbfile.SQL) (rows [][]string, err error) {
	err = c.eachChunk(ctx, sql, func(chunk capi.DataChunk) error {
		first := len(rows)
		rows = append(rows, make([][]string, capi.DataChunkGetSize(chunk))...)
		for i := range capi.DataChunkGetColumnCount(chunk) {
			column := columnOf(chunk, i)
			if !column.isVarchar() {
				return errors.New("DuckDB gave a column that is not text")
			}
			values, nulls := valuesOf[varchar](column), column.nulls()
			for row := range values {
				var text string
				if !nulls.has(row) {
					text = string(values[row].bytes())
				}
				rows[first+row] = append(rows[first+row], text)
			}
		}
		return nil
	})
	return rows, err
}
