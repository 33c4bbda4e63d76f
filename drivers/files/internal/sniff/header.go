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

// Known is what the user has said of where a table starts.
type Known struct {
	// Skips is set if the lines above the table have been counted, so that no title is left.
	Skips  bool
	Header *bool
}

// Head is the start of a file's table.
type Head struct {
	// First is the header, or the first row. It has no cells if the file has no table.
	First     Record
	HasHeader bool
	// Titles counts the records above the header that were judged to be no data.
	Titles int
	// IsDoubtful is set if the first record could as well be data as a title or a header, and nobody has said which.
	IsDoubtful bool
	// OtherHeader is the line of a wider record that may be the header, if First is not.
	OtherHeader int64
	// RowsAreWider is set if most rows have more cells than First, as when a delimiter ends each of them.
	RowsAreWider bool
}

// table is a file's first records, and the count of cells that its rows seem to have.
type table struct {
	records []Record
	width   int
}

// FindHead finds where the table starts among a CSV file's first records.
func FindHead(records []Record, known Known) Head {
	return table{records: records, width: widthOf(records)}.findHead(known)
}

// FindSheetHead is FindHead for a sheet, whose records end at their last value.
// It widens First to the widest record of the table.
func FindSheetHead(records []Record, known Known) Head {
	// One note beside the table does not make it wider than its header.
	widths := []int{1}
	for _, r := range records {
		widths = append(widths, len(r.Cells))
	}
	slices.Sort(widths)
	t := table{width: widths[max(len(widths)-2, min(len(records), 2))]}
	for _, r := range records {
		t.records = append(t.records, r.resized(t.width))
	}
	head := t.findHead(known)
	if len(records) > 0 {
		widest := slices.MaxFunc(records[head.Titles:], func(a, b Record) int { return len(a.Cells) - len(b.Cells) })
		head.First = records[head.Titles].resized(len(widest.Cells))
	}
	return head
}

func (r Record) resized(width int) Record {
	cells := make([]string, width)
	copy(cells, r.Cells)
	r.Cells = cells
	return r
}

// widthOf prefers to the commonest width that of a record which is wider than all before, and as wide as most after.
// So a bank statement's summary may have more lines than its table.
func widthOf(records []Record) int {
	width, _ := commonestWidth(records)
	widest := 0
	for i, r := range records {
		if len(r.Cells) <= widest {
			continue
		}
		widest = len(r.Cells)
		following, agreeing := commonestWidth(records[i+1:])
		if widest > width && following == widest && 2*agreeing > len(records[i+1:]) {
			width = widest
		}
	}
	return width
}

func (t table) findHead(known Known) (head Head) {
	if len(t.records) == 0 {
		return head
	}
	if mayHaveTitles := !known.Skips && (known.Header == nil || *known.Header); mayHaveTitles {
		head.Titles, head.IsDoubtful = t.titles()
	}
	first, rows := t.records[head.Titles], t.records[head.Titles+1:]
	head.First, head.RowsAreWider = first, areWider(rows, first)
	isEvident := namesAColumn(first, rows)
	head.HasHeader = head.Titles > 0 || isEvident || !slices.ContainsFunc(first.Cells, dataCell.MatchString)
	head.IsDoubtful = head.IsDoubtful || (head.HasHeader && !isEvident && namesOnlyTheFirst(first, rows))
	if known.Header != nil {
		head.HasHeader, head.IsDoubtful = *known.Header, false
	}
	if at := slices.IndexFunc(rows, t.fillsWidth); at >= 0 && len(first.Cells) < t.width {
		if !slices.ContainsFunc(rows[at].Cells, isData) {
			head.OtherHeader = rows[at].Line
		}
	}
	return head
}

func areWider(rows []Record, first Record) bool {
	wider := 0
	for _, row := range rows {
		if len(row.Cells) > len(first.Cells) {
			wider++
		}
	}
	return 2*wider > len(rows)
}

