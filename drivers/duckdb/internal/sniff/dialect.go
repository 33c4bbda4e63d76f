package sniff

import (
	"bytes"
	"regexp"
	"slices"
)

const sampleRecords = 200

// delimiters are in the order that settles a tie.
var delimiters = []rune{'\t', ';', '|', ','}

// excelHint is the line by which a file tells Excel its delimiter.
var excelHint = regexp.MustCompile(`^(?i)"?sep=([^"\r\n])"?\r?\n`)

// Dialect says how a file is written.
type Dialect struct {
	Delimiter rune
	// Quote is 0 for a file without quoting.
	Quote byte
	// Skip counts the lines above the table.
	Skip int

	bareCR bool
}

// Known is what the user has said of a file. Zero and nil mean nothing.
type Known struct {
	Delimiter rune
	Quote     byte
	Skip      *int
	Header    *bool
}

// Head is the start of a file's table.
type Head struct {
	Dialect
	// First is the header, or the first row. It has no cells if the file has no table.
	First     Record
	HasHeader bool
	// Titles counts the records above the header that were judged to be no data.
	Titles int
}

// Detect reads the start of a file.
func Detect(start []byte, known Known) Head {
	d := Dialect{Delimiter: known.Delimiter, Quote: known.Quote}
	end := bytes.IndexAny(start, "\r\n")
	d.bareCR = end >= 0 && start[end] == '\r' && !bytes.HasPrefix(start[end:], []byte("\r\n"))
	if hint := excelHint.FindSubmatch(start); hint != nil {
		d.Skip = 1
		if d.Delimiter == 0 {
			d.Delimiter = bytes.Runes(hint[1])[0]
		}
	}
	if known.Skip != nil {
		d.Skip = *known.Skip
	}
	best := bestSample(start, d)
	head := Head{Dialect: best.Dialect}
	if len(best.records) == 0 {
		return head
	}
	if known.Skip == nil && (known.Header == nil || *known.Header) {
		head.Titles = best.titles()
	}
	table := best.records[head.Titles:]
	head.First, head.Skip = table[0], table[0].Line-1
	head.HasHeader = head.Titles > 0 || startsWithHeader(table)
	if known.Header != nil {
		head.HasHeader = *known.Header
	}
	return head
}

// sample is the first records under one delimiter.
type sample struct {
	Dialect
	records []Record
	// width is the commonest count of cells above one, and agreeing how many records have it.
	width, agreeing int
}

func bestSample(start []byte, d Dialect) sample {
	if d.Delimiter != 0 {
		return newSample(start, d)
	}
	var best sample
	for _, d.Delimiter = range delimiters {
		s := newSample(start, d)
		better := s.agreeing > best.agreeing || (s.agreeing == best.agreeing && s.width > best.width)
		if (better && !s.incidental()) || (d.Delimiter == ',' && best.agreeing == 0) {
			best = s
		}
	}
	return best
}

func newSample(start []byte, d Dialect) sample {
	s := sample{Dialect: d, width: 1}
	records := NewRecords(bytes.NewReader(start), d)
	records.LazyQuotes = true
	counts := map[int]int{}
	for len(s.records) < sampleRecords {
		record, err := records.Next()
		if err != nil {
			break
		}
		if !record.Empty() {
			s.records = append(s.records, record)
			counts[len(record.Cells)]++
		}
	}
	for _, record := range s.records {
		if width := len(record.Cells); width > 1 && counts[width] > s.agreeing {
			s.width, s.agreeing = width, counts[width]
		}
	}
	return s
}

// incidental reports whether the delimiter is just text in some values of a single column.
func (s sample) incidental() bool {
	first := slices.IndexFunc(s.records, func(r Record) bool { return len(r.Cells) > 1 })
	return first > 0 && 2*s.agreeing <= len(s.records) && (s.agreeing == 1 || 2*s.agreeing <= len(s.records)-first+1)
}
