package csvtext

import (
	"bytes"

	"github.com/typejig/typejig/drivers/internal/grid"
)

const (
	// maxCells is well past the limit on columns, and keeps a row of nothing but delimiters from filling memory.
	maxCells = 1 << 16
	// lookAhead is room for the line ending of a row that is as long as it may be.
	lookAhead = 8
	// endOfFile is the Ctrl-Z with which DOS programs end a file.
	endOfFile = 0x1a
)

// ending is what follows a cell.
type ending uint8

const (
	// moreText means that the cell goes on, and unknown that the text ends before that can be told.
	moreText ending = iota
	unknown
	// unclosed is unknown within quotes.
	unclosed
	delimiter
	lineEnd
)

// scanner splits one stretch of a file after another.
type scanner struct {
	Dialect
	maxRowBytes int
	// stops has the bytes that may end a cell without quotes, or that it must look at.
	stops [256]bool
	// line is the one at which the next stretch starts.
	line      int64
	isTooLong bool
	// lastLeftOut is the latest line that was a comment, or skipped.
	lastLeftOut int64

	// These are of the stretch. isLast is set if the file ends with it.
	text   []byte
	isLast bool
	block  *grid.Block
	// These are of the row. innerLines counts the line endings within its cells.
	row        grid.Row
	innerLines int
}

func newScanner(d Dialect) scanner {
	s := scanner{Dialect: d, line: 1}
	s.stops[d.Delimiter[0]], s.stops['\n'], s.stops['\r'] = true, true, true
	if d.Escape != 0 {
		s.stops[d.Escape] = true
	}
	return s
}

// scan adds the whole rows of a stretch to a block whose text starts with it, and returns how much they take.
func (s *scanner) scan(text []byte, isLast bool, block *grid.Block) (used int) {
	s.text, s.isLast, s.block = text, isLast, block
	// It may be the file's last byte, so it is left for a later stretch.
	if s.text = bytes.TrimSuffix(text, []byte{endOfFile}); isLast && len(s.text) == 0 {
		return len(text)
	}
	for used < len(s.text) && block.CellCount() < grid.BlockCells {
		next, isWhole := s.scanLine(used)
		if !isWhole {
			block.DiscardUnfinished()
			s.isTooLong = s.isTooLong || len(text)-used >= s.maxRowBytes+lookAhead
			break
		}
		used = next
	}
	return used
}

// scanLine takes a line that is left out, or else a row.
func (s *scanner) scanLine(start int) (next int, isWhole bool) {
	for !s.ReturnEndsLine && start < len(s.text) && s.text[start] == '\r' { // as after LF CR
		start++
	}
	isComment := s.Comment != "" && hasPrefix(s.text[start:], s.Comment)
	if isComment || s.line <= int64(s.Skip) {
		if _, next, isWhole = s.findLineEnd(start); isWhole {
			s.lastLeftOut = s.line
			s.line++
		}
		return next, isWhole
	}
	s.row, s.innerLines = grid.Row{Line: s.line}, 0
	end, next, isWhole := s.scanCells(start)
	if s.isTooLong = isWhole && end-start > s.maxRowBytes; s.isTooLong || !isWhole {
		return 0, false
	}
	s.row.Raw = grid.Span{Start: int32(start), End: int32(end)}
	s.block.EndRow(s.row)
	s.line += int64(s.innerLines) + 1
	return next, true
}

// scanCells returns where a row's text ends, and where the next one starts.
func (s *scanner) scanCells(start int) (end, next int, isWhole bool) {
	for at := start; ; at = next {
		at = s.scanCommonCells(at)
		var after ending
		opening, isQuoted := s.findOpening(at)
		if !isQuoted {
			end, next, after = s.scanPlain(at)
		} else {
			end, next, after = s.scanQuoted(opening)
		}
		switch {
		case after == moreText:
			return s.breakOff(opening, grid.StrayQuote)
		case after == unclosed && (s.isLast || len(s.text)-start > s.maxRowBytes):
			return s.breakOff(opening, grid.EndlessQuote)
		}
		if after != delimiter {
			return end, next, after == lineEnd
		}
		if s.block.Unfinished() >= maxCells {
			s.row.Fault = grid.TooWide
			s.block.DiscardUnfinished()
		}
	}
}

// breakOff ends a broken row with the line on which its faulty quote opens, so that it takes no sound row with it.
func (s *scanner) breakOff(opening int, fault grid.Fault) (end, next int, isWhole bool) {
	s.row.Fault = fault
	s.block.DiscardUnfinished()
	return s.findLineEnd(opening)
}

