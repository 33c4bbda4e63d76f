package sniff

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/typejig/typejig/drivers/internal/csvtext"
	"github.com/typejig/typejig/drivers/internal/grid"
	"github.com/typejig/typejig/drivers/internal/window"
)

// delimiters are in the order that settles a tie.
var delimiters = []string{"\t", ";", "|", ","}

var (
	// excelHint is the line by which a file tells Excel its delimiter.
	excelHint = regexp.MustCompile(`^(?i)"?sep=([^"\r\n])"?\r*\n`)
	// rareDelimiter is one such as :: or ~|~, or a control character that is meant for the purpose.
	rareDelimiter = regexp.MustCompile(`[~|^:!*@]{2,5}|[\x01\x1f]`)
	// decimalComma is a number such as 12,50, and tightComma one that is not a comma of prose.
	decimalComma = regexp.MustCompile(`^\s*[-+]?[\d.]+,\d+\s*$`)
	tightComma   = regexp.MustCompile(`,($|[^ ])`)
)

// Written is what the user has said of how a CSV file is written. Zero and nil mean nothing.
type Written struct {
	Delimiter, Comment string
	Quote              *byte
	Escape             byte
	Skip               *int
	HasNoHeader        bool
}

// dialect returns the one that a delimiter gives.
func (w Written) dialect(delimiter string, start []byte) csvtext.Dialect {
	d := csvtext.Dialect{Delimiter: delimiter, Quote: '"', Escape: w.Escape, Comment: w.Comment}
	if isDump := w.Escape != 0 && delimiter == "\t"; isDump {
		d.Quote = 0
	}
	if w.Quote != nil {
		d.Quote = *w.Quote
	}
	if w.Skip != nil {
		d.Skip = *w.Skip
	}
	d.ReturnEndsLine = csvtext.EndsInReturn(start, d.Quote)
	return d
}

// Dialect returns how a file is written, and its first records. It peeks at multiples of step, and discards nothing.
func Dialect(text *window.Window, step int, written Written) (csvtext.Dialect, []Record, error) {
	const ampleBytes = 1 << 20
	for size := step; ; size *= 4 {
		start, err := text.Peek(min(size, grid.MaxRowBytes+step))
		if err != nil && !errors.Is(err, io.EOF) {
			return csvtext.Dialect{}, nil, err
		}
		head := head{text: start, isWhole: err != nil, Written: written}
		best := head.withHint().bestSplit()
		count := len(best.records)
		hasEnough := count >= SampleRecords-1 || (size >= ampleBytes && count > 2)
		if _, isTooLong := errors.AsType[grid.TooLongError](best.err); isTooLong && count == 0 {
			return best.Dialect, nil, best.err
		}
		if head.isWhole || hasEnough || size > grid.MaxRowBytes {
			return best.Dialect, best.records, nil
		}
	}
}

// head is the start of a file.
type head struct {
	Written
	text    []byte
	isWhole bool
}

func (h head) withHint() head {
	hint := excelHint.FindSubmatch(h.text)
	if hint != nil && h.Skip == nil {
		h.Skip = new(1)
	}
	if hint != nil && h.Delimiter == "" {
		h.Delimiter = string(hint[1])
	}
	return h
}

// split is the first records under one delimiter.
type split struct {
	csvtext.Dialect
	records []Record
	err     error
	// width is the commonest count of cells above one, and agreeing how many records have it.
	width, agreeing int
}

func (h head) splitBy(delimiter string) split {
	s := split{Dialect: h.dialect(delimiter, h.text)}
	reader := csvtext.NewReader(bytes.NewReader(h.text), s.Dialect)
	reader.BlockBytes = 32 << 10
	s.records, s.err = Sample(reader, 0)
	if !h.isWhole { // the last record may be cut off, perhaps within a quoted value of many lines
		if cut := slices.IndexFunc(s.records, func(r Record) bool { return r.Fault == grid.EndlessQuote }); cut >= 0 {
			s.records = s.records[:cut]
		} else if errors.Is(s.err, io.EOF) && len(s.records) > 0 {
			s.records = s.records[:len(s.records)-1]
		}
	}
	s.width, s.agreeing = commonestWidth(s.records)
	return s
}

