package sniff

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// dataCell is a number, a date, a time or a boolean.
	dataCell = regexp.MustCompile(`^\s*(?i:[-+]?[.,]?\d[\d .,:/+TZ-]*|true|false)\s*$`)
	yearCell = regexp.MustCompile(`^\s*(19|20)\d\d\s*$`)
)

// titles counts the records above the header. It finds none unless what
// follows them looks like a header, so that a ragged row is never skipped.
func (s sample) titles() int {
	at := slices.IndexFunc(s.records, s.fillsWidth)
	if s.width == 1 {
		at = slices.IndexFunc(s.records, func(r Record) bool { return dataCell.MatchString(r.Cells[0]) }) - 1
	}
	if at <= 0 {
		return 0
	}
	header, rows := s.records[at], s.records[at+1:]
	setApart, evident := header.Line > s.records[at-1].Line+1, namesAColumn(header, rows)
	sparse := !slices.ContainsFunc(s.records[:at], func(r Record) bool { return r.filled() > max(1, s.width/2) })
	switch {
	case s.width == 1 && setApart && evident:
	case s.width == 1 || slices.ContainsFunc(header.Cells, isData):
		return 0
	case !setApart && !evident && (!sparse || len(rows) == 0):
		return 0
	}
	return at
}

// fillsWidth is false for a title too, which a spreadsheet pads with delimiters.
func (s sample) fillsWidth(r Record) bool {
	return len(r.Cells) == s.width && (2*r.filled() > s.width || strings.TrimSpace(r.Cells[s.width-1]) != "")
}

// isData leaves out years, which name columns as well.
func isData(cell string) bool { return dataCell.MatchString(cell) && !yearCell.MatchString(cell) }

func startsWithHeader(table []Record) bool {
	first := table[0]
	return namesAColumn(first, table[1:]) || !slices.ContainsFunc(first.Cells, dataCell.MatchString)
}

// namesAColumn reports whether some cell of a record is of another sort than those below it.
func namesAColumn(header Record, rows []Record) bool {
	for i, name := range header.Cells {
		if isData(name) || strings.TrimSpace(name) == "" {
			continue
		}
		below, data, years := 0, 0, 0
		for _, row := range rows {
			if i >= len(row.Cells) || strings.TrimSpace(row.Cells[i]) == "" {
				continue
			}
			below++
			if dataCell.MatchString(row.Cells[i]) {
				data++
			}
			if yearCell.MatchString(row.Cells[i]) {
				years++
			}
		}
		if 2*data > below && (years == 0 || !yearCell.MatchString(name)) {
			return true
		}
	}
	return false
}