// findOpening allows one space before the quote, as in `"a", "b"`.
func (s *scanner) findOpening(at int) (opening int, isQuoted bool) {
	if at < len(s.text) && s.text[at] == ' ' && s.Delimiter[0] != ' ' {
		at++
	}
	return at, at < len(s.text) && s.text[at] == s.Quote && s.Quote != 0
}

func (s *scanner) scanPlain(start int) (end, next int, after ending) {
	text, stops := s.text, &s.stops
	hasEscapes := false
	for end = start; ; end++ {
		for end < len(text) && !stops[text[end]] {
			end++
		}
		if next, after = s.endingAt(end); after != moreText {
			break
		}
		switch {
		case text[end] == '\r':
			s.row.HasReturn = true
			end = next - 1
		case text[end] == s.Escape && s.Escape != 0 && end+1 < len(text):
			hasEscapes = true
			end++
			s.innerLines += s.countLines(text[end : end+1])
		}
	}
	switch {
	case hasEscapes:
		s.addEscaped(text[start:end], false)
	case end > start || s.writesEmptyText():
		s.block.AddCell(grid.Written, start, end)
	default:
		s.block.AddCell(grid.Empty, start, end)
	}
	return end, next, after
}

// writesEmptyText reports whether an empty cell is the empty string, as in a dump, which has \N for NULL.
func (d *Dialect) writesEmptyText() bool { return d.Escape != 0 && d.Quote == 0 }

// scanQuoted gives moreText if anything but spaces follows the closing quote.
func (s *scanner) scanQuoted(opening int) (end, next int, after ending) {
	closing, hasEscapes := s.findClosing(opening + 1)
	if closing < 0 {
		return 0, 0, unclosed
	}
	for end = closing + 1; ; end++ {
		if next, after = s.endingAt(end); after != moreText || s.text[end] != ' ' {
			break
		}
	}
	if after == moreText || after == unknown {
		return end, next, after
	}
	value := s.text[opening+1 : closing]
	if lines := s.countLines(value); lines > 0 {
		s.innerLines += lines
		s.row.SpansLines = true
	}
	if hasEscapes {
		s.addEscaped(value, true)
	} else {
		s.block.AddCell(grid.Written, opening+1, closing)
	}
	return end, next, after
}

// findClosing returns -1 if the text has no closing quote.
func (s *scanner) findClosing(start int) (closing int, hasEscapes bool) {
	text, quote, escape := s.text, s.Quote, s.Escape
	if escape == 0 {
		escape = quote
	}
	for at := start; at < len(text); at++ {
		if text[at] != quote && text[at] != escape {
			continue
		}
		if isDoubled := at+1 < len(text) && text[at+1] == quote; text[at] == quote && !isDoubled {
			return at, hasEscapes
		}
		hasEscapes = true
		at++
	}
	return -1, hasEscapes
}

// endingAt says what stands at a place, and where that ends.
func (s *scanner) endingAt(at int) (next int, after ending) {
	rest := s.text[at:]
	switch {
	case len(rest) == 0:
		return at, s.atEnd()
	case rest[0] == s.Delimiter[0] && (len(s.Delimiter) == 1 || hasPrefix(rest, s.Delimiter)):
		return at + len(s.Delimiter), delimiter
	case rest[0] == '\n':
		return at + 1, lineEnd
	case rest[0] == '\r':
		return s.endingAtReturn(at)
	case len(rest) < len(s.Delimiter) && !s.isLast:
		return at, unknown
	}
	return at + 1, moreText
}

// endingAtReturn takes any number of them before a line feed: Python on Windows often writes two.
func (s *scanner) endingAtReturn(at int) (next int, after ending) {
	next = at + 1
	for !s.ReturnEndsLine && next < len(s.text) && s.text[next] == '\r' {
		next++
	}
	switch {
	case next == len(s.text):
		return next, s.atEnd()
	case s.text[next] == '\n':
		return next + 1, lineEnd
	case s.ReturnEndsLine:
		return next, lineEnd
	}
	return next, moreText
}

func (s *scanner) atEnd() ending {
	if s.isLast {
		return lineEnd
	}
	return unknown
}

// findLineEnd heeds no quote.
func (s *scanner) findLineEnd(start int) (end, next int, isWhole bool) {
	for end = start; ; end = next {
		for end < len(s.text) && s.text[end] != '\n' && s.text[end] != '\r' {
			end++
		}
		var after ending
		if next, after = s.endingAt(end); after != moreText {
			return end, next, after == lineEnd
		}
	}
}

func (s *scanner) countLines(value []byte) int {
	lines := bytes.Count(value, []byte("\n"))
	if s.ReturnEndsLine {
		lines += bytes.Count(value, []byte("\r")) - bytes.Count(value, []byte("\r\n"))
	}
	return lines
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}
