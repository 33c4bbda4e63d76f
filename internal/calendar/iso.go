package calendar

import (
	"errors"

	"github.com/typejig/typejig/internal/ascii"
)

// The ways in which text can fail to be a moment.
var (
	ErrSyntax  = errors.New("does not match")
	ErrNotReal = errors.New("is not a real date or time")
)

// ParseISO reads an ISO 8601 date, time of day or both, with an optional
// offset. A space may stand for the T.
func ParseISO(text []byte) (m Moment, err error) {
	if len(text) < 3 || text[2] != ':' {
		if text, err = m.cutISODate(text); err != nil || len(text) == 0 {
			return m, err
		}
		if text[0] != 'T' && text[0] != 't' && text[0] != ' ' {
			return m, ErrSyntax
		}
		text = text[1:]
	}
	if text, err = m.cutISOTime(text); err != nil || len(text) == 0 {
		return m, err
	}
	text, _ = cutByte(text, ' ')
	if m.Offset, text, m.HasOffset = cutOffset(text); !m.HasOffset || len(text) > 0 {
		return m, ErrSyntax
	}
	return m, nil
}

func (m *Moment) cutISODate(text []byte) ([]byte, error) {
	text, sign := cutSign(text)
	year, rest, _ := cutDigits(text, 4, 7)
	rest, extended := cutByte(rest, '-')
	if !extended {
		year, rest, _ = cutDigits(text, 4, 4)
	}
	month, rest, hasMonth := cutDigits(rest, 2, 2)
	rest, dashed := cutByte(rest, '-')
	day, rest, hasDay := cutDigits(rest, 2, 2)
	if !hasMonth || !hasDay || dashed != extended || len(text)-len(rest) < 8 {
		return nil, ErrSyntax
	}
	if m.Days, m.HasDate = Days(sign*year, month, day); !m.HasDate {
		return nil, ErrNotReal
	}
	return rest, nil
}

func (m *Moment) cutISOTime(text []byte) ([]byte, error) {
	hour, text, hasHour := cutDigits(text, 2, 2)
	text, extended := cutByte(text, ':')
	minute, text, hasMinute := cutDigits(text, 2, 2)
	if !hasHour || !hasMinute {
		return nil, ErrSyntax
	}
	var second int
	if rest, colon := cutByte(text, ':'); colon == extended {
		if value, rest, ok := cutDigits(rest, 2, 2); ok {
			second, text = value, rest
			if len(text) > 1 && (text[0] == '.' || text[0] == ',') && ascii.IsDigit(text[1]) {
				text, _ = m.cutFraction(text[1:], 1, len(text))
			}
		}
	}
	return text, m.setClock(hour, minute, second)
}

func (m *Moment) setClock(hour, minute, second int) error {
	if hour > 23 || minute > 59 || second > 59 {
		return ErrNotReal
	}
	m.Micros += int64(hour)*Hour + int64(minute)*Minute + int64(second)*Second
	m.HasTime = true
	return nil
}

// cutFraction reads the digits after a second's point into m.Micros.
func (m *Moment) cutFraction(text []byte, least, most int) ([]byte, bool) {
	m.Micros = 0
	count, unit := 0, Second
	for ; count < most && count < len(text) && ascii.IsDigit(text[count]); count++ {
		digit := int64(text[count] - '0')
		unit /= 10
		m.Micros += digit * unit
		if unit == 0 && digit != 0 {
			m.Finer = true
			m.RoundsUp = m.RoundsUp || (count == 6 && digit >= 5)
		}
	}
	return text[count:], count >= least
}

// cutOffset reads Z, UTC, +01, +0100, +01:00 or +01:00:00.
func cutOffset(text []byte) (offset int64, rest []byte, ok bool) {
	switch {
	case len(text) >= 3 && (string(text[:3]) == "UTC" || string(text[:3]) == "GMT"):
		return 0, text[3:], true
	case len(text) > 0 && (text[0] == 'Z' || text[0] == 'z'):
		return 0, text[1:], true
	case len(text) == 0 || (text[0] != '+' && text[0] != '-'):
		return 0, text, false
	}
	text, sign := cutSign(text)
	hours, text, ok := cutDigits(text, 2, 2)
	offset = int64(hours) * Hour
	for _, unit := range [...]int64{Minute, Second} {
		rest, _ := cutByte(text, ':')
		value, rest, found := cutDigits(rest, 2, 2)
		if !found {
			break
		}
		offset += int64(value) * unit
		text = rest
		ok = ok && value < 60
	}
	return int64(sign) * offset, text, ok && offset <= 18*Hour
}

func cutDigits(text []byte, least, most int) (value int, rest []byte, ok bool) {
	count := 0
	for ; count < most && count < len(text) && ascii.IsDigit(text[count]); count++ {
		value = value*10 + int(text[count]-'0')
	}
	if count < least {
		return 0, text, false
	}
	return value, text[count:], true
}

func cutSign(text []byte) (rest []byte, sign int) {
	if rest, found := cutByte(text, '-'); found {
		return rest, -1
	}
	rest, _ = cutByte(text, '+')
	return rest, 1
}

func cutByte(text []byte, c byte) ([]byte, bool) {
	if len(text) > 0 && text[0] == c {
		return text[1:], true
	}
	return text, false
}
