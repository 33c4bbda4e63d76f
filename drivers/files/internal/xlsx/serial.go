package xlsx

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/typejig/typejig/drivers/internal/grid"
)

// dateSystem says from which day a workbook's serial numbers count.
type dateSystem uint8

const (
	system1900 dateSystem = iota
	system1904
)

const (
	day = 24 * time.Hour
	// falseLeapDay is 29 February 1900, which only the 1900 system has.
	falseLeapDay = 60
	lastYear     = 9999
	// maxDays keeps the hours of a duration within the nine digits that an interval may have.
	maxDays = 1_000_000_000/24 - 1
	// fewestDaysOfDate, in 1927, is where a number that shows only its time of day is a date and no longer a duration.
	fewestDaysOfDate = 10_000

	// Excel keeps 15 digits of a number, which leaves ten decimals for a date of our time. A time that was computed
	// from such dates is no more exact than they are.
	significantDigits = 15
	serialDecimals    = 10
)

// date returns the day of a serial number, if it is a real one.
func (s dateSystem) date(days int) (date time.Time, isReal bool) {
	switch {
	case s == system1904:
		date = time.Date(1904, time.January, 1+days, 0, 0, 0, 0, time.UTC)
	case days == 0 || days == falseLeapDay:
		return date, false
	case days < falseLeapDay:
		date = time.Date(1900, time.January, days, 0, 0, 0, 0, time.UTC)
	default:
		date = time.Date(1900, time.January, days-1, 0, 0, 0, 0, time.UTC)
	}
	return date, date.Year() <= lastYear
}

// appendSerial spells a number of days as its format shows it. If it cannot, it appends nothing and gives grid.Error.
func appendSerial(text []byte, serial float64, shown format, system dateSystem) ([]byte, grid.Kind) {
	if math.Abs(serial) > maxDays {
		return text, grid.Error
	}
	days, clock := splitSerial(math.Abs(serial))
	isNegative := serial < 0 && (days > 0 || clock > 0)
	isTimeOfDay := days == 0 && !isNegative
	switch {
	case isTimeOfDay && (shown == timeFormat || shown == dateOrTimeFormat):
		return appendClock(text, 0, clock), grid.Moment
	case shown == timeFormat && days >= fewestDaysOfDate && !isNegative:
		shown = dateTimeFormat
	case shown == timeFormat || shown == elapsedFormat:
		if isNegative {
			text = append(text, '-')
		}
		return appendClock(text, days, clock), grid.Duration
	}
	date, isReal := system.date(days)
	if isNegative || !isReal {
		return text, grid.Error
	}
	return appendDate(text, date, clock, shown), grid.Moment
}

// splitSerial rounds to the millisecond, or to the microsecond if the number clearly holds more.
func splitSerial(serial float64) (days int, clock time.Duration) {
	whole, fraction := math.Modf(serial)
	exact := time.Duration(math.Round(fraction * float64(day)))
	clock = exact.Round(time.Millisecond)
	if off := (exact - clock).Abs(); off >= time.Microsecond && off > noise(serial) {
		clock = exact.Round(time.Microsecond)
	}
	return int(whole) + int(clock/day), clock % day
}

// noise is how far a serial number may be from the time that its writer meant.
func noise(serial float64) time.Duration {
	var buffer [32]byte
	digits := strconv.AppendFloat(buffer[:0], serial, 'f', -1, 64)
	whole, fraction, _ := bytes.Cut(digits, []byte("."))
	ofArithmetic := math.Pow10(-min(serialDecimals, significantDigits-len(whole)))
	ofLastDigit := math.Pow10(-len(fraction)) / 2
	return time.Duration(max(ofArithmetic, ofLastDigit) * float64(day))
}

// appendDate adds the time of day if the format shows it or the value has one.
func appendDate(text []byte, date time.Time, clock time.Duration, shown format) []byte {
	text = date.AppendFormat(text, time.DateOnly)
	if clock == 0 && shown != dateTimeFormat {
		return text
	}
	return appendClock(append(text, 'T'), 0, clock)
}

// appendClock spells hours, minutes and seconds, and any fraction in groups of three digits.
func appendClock(text []byte, days int, clock time.Duration) []byte {
	text = appendPadded(text, int64(days)*24+int64(clock/time.Hour))
	text = appendPadded(append(text, ':'), int64(clock%time.Hour/time.Minute))
	text = appendPadded(append(text, ':'), int64(clock%time.Minute/time.Second))
	fraction := clock % time.Second
	if fraction == 0 {
		return text
	}
	text = fmt.Appendf(text, ".%09d", fraction.Nanoseconds())
	for bytes.HasSuffix(text, []byte("000")) {
		text = text[:len(text)-3]
	}
	return text
}

func appendPadded(text []byte, value int64) []byte {
	if value < 10 {
		text = append(text, '0')
	}
	return strconv.AppendInt(text, value, 10)
}