// titles counts the records above the header. It finds none unless what
// follows them looks like a header, so that a ragged row is never skipped.
func (t table) titles() (count int, isDoubtful bool) {
	if comments := t.comments(); comments > 0 {
		return comments, false
	}
	at := slices.IndexFunc(t.records, t.fillsWidth)
	if t.width == 1 {
		at = slices.IndexFunc(t.records, func(r Record) bool { return dataCell.MatchString(r.Cells[0]) }) - 1
	}
	if at <= 0 {
		return 0, false
	}
	above, header, rows := t.records[:at], t.records[at], t.records[at+1:]
	isSetApart, isEvident := header.Line > above[at-1].Line+1, namesAColumn(header, rows)
	areSparse := !slices.ContainsFunc(above, func(r Record) bool { return r.filled() > max(1, t.width/2) })
	switch {
	case t.width == 1 && isSetApart && isEvident:
		return at, false
	case t.width == 1:
		return 0, false
	case slices.ContainsFunc(header.Cells, isData):
		return t.titlesWithData(), false
	case isSetApart || isEvident:
		return at, false
	case !areSparse || len(rows) == 0:
		return 0, false
	}
	return at, len(above[0].Cells) == t.width && !readsAsTitle(above[0], header)
}

// titlesWithData counts titles such as "Date:,2024-01-01," if an empty line and an evident header follow them.
func (t table) titlesWithData() int {
	at := slices.IndexFunc(t.records, func(r Record) bool { return r.filled() >= t.width })
	if at <= 0 {
		return 0
	}
	header := t.records[at]
	isSetApart := header.Line > t.records[at-1].Line+1
	if !isSetApart || slices.ContainsFunc(header.Cells, isData) || !namesAColumn(header, t.records[at+1:]) {
		return 0
	}
	return at
}

// comments counts the first records if they start with #, and a header evidently follows them.
func (t table) comments() int {
	at := slices.IndexFunc(t.records, func(r Record) bool { return !strings.HasPrefix(r.Cells[0], "#") })
	if at <= 0 {
		return 0
	}
	header, rows := t.records[at], t.records[at+1:]
	if slices.ContainsFunc(header.Cells, isData) || !namesAColumn(header, rows) {
		return 0
	}
	if width, _ := commonestWidth(t.records[at:]); len(header.Cells) < width {
		return 0
	}
	return at
}

// readsAsTitle tells "Sales in March,," from a row "alice,," by the cell below it.
func readsAsTitle(title, header Record) bool {
	text := strings.Join(title.Cells, " ")
	return strings.Contains(text, ":") || len(strings.Fields(text)) > len(strings.Fields(header.Cells[0]))
}

// fillsWidth is false for a title too, which a spreadsheet pads with delimiters.
func (t table) fillsWidth(r Record) bool {
	endsInDelimiter := len(r.Cells) == t.width+1 && r.Cells[t.width] == ""
	isAsWide := len(r.Cells) == t.width || endsInDelimiter
	return isAsWide && (2*r.filled() > t.width || !isBlank(r.Cells[t.width-1]))
}

// namesOnlyTheFirst reports whether a record, as a header, would leave all but the first of several columns unnamed.
func namesOnlyTheFirst(header Record, rows []Record) bool {
	hasSeveral := func(r Record) bool { return r.filled() > 2 }
	return len(header.Cells) > 2 && header.filled() == 1 && !isBlank(header.Cells[0]) &&
		slices.ContainsFunc(rows, hasSeveral)
}

// isData leaves out years, which name columns as well.
func isData(cell string) bool { return dataCell.MatchString(cell) && !yearCell.MatchString(cell) }

// namesAColumn reports whether some cell of a record is of another sort than those below it.
func namesAColumn(header Record, rows []Record) bool {
	for i, name := range header.Cells {
		if isData(name) || isBlank(name) {
			continue
		}
		isYear := yearCell.MatchString(name)
		below, data, isAmongYears := 0, 0, false
		for _, row := range rows {
			if i >= len(row.Cells) || isBlank(row.Cells[i]) {
				continue
			}
			below++
			if dataCell.MatchString(row.Cells[i]) {
				data++
			}
			isAmongYears = isAmongYears || (isYear && yearCell.MatchString(row.Cells[i]))
		}
		if 2*data > below && !isAmongYears {
			return true
		}
	}
	return false
}
