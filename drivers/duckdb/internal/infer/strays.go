package infer

import (
	"bytes"
	"fmt"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/ascii"
)

const maxStrayBytes = 40

// strays finds the few values, such as n/a or a total's label, that keep a column of numbers as text.
type strays struct {
	numbers, others int64
	// example is the least of the others, so that the rows' order does not matter.
	example []byte
	// codes is set by a leading zero or plus, for which text is right.
	codes bool
}

func (s *strays) observe(text []byte) {
	switch {
	case len(text) == 0 || s.codes:
	case len(text) > 1 && (text[0] == '0' || text[0] == '+') && ascii.LeadingDigits(text[1:2]) == 1:
		s.codes = true
	case looksLikeNumber(text):
		s.numbers++
	default:
		text = text[:min(len(text), maxStrayBytes)]
		if s.others == 0 || bytes.Compare(text, s.example) < 0 {
			s.example = append(s.example[:0], text...)
		}
		s.others++
	}
}

func looksLikeNumber(text []byte) bool {
	if text[0] == '-' {
		text = text[1:]
	}
	for {
		digits := ascii.LeadingDigits(text)
		if digits == 0 || digits == len(text) || (text[digits] != '.' && text[digits] != ',') {
			return digits > 0 && digits == len(text)
		}
		text = text[digits+1:]
	}
}

func (s *strays) column() schema.Column {
	if s.codes || s.others == 0 || s.others >= s.numbers {
		return typed(schema.String)
	}
	message := fmt.Sprintf("most values are numbers, but %q is not, so they stay text", s.example)
	return advised("mostly_numbers", message,
		"set read.null_values if it means NULL, or give the column a type, with a mask or locale that reads it")
}
