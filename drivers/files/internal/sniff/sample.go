// Package sniff finds the delimiter of a CSV file, and the header of a CSV file or a sheet, from their first rows.
// A ragged row never makes it choose a single column, and it skips no row that may be data without saying so.
package sniff

import (
	"strings"

	"github.com/typejig/typejig/drivers/internal/grid"
)

// SampleRecords is how many records are looked at.
const SampleRecords = 200

// Record is a row of a file that is not empty.
type Record struct {
	Cells []string
	// Line is the first of its lines, from 1.
	Line int64
	// Fault is set for a row that could not be split. Its one cell is all of its text.
	Fault grid.Fault
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

func (r Record) filled() (count int) {
	for _, cell := range r.Cells {
		if !isBlank(cell) {
			count++
		}
	}
	return count
}

// Sample returns the first records after some lines, and any error that has cut them short, such as io.EOF.
func Sample(reader grid.Reader, skip int64) (records []Record, err error) {
	const mostBytes = 4 << 20
	var block grid.Block
	for size := 0; size < mostBytes || len(records) < 2; {
		if err := reader.Read(&block); err != nil {
			return records, err
		}
		for i := range block.Rows {
			record := recordOf(&block, &block.Rows[i])
			if record.Line <= skip || record.filled() == 0 {
				continue
			}
			if records = append(records, record); len(records) == SampleRecords {
				return records, nil
			}
		}
		if len(records) > 0 {
			size += len(block.Text)
		}
	}
	return records, nil
}

func recordOf(block *grid.Block, row *grid.Row) Record {
	record := Record{Line: row.Line, Fault: row.Fault}
	if row.Fault != grid.Sound {
		record.Cells = []string{string(block.Bytes(row.Raw))}
		return record
	}
	record.Cells = make([]string, len(block.Cells(row)))
	for i, cell := range block.Cells(row) {
		if cell.Kind != grid.Empty {
			record.Cells[i] = string(block.Bytes(cell.Span))
		}
	}
	return record
}

// commonestWidth returns the commonest count of cells above one, or else 1, and how many records have it.
func commonestWidth(records []Record) (width, agreeing int) {
	counts := map[int]int{}
	for _, record := range records {
		counts[len(record.Cells)]++
	}
	width = 1
	for _, record := range records {
		if own := len(record.Cells); own > 1 && counts[own] > agreeing {
			width, agreeing = own, counts[own]
		}
	}
	return width, agreeing
}
