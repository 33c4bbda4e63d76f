package number

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/typejig/typejig/internal/ascii"
)

// maxExponent is far past any float or decimal, and keeps the arithmetic in range.
const maxExponent = 100_000

// Syntax is one way of writing numbers.
type Syntax struct {
	decimal  string
	grouping []string
	currency string
	// forms are tried in order. Without any, a number may have a sign.
	forms   []form
	lenient bool
}

// form is the text that a mask puts around the digits.
type form struct {
	prefix, suffix string
	negative       bool
	percent        bool
}

// Plain is the fixed spelling of numbers: -1234.5 or 1.2345e3.
var Plain = &Syntax{decimal: "."}

// Options describe a Syntax. Any of them may be empty.
type Options struct {
	Mask, Decimal, Grouping, Currency string
	Lenient                           bool
}

// NewSyntax compiles options. In a mask, "," and "." stand for the grouping and
// decimal symbols, "¤" for the currency symbol, and ";" starts the negative form.
func NewSyntax(o Options) (*Syntax, error) {
	if o.Decimal == "" {
		o.Decimal = otherSeparator(o.Grouping)
	}
	if o.Grouping == "" && strings.Contains(o.Mask, ",") {
		o.Grouping = ","
		if o.Decimal == "," {
			o.Grouping = "."
		}
	}
	if o.Decimal == o.Grouping {
		return nil, fmt.Errorf("%q cannot be both the decimal and the grouping symbol", o.Decimal)
	}
	if strings.ContainsAny(o.Decimal+o.Grouping+o.Currency, "0123456789+-") {
		return nil, errors.New("a symbol cannot hold a digit or a sign")
	}
	s := &Syntax{decimal: o.Decimal, grouping: groupingSpellings(o.Grouping), currency: o.Currency, lenient: o.Lenient}
	if o.Mask == "" {
		return s, nil
	}
	return s, s.compileMask(o.Mask)
}

func otherSeparator(grouping string) string {
	if grouping == "." {
		return ","
	}
	return "."
}

// groupingSpellings adds the look-alikes that keyboards and spreadsheets give.
func groupingSpellings(symbol string) []string {
	switch symbol {
	case "":
		return nil
	case " ", "\u00a0", "\u202f":
		return []string{" ", "\u00a0", "\u202f"}
	case "'", "’":
		return []string{"'", "’"}
	}
	return []string{symbol}
}

func (s *Syntax) compileMask(mask string) error {
	positiveMask, negativeMask, hasNegative := strings.Cut(mask, ";")
	positive, err := s.compileForm(positiveMask)
	if err != nil {
		return err
	}
	negative := positive
	negative.prefix = "-" + positive.prefix
	if hasNegative {
		if negative, err = s.compileForm(negativeMask); err != nil {
			return err
		}
		if negative == positive {
			return errors.New("the negative form is the same as the positive one")
		}
	}
	negative.negative = true
	s.forms = []form{positive, negative}
	return nil
}

func (s *Syntax) compileForm(mask string) (form, error) {
	start, end := strings.IndexAny(mask, "#0"), strings.LastIndexAny(mask, "#0")+1
	if start < 0 {
		return form{}, errors.New("a number mask needs # or 0, as in #,##0.00")
	}
	if start > 0 && mask[start-1] == '.' && (start == 1 || mask[start-2] == '-' || mask[start-2] == '(') {
		start--
	}
	digits := mask[start:end]
	if !isDigitPattern(digits) {
		const fix = "write it as #,##0.00 whatever the locale, and set locale or the symbols for other separators"
		return form{}, fmt.Errorf("%q is not a number mask: %s", digits, fix)
	}
	if strings.Contains(mask, "¤") && s.currency == "" {
		return form{}, errors.New("¤ in a mask needs currency_symbol")
	}
	if strings.Contains(mask, ";") {
		return form{}, errors.New("a number mask has at most two forms")
	}
	literal := strings.NewReplacer("¤", s.currency, "'", "")
	return form{
		prefix:  literal.Replace(mask[:start]),
		suffix:  literal.Replace(mask[end:]),
		percent: strings.Contains(mask, "%"),
	}, nil
}

