package xlsx

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Range is a rectangle of cells. The zero value is the whole sheet.
type Range struct{ first, last corner }

// corner counts from 1. A zero leaves that side open.
type corner struct{ column, row int }

const rangeExamples = "B2:F100, B2 (from there on), B2:F, B:F or 3:100"

var cornerSyntax = regexp.MustCompile(`^(?:\$?([A-Za-z]{1,3}))?(?:\$?([0-9]+))?$`)

// ParseRange reads a range such as B2:F100, B2 (from there on), B2:F, B:F or 3:100. An empty text is the whole sheet.
func ParseRange(text string) (Range, error) {
	if text == "" {
		return Range{}, nil
	}
	from, to, hasEnd := strings.Cut(text, ":")
	first, hasFirst := parseCorner(from)
	last, hasLast := parseCorner(to)
	isCell := first.column > 0 && first.row > 0
	sharesAxis := (first.column > 0 && last.column > 0) || (first.row > 0 && last.row > 0)
	isOpenEnded := isCell && !hasEnd
	isBounded := hasFirst && hasLast && sharesAxis
	if !isOpenEnded && !isBounded {
		return Range{}, fmt.Errorf("%q is not a range; write one as %s", text, rangeExamples)
	}
	if isPast(first.column, last.column) || isPast(first.row, last.row) {
		return Range{}, fmt.Errorf("the range %q ends before it starts; write its top left first, as in B2:F100", text)
	}
	return Range{first: first, last: last}, nil
}

func parseCorner(text string) (corner, bool) {
	match := cornerSyntax.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return corner{}, false
	}
	var parsed corner
	var err error
	if letters := match[1]; letters != "" {
		if parsed.column, err = excelize.ColumnNameToNumber(letters); err != nil {
			return corner{}, false
		}
	}
	if digits := match[2]; digits != "" {
		if parsed.row, err = strconv.Atoi(digits); err != nil || parsed.row == 0 {
			return corner{}, false
		}
	}
	return parsed, parsed != corner{}
}

func isPast(position, last int) bool { return last > 0 && position > last }

func (r Range) holds(column, row int) bool {
	holdsColumn := column >= r.first.column && !isPast(column, r.last.column)
	holdsRow := row >= r.first.row && !isPast(row, r.last.row)
	return holdsColumn && holdsRow
}

// index gives a column's place in the range, from 0.
func (r Range) index(column int) int { return column - max(r.first.column, 1) }
