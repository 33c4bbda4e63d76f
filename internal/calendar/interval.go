package calendar

import (
	"math"
	"strconv"
)

// Interval keeps months, days and microseconds apart, as none converts to another.
type Interval struct{ Months, Days, Micros int64 }

// Append spells the interval in ISO 8601 with a sign on each part, as
// PostgreSQL does: P1Y2M-3DT4H5M6.5S.
func (v Interval) Append(text []byte) []byte {
	if v == (Interval{}) {
		return append(text, "PT0S"...)
	}
	text = appendUnit(append(text, 'P'), v.Months/12, 'Y')
	text = appendUnit(appendUnit(text, v.Months%12, 'M'), v.Days, 'D')
	if v.Micros == 0 {
		return text
	}
	text = appendUnit(appendUnit(append(text, 'T'), v.Micros/Hour, 'H'), v.Micros%Hour/Minute, 'M')
	micros := v.Micros % Minute
	if micros == 0 {
		return text
	}
	if micros < 0 {
		text, micros = append(text, '-'), -micros
	}
	return append(appendFraction(strconv.AppendInt(text, micros/Second, 10), micros%Second), 'S')
}

func appendUnit(text []byte, count int64, unit byte) []byte {
	if count == 0 {
		return text
	}
	return append(strconv.AppendInt(text, count, 10), unit)
}

// ParseInterval reads an ISO 8601 duration, or elapsed time such as -100:30:00.5.
func ParseInterval(text []byte) (v Interval, ok bool) {
	text, sign := cutSign(text)
	if rest, iso := cutByte(text, 'P'); iso {
		ok = v.parseUnits(rest)
	} else {
		ok = v.parseElapsed(text)
	}
	s := int64(sign)
	v = Interval{Months: s * v.Months, Days: s * v.Days, Micros: s * v.Micros}
	return v, ok && v.Months == int64(int32(v.Months)) && v.Days == int64(int32(v.Days))
}

func (v *Interval) parseElapsed(text []byte) bool {
	hours, text, hasHours := cutDigits(text, 1, 9)
	text, colon := cutByte(text, ':')
	minutes, text, hasMinutes := cutDigits(text, 2, 2)
	var seconds int
	var m Moment
	ok := hasHours && colon && hasMinutes
	if rest, found := cutByte(text, ':'); found && ok {
		seconds, text, ok = cutDigits(rest, 2, 2)
		if rest, found := cutByte(text, '.'); found && ok {
			text, ok = m.cutFraction(rest, 1, len(rest))
		}
	}
	ok = ok && m.setClock(0, minutes, seconds) == nil
	v.Micros = int64(hours)*Hour + m.Micros
	return ok && len(text) == 0 && !m.Finer
}

func (v *Interval) parseUnits(text []byte) bool {
	inTime, ok := false, false
	for len(text) > 0 {
		if text[0] == 'T' && !inTime {
			text, inTime = text[1:], true
		}
		rest, sign := cutSign(text)
		count, rest, found := cutDigits(rest, 1, 13)
		var m Moment
		if after, point := cutByte(rest, '.'); point && found {
			rest, found = m.cutFraction(after, 1, len(after))
		}
		if !found || len(rest) == 0 || m.Finer || (m.Micros != 0 && rest[0] != 'S') {
			return false
		}
		if ok = v.add(rest[0], inTime, int64(sign*count), int64(sign)*m.Micros); !ok {
			return false
		}
		text = rest[1:]
	}
	return ok
}

func (v *Interval) add(unit byte, inTime bool, count, micros int64) bool {
	var size int64
	switch {
	case !inTime && unit == 'Y':
		v.Months += 12 * count
	case !inTime && unit == 'M':
		v.Months += count
	case !inTime && unit == 'W':
		v.Days += 7 * count
	case !inTime && unit == 'D':
		v.Days += count
	case inTime && unit == 'H':
		size = Hour
	case inTime && unit == 'M':
		size = Minute
	case inTime && unit == 'S':
		size = Second
	default:
		return false
	}
	if size == 0 {
		return true
	}
	if max(count, -count) > (math.MaxInt64-max(micros, -micros))/size {
		return false
	}
	before, change := v.Micros, count*size+micros
	v.Micros += change
	return (v.Micros >= before) == (change >= 0)
}
