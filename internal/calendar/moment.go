// Package calendar parses and spells dates, times and intervals without
// allocating, in the proleptic Gregorian calendar with a year 0.
package calendar

import "time"

// Lengths of time, in microseconds.
const (
	Second = int64(1_000_000)
	Minute = 60 * Second
	Hour   = 60 * Minute
	Day    = 24 * Hour
)

// Moment is a reading of a wall clock, with its offset from UTC if that is known.
type Moment struct {
	Days   int64 // since 1970-01-01
	Micros int64 // since midnight
	Offset int64 // east of UTC, in microseconds

	HasDate, HasTime, HasOffset bool

	// Finer is set when digits past the microsecond were cut off, and RoundsUp
	// when they came to at least half of one.
	Finer, RoundsUp bool
}

// At returns the wall clock at micros since 1970.
func At(micros int64) Moment {
	days, rest := micros/Day, micros%Day
	if rest < 0 {
		days, rest = days-1, rest+Day
	}
	return Moment{Days: days, Micros: rest, HasDate: true, HasTime: true}
}

// Wall returns the wall clock as microseconds since 1970.
func (m Moment) Wall() int64 { return m.Days*Day + m.Micros }

// Days returns the days since 1970 of a date, and whether the date exists.
func Days(year, month, day int) (int64, bool) {
	if month < 1 || month > 12 || day < 1 || day > daysIn(year, month) {
		return 0, false
	}
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Unix() / 86400, true
}

func daysIn(year, month int) int {
	if month == 2 && year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1]
}

// AppendDate spells days since 1970 as 2024-03-15.
func AppendDate(text []byte, days int64) []byte {
	year, month, day := time.Unix(days*86400, 0).UTC().Date()
	if year < 0 {
		text, year = append(text, '-'), -year
	}
	text = appendPadded(text, int64(year), 4)
	text = appendPadded(append(text, '-'), int64(month), 2)
	return appendPadded(append(text, '-'), int64(day), 2)
}

// AppendTime spells microseconds since midnight as 14:30:00, with a fraction if there is one.
func AppendTime(text []byte, micros int64) []byte {
	text = appendPadded(text, micros/Hour, 2)
	text = appendPadded(append(text, ':'), micros%Hour/Minute, 2)
	text = appendPadded(append(text, ':'), micros%Minute/Second, 2)
	return appendFraction(text, micros%Second)
}

// AppendTimestamp spells microseconds since 1970 as 2024-03-15T14:30:00.
func AppendTimestamp(text []byte, micros int64) []byte {
	m := At(micros)
	return AppendTime(append(AppendDate(text, m.Days), 'T'), m.Micros)
}

func appendFraction(text []byte, micros int64) []byte {
	if micros == 0 {
		return text
	}
	width := 6
	for ; micros%10 == 0; micros /= 10 {
		width--
	}
	return appendPadded(append(text, '.'), micros, width)
}

func appendPadded(text []byte, n int64, width int) []byte {
	var digits [20]byte
	start := len(digits)
	for ; n > 0 || len(digits)-start < width; n /= 10 {
		start--
		digits[start] = byte('0' + n%10)
	}
	return append(text, digits[start:]...)
}