// isDigitPattern reports whether the middle of a mask is like #,##0.00 or 0.0E0.
func isDigitPattern(digits string) bool {
	mantissa := strings.TrimSuffix(strings.TrimRight(digits, "0"), "E")
	_, fraction, _ := strings.Cut(digits, ".")
	return strings.Trim(mantissa, "#0,.") == "" && !strings.ContainsAny(fraction, ",.")
}

// Parse reads text into n, and reports whether all of it was a number.
func (s *Syntax) Parse(text []byte, n *Number) bool {
	if s.lenient {
		text = bytes.TrimSpace(text)
	}
	for i := range s.forms {
		if s.parseForm(&s.forms[i], text, n) {
			return true
		}
	}
	if len(s.forms) > 0 && (!s.lenient || s.forms[0].percent) {
		return false
	}
	text, negative, signed := cutSign(text)
	if s.currency != "" || s.lenient {
		text = bytes.TrimSpace(s.cutCurrency(text))
		if !signed {
			text, negative, _ = cutSign(text)
		}
	}
	ok := s.parseDigits(text, n)
	n.Negative = negative
	return ok
}

func (s *Syntax) parseForm(f *form, text []byte, n *Number) bool {
	text, hasPrefix := cutPrefix(text, f.prefix)
	text, hasSuffix := cutSuffix(text, f.suffix)
	if !hasPrefix || !hasSuffix {
		return false
	}
	if s.currency != "" || s.lenient {
		text = bytes.TrimSpace(s.cutCurrency(text))
	}
	if !s.parseDigits(text, n) {
		return false
	}
	n.Negative = f.negative
	if f.percent && len(n.Digits) > 0 {
		n.Exponent -= 2
	}
	return true
}

func (s *Syntax) cutCurrency(text []byte) []byte {
	text, found := cutPrefix(text, s.currency)
	if !found {
		text, _ = cutSuffix(text, s.currency)
	}
	return text
}

func (s *Syntax) parseDigits(text []byte, n *Number) bool {
	var shape Shape
	if !s.Measure(text, &shape) {
		return false
	}
	n.reset()
	if whole := text[:shape.wholeBytes]; shape.Grouped {
		for _, c := range whole {
			if ascii.IsDigit(c) {
				n.addDigit(c)
			}
		}
	} else {
		n.addDigits(whole)
	}
	if shape.Scale > 0 {
		n.addDigits(text[shape.wholeBytes+len(s.decimal):][:shape.Scale])
	}
	n.Exponent = shape.exponent - shape.Scale
	n.trimZeros()
	return true
}

func parseExponent(text []byte) (exponent int, ok bool) {
	if text[0] != 'e' && text[0] != 'E' {
		return 0, false
	}
	text, negative, _ := cutSign(text[1:])
	for _, c := range text {
		if !ascii.IsDigit(c) {
			return 0, false
		}
		exponent = min(exponent*10+int(c-'0'), maxExponent)
	}
	if negative {
		exponent = -exponent
	}
	return exponent, len(text) > 0
}

func cutSign(text []byte) (rest []byte, negative, signed bool) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-', true
	}
	rest, negative = cutPrefix(text, "−")
	return rest, negative, negative
}

// cutPrefix compares byte by byte, which beats a call for symbols this short.
func cutPrefix(text []byte, prefix string) ([]byte, bool) {
	for i := range len(prefix) {
		if i >= len(text) || text[i] != prefix[i] {
			return text, false
		}
	}
	return text[len(prefix):], true
}

func cutSuffix(text []byte, suffix string) ([]byte, bool) {
	if start := len(text) - len(suffix); start >= 0 && string(text[start:]) == suffix {
		return text[:start], true
	}
	return text, false
}
