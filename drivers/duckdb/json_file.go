package duckdb

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/typejig/typejig/drivers/duckdb/internal/infer"
)

// jsonFile is JSON Lines, any other run of objects, or one array of them.
type jsonFile struct {
	input
	isArray bool
	rows    int64
}

func openJSON(in input) (*jsonFile, error) {
	file, err := in.open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return &jsonFile{input: in, isArray: jsontext.NewDecoder(file).PeekKind() == '['}, nil
}

// rowError is what is wrong with one row. It gets its line from scan.
type rowError struct{ error }

// scan calls use with the text of each row, and counts them.
func (f *jsonFile) scan(ctx context.Context, use func(object []byte) error) error {
	format := "unstructured"
	if f.isArray {
		format = "array"
	}
	query := fmt.Sprintf(`FROM read_json_objects(%s, format = '%s', hive_partitioning = false,
		compression = 'uncompressed', maximum_object_size = %d)`,
		pathLiteral(f.path), format, maxRowBytes)
	f.rows = 0
	err := stream(ctx, query, 1, func(cells [][]byte) error {
		if len(cells[0]) > maxRowBytes {
			return rowError{fmt.Errorf("the row is longer than the limit of %d MiB", maxRowBytes>>20)}
		}
		if err := use(cells[0]); err != nil {
			return err
		}
		f.rows++
		return nil
	})
	if err == nil && f.isArray && !f.endsArray() {
		err = readError("the array is not closed") // DuckDB accepts one that is cut off after a comma
	}
	_, refused := errors.AsType[readError](err)
	_, malformed := errors.AsType[*jsontext.SyntacticError](err)
	if refused || malformed {
		if fault := f.diagnose(); fault != nil {
			return fault
		}
		return fmt.Errorf("%s: %w", f.name, err)
	}
	if _, ok := errors.AsType[rowError](err); ok {
		return fmt.Errorf("%s: %w", f.locate(f.rows), err)
	}
	return err
}

func (f *jsonFile) endsArray() bool {
	file, err := os.Open(f.path)
	if err != nil {
		return false
	}
	defer file.Close()
	end, _ := file.Seek(0, io.SeekEnd)
	tail := make([]byte, min(end, 64<<10))
	_, err = file.ReadAt(tail, end-int64(len(tail)))
	return err == nil && bytes.HasSuffix(bytes.TrimSpace(tail), []byte("]"))
}

func (e rowError) Unwrap() error { return e.error }

// diagnose finds the line of a file's first fault.
func (f *jsonFile) diagnose() error {
	if err := f.checkText(utf8.Valid, "UTF-8"); err != nil {
		return err
	}
	start, size, err := f.seek(-1)
	if size > maxRowBytes {
		return f.tooLong(f.lineAt(start))
	}
	if errors.Is(err, infer.ErrNoObject) {
		return fmt.Errorf("%s line %d: %w", f.name, f.lineAt(start), err)
	}
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("%s line %d is not valid JSON: %w", f.name, f.lineAt(start), fault.Err)
	}
	return ignoreEOF(err)
}

// seek reads up to a row, or up to the first fault. It returns where the row
// before that ended, and how much was read from there.
func (f *jsonFile) seek(row int64) (start, size int64, err error) {
	file, err := f.open()
	if err != nil {
		return 0, 0, err
	}
	defer file.Close()
	bounded := &io.LimitedReader{R: file, N: 2 * maxRowBytes}
	decoder := jsontext.NewDecoder(bounded, jsontext.AllowDuplicateNames(true))
	if f.isArray {
		_, err = decoder.ReadToken()
	}
	for ; err == nil && size <= maxRowBytes; row-- {
		start, bounded.N = decoder.InputOffset(), 2*maxRowBytes
		if row == 0 {
			break
		}
		if decoder.PeekKind() == ']' && decoder.StackDepth() == 1 {
			_, err = decoder.ReadToken()
			if decoder.PeekKind() != jsontext.KindInvalid {
				trailing := errors.New("more follows the array; each row must be an object")
				return decoder.InputOffset(), 0, &jsontext.SyntacticError{Err: trailing}
			}
			continue
		}
		kind := decoder.PeekKind()
		if err = decoder.SkipValue(); err == nil && kind != '{' {
			err = infer.ErrNoObject
		}
		size = decoder.InputOffset() - start
		if bounded.N == 0 {
			size = 2 * maxRowBytes
		}
	}
	return start, size, err
}

// lineAt returns the line of the first value at or after an offset.
func (f *jsonFile) lineAt(offset int64) int {
	file, err := f.open()
	if err != nil {
		return 0
	}
	defer file.Close()
	line, buffer := 1, make([]byte, 64<<10)
	for {
		n, err := file.Read(buffer)
		before := min(max(offset, 0), int64(n))
		rest := bytes.TrimLeft(buffer[before:n], " \t\r\n,")
		line += bytes.Count(buffer[:n-len(rest)], []byte("\n"))
		offset -= int64(n)
		if len(rest) > 0 || err != nil {
			return line
		}
	}
}

func (f *jsonFile) locate(row int64) string {
	start, _, err := f.seek(row)
	if err != nil {
		return fmt.Sprintf("%s row %d", f.name, row+1)
	}
	return fmt.Sprintf("%s line %d", f.name, f.lineAt(start))
}
