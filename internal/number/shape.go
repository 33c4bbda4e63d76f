package number

import (
	"bytes"

	"github.com/typejig/typejig/internal/ascii"
)

// Shape is how the digits of a number are written.
type Shape struct {
	// Whole counts the digits before the point, and Scale those after it, zeros included.
	Whole, Scale int
	// Grouped is set if the whole digits are in groups. Unusual is set for groups of two, or a point at the end.
	Grouped, Unusual bool
	HasExponent      bool

	exponent int
	// wholeBytes counts the grouping symbols too.
	wholeBytes int
}

// Measure reports whether text is a number with no sign or currency, and gives its shape.
func (s *Syntax) Measure(text []byte, shape *Shape) bool {
	*shape = Shape{Whole: ascii.LeadingDigits(text)}
	rest := text[shape.Whole:]
	if len(rest) > 0 && len(s.grouping) > 0 {
		var ok bool
		if rest, ok = s.cutGroups(text, shape); !ok {
			return false
		}
	}
	shape.wholeBytes = len(text) - len(rest)
	if fraction, found := cutPrefix(rest, s.decimal); found {
		shape.Scale = ascii.LeadingDigits(fraction)
		shape.Unusual = shape.Unusual || shape.Scale == 0
		rest = fraction[shape.Scale:]
	}
	if len(rest) > 0 {
		if shape.exponent, shape.HasExponent = parseExponent(rest); !shape.HasExponent {
			return false
		}
	}
	return shape.Whole+shape.Scale > 0
}

// cutGroups insists that groups look like groups, so that "1,5" is never 15.
// Groups of two are allowed before the last, as in India.
func (s *Syntax) cutGroups(text []byte, shape *Shape) (rest []byte, ok bool) {
	first := text[:shape.Whole]
	rest, shape.Grouped = s.cutGrouping(text[shape.Whole:])
	if !shape.Grouped {
		return rest, true
	}
	if len(first) > 3 || len(bytes.TrimLeft(first, "0")) == 0 {
		return nil, false
	}
	for {
		group := ascii.LeadingDigits(rest)
		shape.Whole += group
		var more bool
		if rest, more = s.cutGrouping(rest[group:]); !more {
			return rest, group == 3
		}
		if group != 2 && group != 3 {
			return nil, false
		}
		shape.Unusual = shape.Unusual || group == 2
	}
}

func (s *Syntax) cutGrouping(text []byte) ([]byte, bool) {
	for _, symbol := range s.grouping {
		if rest, found := cutPrefix(text, symbol); found {
			return rest, true
		}
	}
	return text, false
}

// IsCode reports whether the text after a sign is spelled like 00420 or 12E3, which no number would give back.
func IsCode(unsigned []byte) bool {
	digits := ascii.LeadingDigits(unsigned)
	hasLeadingZero := digits > 1 && unsigned[0] == '0'
	rest := unsigned[digits:]
	hasBareExponent := digits > 0 && len(rest) > 1 && rest[0]|0x20 == 'e' && ascii.IsDigit(rest[1])
	return hasLeadingZero || hasBareExponent
}

// phoneDigits is the fewest that a telephone number with its country code has.
const phoneDigits = 7

// IsPhone reports whether the text after a plus sign is spelled like 4915112345678.
func IsPhone(unsigned []byte) bool {
	return len(unsigned) >= phoneDigits && ascii.LeadingDigits(unsigned) == len(unsigned)
}

// FitsFloat reports whether a float64 keeps a number that Measure takes: whether printing it gives its digits again.
func (s *Syntax) FitsFloat(unsigned []byte) bool {
	var digits [32]byte
	n := Number{Digits: digits[:0]}
	if !s.parseDigits(unsigned, &n) {
		return false
	}
	_, keeps := n.Float(64)
	return keeps
}
