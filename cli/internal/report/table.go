package report

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"
)

const (
	// maxPadded keeps one huge cell, such as a deep struct, from stretching every row.
	maxPadded = 48
	minWidth  = 8
	gap       = "  "
)

// Buffer gathers text that is meant for a writer, so that it can be written at once.
type Buffer struct {
	strings.Builder
	For io.Writer
}

// terminalOf returns the descriptor of the terminal that w leads to.
func terminalOf(w io.Writer) (descriptor int, ok bool) {
	switch w := w.(type) {
	case *Buffer:
		return terminalOf(w.For)
	case aroundBar:
		return terminalOf(w.out)
	case interface{ Unwrap() io.Writer }:
		return terminalOf(w.Unwrap())
	case *os.File:
		return int(w.Fd()), term.IsTerminal(int(w.Fd()))
	}
	return 0, false
}

// IsTerminal reports whether a person is watching w.
func IsTerminal(w io.Writer) bool {
	_, ok := terminalOf(w)
	return ok
}

// colours has the ANSI code of each word that deserves one.
var colours = map[string]string{
	"error": "31", "fail": "31", "breaking": "31", "unsupported": "31",
	"warning": "33", "warn": "33", "narrowing": "33", "lossy": "33", "ok": "32", "safe": "32",
}

// paint colours a word within text, for a terminal that wants colour.
func paint(w io.Writer, text, word string) string {
	code, ok := colours[word]
	if !ok || !IsTerminal(w) || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return text
	}
	return strings.Replace(text, word, "\x1b["+code+"m"+word+"\x1b[0m", 1)
}

// Table prints rows in aligned columns. For a terminal, it wraps the widest to fit.
func Table(w io.Writer, indent string, rows [][]string) {
	room := 0
	if terminal, ok := terminalOf(w); ok {
		room, _, _ = term.GetSize(terminal)
	}
	widths := columnWidths(rows, room, len(indent))
	for _, row := range rows {
		cells, height := make([][]string, len(row)), 1
		for i, cell := range row {
			cells[i] = []string{Printable(cell)}
			if room > 0 {
				cells[i] = wrap(cells[i][0], widths[i])
			}
			height = max(height, len(cells[i]))
		}
		for n := range height {
			line := indent
			for i, parts := range cells {
				part := append(parts, make([]string, height)...)[n]
				line += paint(w, runewidth.FillRight(part, widths[i]), part) + gap
			}
			fmt.Fprintln(w, strings.TrimRight(line, " "))
		}
	}
}

// columnWidths takes a room of 0 for no limit.
func columnWidths(rows [][]string, room, indent int) (widths []int) {
	total := indent - len(gap)
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
				total += len(gap)
			}
			width := min(runewidth.StringWidth(Printable(cell)), max(room, maxPadded+1))
			if mayStretch := width <= maxPadded || room > 0; mayStretch && width > widths[i] {
				total += width - widths[i]
				widths[i] = width
			}
		}
	}
	for ; room > 0 && total > room && slices.Max(widths) > minWidth; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}

// wrap breaks at a space where there is one.
func wrap(text string, width int) (lines []string) {
	for runewidth.StringWidth(text) > width {
		line := runewidth.Truncate(text, width, "")
		if space := strings.LastIndex(line, " "); space > 0 && text[len(line)] != ' ' {
			line = line[:space]
		}
		lines = append(lines, line)
		text = strings.TrimLeft(text[len(line):], " ")
	}
	return append(lines, text)
}
