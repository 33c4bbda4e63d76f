package infer

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/ascii"
)

const maxStrayBytes = 40

// strays finds the few values, such as n/a or a total's label, that keep a column of numbers or dates as text.
type strays struct {
	numbers, dates, others int64
	// example is the least of the others, so that the rows' order does not matter.
	example []byte
	// codes is set by a leading zero or plus, for which text is right.
	codes   bool
	amounts amounts
}

func (s *strays) observe(text []byte, rules *Rules) {
	switch {
	case len(text) == 0 || s.codes:
	case isWord(text):
		s.observeOther(text)
	case looksLikeDate(text):
		s.dates++
	case looksLikeCode(text):
		s.codes = true
	case looksLikeNumber(text):
		s.numbers++
	case s.amounts.observe(text, rules):
	default:
		s.observeOther(text)
	}
}

func (s *strays) observeOther(text []byte) {
	s.keepLeast(text[:min(len(text), maxStrayBytes)])
	s.others++
}

func (s *strays) keepLeast(text []byte) {
	if s.others == 0 || bytes.Compare(text, s.example) < 0 {
		s.example = append(s.example[:0], text...)
	}
}

func (s *strays) merge(other *strays) {
	if other.others > 0 {
		s.keepLeast(other.example)
	}
	s.numbers += other.numbers
	s.dates += other.dates
	s.others += other.others
	s.codes = s.codes || other.codes
	s.amounts.merge(&other.amounts)
}

// isWord rules out a number, a date and an amount by the first byte.
func isWord(text []byte) bool { return text[0] > '9' && text[0] < utf8.RuneSelf }

func looksLikeCode(text []byte) bool {
	if len(text) < 2 || !ascii.IsDigit(text[1]) {
		return false
	}
	return text[0] == '0' || (text[0] == '+' && !bytes.ContainsAny(text, ".,"))
}

func looksLikeNumber(text []byte) bool {
	if text[0] == '-' || text[0] == '+' {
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

// looksLikeDate takes three numbers with a year at either end, and anything after a space or a T.
func looksLikeDate(text []byte) bool {
	first := ascii.LeadingDigits(text)
	if first == 0 || first == len(text) || (text[first] != '-' && text[first] != '/' && text[first] != '.') {
		return false
	}
	rest := text[first+1:]
	middle := ascii.LeadingDigits(rest)
	if middle == 0 || middle > 2 || middle == len(rest) || rest[middle] != text[first] {
		return false
	}
	rest = rest[middle+1:]
	last := ascii.LeadingDigits(rest)
	hasYear := (first == 4 && last > 0 && last <= 2) || (first <= 2 && last == 4)
	return hasYear && (last == len(rest) || rest[last] == ' ' || rest[last] == 'T')
}

// column says of a stray that it "is not", or whatever else sets it apart.
func (s *strays) column(verdict string, rules *Rules) schema.Column {
	const fix = "set read.null_values if it means NULL, or give the column a type, with a mask or locale that reads it"
	message := func(most string) string {
		return fmt.Sprintf("most values are %s, but %q %s, so they stay text", most, s.example, verdict)
	}
	switch {
	case s.codes:
	case s.amounts.count > s.others+s.dates:
		return s.amounts.column(rules)
	case s.others == 0:
	case s.numbers > s.others+s.dates:
		return advised("mostly_numbers", message("numbers"), fix)
	case s.dates > s.others+s.numbers:
		return advised("mostly_dates", message("dates"), fix)
	}
	return typed(schema.String)
}

// amounts is what is known of a column's values that have a currency's sign.
type amounts struct {
	count  int64
	symbol rune
	// areMixed is set by a second sign.
	areMixed bool
	numbers  styled
}

// observe reports whether a value is an amount such as $18.00, -$5 or 7,25 €.
func (a *amounts) observe(text []byte, rules *Rules) bool {
	if text[0] == '-' {
		text = text[1:]
	}
	symbol, size := utf8.DecodeRune(text)
	digits := text[size:]
	if !isCurrency(symbol) {
		symbol, size = utf8.DecodeLastRune(text)
		digits = text[:len(text)-size]
	}
	if !isCurrency(symbol) {
		return false
	}
	digits = bytes.TrimSpace(digits)
	if len(digits) == 0 || !ascii.IsDigit(digits[len(digits)-1]) {
		return false
	}
	a.merge(&amounts{count: 1, symbol: symbol})
	a.numbers.observe(digits, rules)
	return true
}

func isCurrency(r rune) bool { return r == '$' || (r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r)) }

func (a *amounts) merge(other *amounts) {
	if other.count == 0 {
		return
	}
	a.areMixed = a.areMixed || other.areMixed || (a.count > 0 && a.symbol != other.symbol)
	a.symbol = other.symbol
	a.count += other.count
	a.numbers.merge(&other.numbers)
}

func (a *amounts) column(rules *Rules) schema.Column {
	if a.areMixed || a.numbers.firstStyle(rules) < 0 {
		return typed(schema.String) // no number keeps the currency
	}
	const message = "the values are amounts with a currency's sign, so they stay text"
	number := a.numbers.column(rules, false)
	if !number.Type.Kind.IsNumber() {
		fix := fmt.Sprintf("give the column a decimal type, a locale and currency_symbol: %q", string(a.symbol))
		return advised("currency_amounts", message, fix)
	}
	number.Spelling.CurrencySymbol = string(a.symbol)
	fix := fmt.Sprintf("give the column type: %q", number.Type)
	for _, setting := range number.Spelling.Settings(func(string) bool { return true }) {
		fix += ", " + setting
	}
	return advised("currency_amounts", message, fix)
}
