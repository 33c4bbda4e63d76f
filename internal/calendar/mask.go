package calendar

import (
	"errors"
	"fmt"
	"strings"

	"github.com/typejig/typejig/internal/locale"
)

// part is a field of a date or time that a mask letter reads.
type part uint8

const (
	year part = iota
	month
	day
	dayOfYear
	hour
	hour12
	minute
	second
	afternoon
	weekday
	fraction
	offset
	literal
	optional
)

var partOfLetter = map[byte]part{
	'y': year, 'u': year, 'M': month, 'L': month, 'd': day, 'D': dayOfYear, 'H': hour, 'h': hour12, 'm': minute,
	's': second, 'a': afternoon, 'E': weekday, 'S': fraction, 'X': offset, 'x': offset, 'Z': offset,
}

var letterAdvice = map[byte]string{
	'Y': "write y for the year; Y is the year of the week",
	'T': "quote it: 'T'",
	'z': "zone names are ambiguous; use XXX for an offset, or quote the name and set time_zone",
	'f': "write S for fractions of a second",
}

var halvesOfDay = []locale.Name{{Text: "a.m."}, {Text: "p.m.", Value: 1}, {Text: "am"}, {Text: "pm", Value: 1}}

// token is one step of a mask.
type token struct {
	part        part
	least, most int           // digits
	names       []locale.Name // instead of digits
	text        string        // of a literal
	section     []token       // of an optional section
}

// Mask reads moments by Java-style letters, such as "dd MMM yyyy HH:mm".
type Mask struct {
	head    head
	tokens  []token // after the head
	parts   partSet
	lenient bool
	named   bool
}

type partSet uint16

func (s partSet) has(p part) bool { return s&(1<<p) != 0 }

// CompileMask compiles a mask whose month and day names are in the given locale.
// A lenient mask forgives other separators, missing zeros and stray spaces.
func CompileMask(mask string, in locale.Locale, lenient bool) (*Mask, error) {
	if strings.Contains(mask, "%") {
		return nil, errors.New("masks use Java-style letters, such as yyyy-MM-dd HH:mm:ss, not % codes")
	}
	c := maskCompiler{Mask: &Mask{lenient: lenient}, rest: mask, locale: in}
	var err error
	if c.tokens, err = c.section(false); err != nil {
		return nil, err
	}
	if !lenient {
		c.head, c.tokens = cutHead(c.tokens)
	}
	return c.Mask, c.checkParts()
}

// HasDate reports whether the mask reads a date.
func (m *Mask) HasDate() bool { return m.parts.has(year) }

// HasTime reports whether the mask reads a time of day.
func (m *Mask) HasTime() bool { return m.parts.has(hour) || m.parts.has(hour12) }

// HasOffset reports whether the mask reads an offset from UTC.
func (m *Mask) HasOffset() bool { return m.parts.has(offset) }

// HasNames reports whether the mask reads names of months or days.
func (m *Mask) HasNames() bool { return m.named }

func (m *Mask) checkParts() error {
	has := m.parts.has
	switch {
	case has(year) && has(dayOfYear) && has(month):
		return errors.New("the letter D is the day of the year; write d for the day of the month")
	case has(year) && has(minute) && !has(month) && !has(dayOfYear):
		return errors.New("m is the minute; write M for the month")
	case has(minute) && !m.HasTime(), has(second) && !has(minute), has(fraction) && !has(second):
		return errors.New("a time needs its larger parts: H (hour), m (minute), s (second), S (fraction)")
	case (has(month) || has(day) || has(dayOfYear) || has(weekday)) && !has(year):
		return errors.New("a date needs its year, y (M is the month, m the minute)")
	case has(day) && !has(month):
		return errors.New("a date needs its month, M")
	case has(hour12) != has(afternoon):
		return errors.New("h (1 to 12) and a (AM or PM) go together; write H for hours from 0 to 23")
	case !m.HasDate() && !m.HasTime():
		return errors.New("it reads neither a date nor a time")
	}
	return nil
}

type maskCompiler struct {
	*Mask
	rest   string
	locale locale.Locale
}

func (c *maskCompiler) section(nested bool) ([]token, error) {
	var tokens []token
	for c.rest != "" && c.rest[0] != ']' {
		next, err := c.token(nested)
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, next)
	}
	var closed bool
	c.rest, closed = strings.CutPrefix(c.rest, "]")
	if closed != nested {
		return nil, errors.New("its brackets do not pair")
	}
	c.settleWidths(tokens)
	return tokens, nil
}

// settleWidths lets a lenient mask take fewer digits, except where fields
// touch: there only the width tells them apart.
func (c *maskCompiler) settleWidths(tokens []token) {
	isDigits := func(i int) bool { return i >= 0 && i < len(tokens) && tokens[i].most > 0 }
	for i := range tokens {
		t := &tokens[i]
		if !c.lenient || !isDigits(i) || isDigits(i-1) || isDigits(i+1) || t.part == year {
			continue
		}
		t.least = 1
		if t.part == fraction {
			t.most = 9
		}
	}
}

func (c *maskCompiler) token(nested bool) (t token, err error) {
	first := c.rest[0]
	switch {
	case first == '[' && nested:
		return t, errors.New("optional sections cannot nest")
	case first == '[':
		c.rest = c.rest[1:]
		t.part = optional
		t.section, err = c.section(true)
		return t, err
	case first == '\'':
		return c.quoted()
	case !isLetter(first):
		t = token{part: literal, text: c.rest[:1]}
		c.rest = c.rest[1:]
		return t, nil
	}
	width := len(c.rest) - len(strings.TrimLeft(c.rest, string(first)))
	c.rest = c.rest[width:]
	return c.field(first, width)
}

func (c *maskCompiler) quoted() (token, error) {
	text, rest, closed := strings.Cut(c.rest[1:], "'")
	if !closed {
		return token{}, errors.New("a quote is not closed")
	}
	if text == "" {
		text = "'"
	} else if strings.HasPrefix(rest, "'") {
		text += "'" // a doubled quote inside quotes
	}
	c.rest = rest
	return token{part: literal, text: text}, nil
}

func (c *maskCompiler) field(letter byte, width int) (token, error) {
	p, known := partOfLetter[letter]
	if !known {
		advice, ok := letterAdvice[letter]
		if !ok {
			advice = "put literal text in single quotes"
		}
		return token{}, fmt.Errorf("%c is not a mask letter: %s", letter, advice)
	}
	if c.parts.has(p) && p != fraction && p != offset {
		return token{}, fmt.Errorf("%c stands twice (M is the month, m the minute)", letter)
	}
	c.parts |= 1 << p
	t := token{part: p}
	switch {
	case p == offset:
	case p == afternoon:
		t.names = halvesOfDay
	case p == weekday, p == month && width >= 3:
		months, weekdays, err := c.locale.Names()
		c.named = true
		t.names = months
		if p == weekday {
			t.names = weekdays
		}
		return t, err
	case p == year && width == 2:
		t.least, t.most = 2, 2
	case p == year && width <= 4:
		t.least, t.most = 4, 4
	case p == fraction && width <= 9:
		t.least, t.most = width, width
	case p == dayOfYear && width <= 3:
		t.least, t.most = width, 3
	case width <= 2:
		t.least, t.most = width, 2
	default:
		return t, fmt.Errorf("%s has too many letters", strings.Repeat(string(letter), width))
	}
	return t, nil
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
