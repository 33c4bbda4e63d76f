package duckdb

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/typejig/typejig/drivers/duckdb/internal/sniff"
)

const (
	// headBytes is read to find the dialect. It holds maxColumns long names.
	headBytes = 2 << 20
	// maxPreamble is the last line at which a wider row may well be the header, as under a bank statement's summary.
	maxPreamble = 50
)

type csvFile struct {
	input
	sniff.Head
	options Options
	// lenient is set once a strict reader has found the file sound though DuckDB
	// refuses it, as it does mixed line endings.
	lenient         bool
	rows, emptyRows int64
}

func openCSV(in input, options Options) (*csvFile, error) {
	file, err := in.open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, headBytes))
	if err != nil {
		return nil, err
	}
	known := sniff.Known{Delimiter: options.delimiter(), Quote: '"', Skip: options.Skip, Header: options.Header}
	if options.Quote != nil {
		known.Quote = (*options.Quote + "\x00")[0]
	}
	f := &csvFile{input: in, Head: sniff.Detect(start, known), options: options}
	switch {
	case f.HasHeader && strings.Contains(strings.Join(f.First.Cells, ""), "\x00"):
		return nil, fmt.Errorf("%s line %d holds NUL bytes: "+
			"if it is UTF-16 text, give --encoding or read: {encoding: ...} as utf-16le or utf-16be",
			in.name, f.First.Line)
	case f.width() > maxColumns:
		return nil, fmt.Errorf("%s has more than the limit of %d columns", in.name, maxColumns)
	}
	return f, nil
}

func (f *csvFile) width() int { return len(f.First.Cells) }

func (f *csvFile) query() string {
	columns := make([]string, f.width())
	for i := range columns {
		columns[i] = fmt.Sprintf("c%d: 'VARCHAR'", i)
	}
	quote := literal(strings.Trim(string(f.Quote), "\x00"))
	strict := !f.lenient
	return "FROM read_csv(" + strings.Join([]string{
		pathLiteral(f.path),
		"auto_detect = false, hive_partitioning = false, compression = 'none'",
		fmt.Sprintf("header = false, skip = %d, delim = %s", f.Skip, literal(string(f.Delimiter))),
		fmt.Sprintf("quote = %s, escape = %[1]s, allow_quoted_nulls = false", quote),
		fmt.Sprintf("strict_mode = %t, parallel = %t, null_padding = %t", strict, strict, f.lenient),
		fmt.Sprintf("max_line_size = %d, buffer_size = %[1]d", maxRowBytes),
		"columns = {" + strings.Join(columns, ", ") + "}",
	}, ", ") + ")"
}

// scan calls use for each row of data, and counts them.
func (f *csvFile) scan(ctx context.Context, use func(cells [][]byte) error) error {
	f.rows, f.emptyRows = 0, 0
	if f.width() == 0 {
		return nil
	}
	inHeader := f.HasHeader
	return stream(ctx, f.query(), f.width(), func(cells [][]byte) error {
		if inHeader {
			inHeader = false
			return nil
		}
		if !f.options.KeepEmptyRows && isEmptyRow(cells) {
			f.emptyRows++
			return nil
		}
		for i := 0; len(f.options.NullValues) > 0 && i < len(cells); i++ {
			if f.options.meansNull(cells[i]) {
				cells[i] = nil
			}
		}
		f.rows++
		return use(cells)
	})
}

// isEmptyRow is false for a quoted "", which is a value.
func isEmptyRow(cells [][]byte) bool {
	if len(bytes.TrimSpace(cells[0])) > 0 || (cells[0] != nil && (len(cells[0]) == 0 || len(cells) == 1)) {
		return false
	}
	return !slices.ContainsFunc(cells[1:], func(cell []byte) bool { return cell != nil })
}

// firstScan is scan for a file that may be malformed. It may repeat rows.
func (f *csvFile) firstScan(ctx context.Context, use func(cells [][]byte) error) error {
	var group errgroup.Group
	var records int64
	group.Go(func() error {
		file, err := f.open()
		if err != nil {
			return err
		}
		defer file.Close()
		records, err = sniff.CountRecords(file, f.Dialect)
		return err
	})
	complete := func() error {
		if err := cmp.Or(f.scan(ctx, use), group.Wait()); err != nil {
			return err
		}
		if missed := records - f.rows - f.emptyRows; f.width() > 0 && (missed > 1 || (missed == 1 && !f.HasHeader)) {
			return readError("some rows cannot be read: look for a quote that is not closed")
		}
		return nil
	}
	err := complete()
	if _, refused := errors.AsType[readError](err); !refused {
		return err
	}
	if fault := f.diagnose(); fault != nil {
		return fault
	}
	f.lenient = true
	if complete() != nil {
		return fmt.Errorf("%s: %w", f.name, err)
	}
	return nil
}

// diagnose finds the line of a file's first fault.
func (f *csvFile) diagnose() error {
	if err := f.checkText(utf8.Valid, "UTF-8"); err != nil {
		return err
	}
	return f.eachRecord(false, func(r sniff.Record, size int64, err error) error {
		switch {
		case size > maxRowBytes:
			return f.tooLong(r.Line)
		case errors.Is(err, csv.ErrQuote):
			return fmt.Errorf("%s line %d: a quoted value is not closed, or text follows it: "+
				`write a quote inside a value twice, or set read: {quote: ""} if the file has no quoting`,
				f.name, r.Line)
		case err == nil && len(r.Cells) > f.width() && r.Line <= maxPreamble && !r.Empty():
			return fmt.Errorf("%s line %d has %d cells, but line %d has %d: "+
				"if line %[2]d is the header, set read: {skip: %[6]d}; "+
				"if not, mend the row, or set delimiter under read if it is not %q",
				f.name, r.Line, len(r.Cells), f.First.Line, f.width(), r.Line-1, string(f.Delimiter))
		case err == nil && len(r.Cells) != f.width() && !r.Empty():
			return fmt.Errorf("%s line %d has %d cells, but line %d has %d: mend the row, "+
				"or set delimiter or skip under read if %q is not the delimiter or line %[4]d not the header",
				f.name, r.Line, len(r.Cells), f.First.Line, f.width(), string(f.Delimiter))
		}
		return nil
	})
}

// eachRecord reads the file with encoding/csv, which knows each record's line.
func (f *csvFile) eachRecord(lazy bool, use func(r sniff.Record, size int64, err error) error) error {
	file, err := f.open()
	if err != nil {
		return err
	}
	defer file.Close()
	bounded := &io.LimitedReader{R: file, N: 2 * maxRowBytes}
	records := sniff.NewRecords(bounded, f.Dialect)
	records.LazyQuotes, records.ReuseRecord = lazy, true
	for {
		bounded.N = 2 * maxRowBytes
		start := records.InputOffset()
		record, err := records.Next()
		if record.Line == 0 {
			return ignoreEOF(err)
		}
		if err := use(record, records.InputOffset()-start, err); err != nil {
			return ignoreEOF(err)
		}
	}
}

func (f *csvFile) locate(row int64) string {
	place := fmt.Sprintf("%s row %d", f.name, row+1)
	if f.HasHeader {
		row++
	}
	_ = f.eachRecord(true, func(r sniff.Record, size int64, _ error) error { // the row's number serves if this fails
		if hasQuotes := size > int64(len(r.Cells))+2; r.Empty() && !hasQuotes && !f.options.KeepEmptyRows {
			return nil
		}
		row--
		if row >= 0 {
			return nil
		}
		place = fmt.Sprintf("%s line %d", f.name, r.Line)
		return io.EOF
	})
	return place
}
