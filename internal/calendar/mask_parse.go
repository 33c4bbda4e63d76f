package calendar

import (
	"bytes"
	"strings"
	"unsafe"

	"github.com/typejig/typejig/internal/ascii"
)

// Two-digit years below yearPivot are in the 2000s, as in POSIX.
const yearPivot = 69

const lenientSeparators = " \t-/.:,_"

// reading collects what a mask has read so far.
type reading struct {
	Moment
	values [fraction]int
	seen   partSet
}

// Parse reads all of text by the mask.
func (m *Mask) Parse(text []byte) (Moment, error) {
	if m.lenient {
		text = bytes.TrimSpace(text)
	}
	var r reading
	text, ok := m.head.read(text, &r)
	if ok && len(m.tokens) > 0 {
		text, ok = m.read(m.tokens, text, &r)
	}
	if !ok || len(text) > 0 {
		return Moment{}, ErrSyntax
	}
	if err := r.settleDate(); err != nil {
		return Moment{}, err
	}
	err := r.settleTime()
	return r.Moment, err
}

func (m *Mask) read(tokens []token, text []byte, r *reading) (_ []byte, ok bool) {
	for i := range tokens {
		t := &tokens[i]
		switch {
		case t.part == literal:
			text, ok = m.cutLiteral(tokens, i, text)
		case t.part == optional:
			before := *r
			if rest, found := m.read(t.section, text, r); found {
				text = rest
			} else {
				*r = before
			}
			ok = true
		case t.part == offset:
			r.Offset, text, ok = cutOffset(text)
			r.HasOffset = true
		case t.part == fraction:
			text, ok = r.cutFraction(text, t.least, t.most)
		case t.names != nil:
			r.values[t.part], text, ok = cutName(tokens, i, text)
		default:
			r.values[t.part], text, ok = cutDigits(text, t.least, t.most)
			if t.part == year && t.most == 2 {
				r.values[year] = 1900 + yearPivot + (r.values[year]+100-yearPivot)%100
			}
		}
		if !ok {
			return nil, false
		}
		r.seen |= 1 << t.part
	}
	return text, true
}

func (m *Mask) cutLiteral(tokens []token, i int, text []byte) ([]byte, bool) {
	want := tokens[i].text
	if m.lenient && (want == "T" || strings.Contains(lenientSeparators, want)) {
		rest := bytes.TrimLeft(text, lenientSeparators)
		if i+1 < len(tokens) && tokens[i+1].part == offset {
			return bytes.TrimLeft(text, " "), true // a minus here is the offset's sign
		}
		if len(rest) > 1 && rest[0] == 'T' && ascii.IsDigit(rest[1]) {
			rest = rest[1:]
		}
		// Between two numbers some separator is needed, or 112024 would be a date.
		return rest, len(rest) < len(text) || !betweenNumbers(tokens, i)
	}
	if len(want) == 1 {
		return cutByte(text, want[0])
	}
	if len(text) < len(want) || string(text[:len(want)]) != want {
		return nil, false
	}
	return text[len(want):], true
}

func betweenNumbers(tokens []token, i int) bool {
	return i > 0 && i+1 < len(tokens) && tokens[i-1].most > 0 && tokens[i+1].most > 0
}

func cutName(tokens []token, i int, text []byte) (value int, rest []byte, ok bool) {
	dotFollows := i+1 < len(tokens) && tokens[i+1].text == "."
	for _, name := range tokens[i].names {
		size := len(name.Text)
		if size > len(text) || (dotFollows && name.Text[size-1] == '.') {
			continue
		}
		if strings.EqualFold(unsafe.String(&text[0], size), name.Text) {
			return name.Value, text[size:], true
		}
	}
	return 0, nil, false
}

func (r *reading) settleDate() error {
	if !r.seen.has(year) {
		return nil
	}
	if !r.seen.has(month) {
		r.values[month] = 1
	}
	if !r.seen.has(day) {
		r.values[day] = 1
	}
	r.Days, r.HasDate = Days(r.values[year], r.values[month], r.values[day])
	if r.seen.has(dayOfYear) {
		last, _ := Days(r.values[year], 12, 31)
		r.Days += int64(r.values[dayOfYear] - 1)
		r.HasDate = r.values[dayOfYear] >= 1 && r.Days <= last
	}
	const thursday = 4 // 1970-01-01
	if !r.HasDate || (r.seen.has(weekday) && int64(r.values[weekday]) != (r.Days%7+7+thursday)%7) {
		return ErrNotReal
	}
	return nil
}

func (r *reading) settleTime() error {
	if r.seen.has(hour12) {
		if r.values[hour12] < 1 || r.values[hour12] > 12 {
			return ErrNotReal
		}
		r.values[hour] = r.values[hour12]%12 + 12*r.values[afternoon]
	} else if !r.seen.has(hour) {
		return nil
	}
	return r.setClock(r.values[hour], r.values[minute], r.values[second])
}