func (h head) bestSplit() split {
	if h.Delimiter != "" {
		return h.splitBy(h.Delimiter)
	}
	var best split
	for _, delimiter := range delimiters {
		isDefault := delimiter == "," && best.agreeing == 0
		if !isDefault && !bytes.Contains(h.text, []byte(delimiter)) {
			continue
		}
		s := h.splitBy(delimiter)
		isWider := s.width > best.width && (delimiter != "," || !best.explainsCommas())
		isBetter := s.agreeing > best.agreeing || (s.agreeing == best.agreeing && isWider)
		if isDefault || (isBetter && !s.isIncidental()) {
			best = s
		}
	}
	for _, delimiter := range h.rareDelimiters() {
		s := h.splitBy(delimiter)
		// Only a header shows that || does not stand around an empty cell.
		isDoubled := strings.Trim(delimiter, best.Delimiter) == ""
		mayHaveHeader := !h.HasNoHeader && len(s.records) > 0 && !slices.ContainsFunc(s.records[0].Cells, isData)
		isBetter := s.outranks(best) || h.refinesButForQuotes(delimiter, best)
		if isBetter && (!isDoubled || mayHaveHeader) {
			best = s
		}
	}
	return best
}

// refinesButForQuotes reports whether a delimiter such as ~|~ would outrank |, were it not for stray quotes.
// Those break rows only under the whole delimiter, since under its part they do not start a cell.
func (h head) refinesButForQuotes(delimiter string, best split) bool {
	h.Quote = new(byte(0))
	unquoted := h.splitBy(delimiter)
	return unquoted.refines(best) && unquoted.outranks(best)
}

// explainsCommas reports whether the cells have decimal commas, and no others but those of prose.
func (s split) explainsCommas() (hasDecimals bool) {
	for _, record := range s.records {
		for _, cell := range record.Cells {
			isDecimal := decimalComma.MatchString(cell)
			if !isDecimal && tightComma.MatchString(cell) {
				return false
			}
			hasDecimals = hasDecimals || isDecimal
		}
	}
	return hasDecimals
}

// rareDelimiters returns the first few that stand near the top.
func (h head) rareDelimiters() (found []string) {
	const topBytes, most = 1 << 10, 4
	top := h.text[:min(len(h.text), topBytes)]
	if !bytes.ContainsAny(top, "~|^:!*@\x01\x1f") {
		return nil
	}
	for _, match := range rareDelimiter.FindAll(top, -1) {
		if len(found) < most && !slices.Contains(found, string(match)) {
			found = append(found, string(match))
		}
	}
	return found
}

// outranks reports whether a rare delimiter is a better reading than the best so far.
func (s split) outranks(best split) bool {
	if s.agreeing < 2 || s.isIncidental() || !s.startsWithItsHeader() {
		return false
	}
	return s.refines(best) || best.isIncidental() || s.agreeing > 2*best.agreeing
}

// refines is true for ~|~ in a file that splits just as evenly at each |.
func (s split) refines(other split) bool {
	return strings.Contains(s.Delimiter, other.Delimiter) && s.accountsFor(other)
}

// startsWithItsHeader is false for values such as std::map under a header of one name.
func (s split) startsWithItsHeader() bool {
	first := slices.IndexFunc(s.records, func(r Record) bool { return len(r.Cells) > 1 })
	return first == 0 || namesAColumn(s.records[first], s.records[first+1:])
}

// accountsFor reports whether every delimiter of another split is part of one of this split's.
func (s split) accountsFor(other split) bool {
	within := strings.Count(s.Delimiter, other.Delimiter)
	return s.agreeing >= other.agreeing && (s.width-1)*within == other.width-1
}

// isIncidental reports whether the delimiter is just text in some values of a single column.
func (s split) isIncidental() bool {
	first := slices.IndexFunc(s.records, func(r Record) bool { return len(r.Cells) > 1 })
	isInFewRecords := 2*s.agreeing <= len(s.records)
	isInFewThatFollow := s.agreeing == 1 || 2*s.agreeing <= len(s.records)-first+1
	return first > 0 && isInFewRecords && isInFewThatFollow
}
