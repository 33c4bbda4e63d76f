// Package sniff finds the delimiter and the header of a CSV file, and the
// lines of its records. DuckDB's own sniffer reads a file with one ragged row
// as a single column, and does not say on which line a row lies.
package sniff

import (
	"bufio"
	"encoding/csv"
	"io"
	"strings"
)

// Record is a row of a file.
type Record struct {
	Cells []string
	// Line is the first of its lines, from 1.
	Line int
}

// Empty reports whether the record holds nothing but delimiters and spaces.
func (r Record) Empty() bool { return r.filled() == 0 }

func (r Record) filled() (count int) {
	for _, cell := range r.Cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

// Records reads a file's records, leaving out blank lines.
type Records struct {
	*csv.Reader
	skipped int
	quote   byte
}

// NewRecords starts after the lines that the dialect skips.
func NewRecords(text io.Reader, d Dialect) *Records {
	reader := csv.NewReader(afterSkipped(&standardized{Reader: text, quote: d.Quote, bareCR: d.bareCR}, d))
	reader.Comma, reader.FieldsPerRecord = d.Delimiter, -1
	return &Records{Reader: reader, skipped: d.Skip, quote: d.Quote}
}

func afterSkipped(text io.Reader, d Dialect) io.Reader {
	lines := bufio.NewReaderSize(text, 64<<10)
	for range d.Skip {
		if _, err := lines.ReadString('\n'); err != nil {
			break
		}
	}
	return lines
}

// Next returns the next record. With a *csv.ParseError it has only its line.
func (r *Records) Next() (Record, error) {
	cells, err := r.Read()
	if fault, ok := err.(*csv.ParseError); ok { //nolint:errorlint // encoding/csv does not wrap it
		return Record{Line: r.skipped + fault.StartLine}, err
	}
	if err != nil {
		return Record{}, err
	}
	if r.quote != '"' {
		for i, cell := range cells {
			cells[i] = string(swapQuotes([]byte(cell), r.quote))
		}
	}
	line, _ := r.FieldPos(0)
	return Record{Cells: cells, Line: r.skipped + line}, nil
}

// standardized gives encoding/csv the only quote and line ending that it knows.
type standardized struct {
	io.Reader
	quote  byte
	bareCR bool
}

func (s *standardized) Read(buffer []byte) (int, error) {
	n, err := s.Reader.Read(buffer)
	if s.quote != '"' {
		swapQuotes(buffer[:n], s.quote)
	}
	for i := 0; s.bareCR && i < n; i++ {
		if buffer[i] == '\r' {
			buffer[i] = '\n'
		}
	}
	return n, err
}

func swapQuotes(text []byte, quote byte) []byte {
	for i, c := range text {
		switch c {
		case quote:
			text[i] = '"'
		case '"':
			text[i] = quote
		}
	}
	return text
}
