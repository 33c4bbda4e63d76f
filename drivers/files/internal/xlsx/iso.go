package xlsx

import (
	"strings"
	"time"

	"github.com/typejig/typejig/drivers/internal/grid"
)

const nanosecondDigits = 9

var (
	dateLayouts = []string{"2006-01-02T15:04:05", time.DateOnly, time.DateTime, "2006-01-02T15:04"}
	timeLayouts = []string{time.TimeOnly, "T15:04:05", "15:04"}
)

// appendISO spells a cell that is stored in ISO 8601. If it cannot, it appends nothing and gives grid.Error.
func appendISO(text []byte, stored string, shown format) ([]byte, grid.Kind) {
	if units, isDuration := strings.CutPrefix(stored, "PT"); isDuration {
		elapsed, err := time.ParseDuration(strings.ToLower(units))
		if err != nil || elapsed < 0 {
			return text, grid.Error
		}
		return appendClock(text, 0, elapsed.Round(time.Microsecond)), grid.Duration
	}
	// A workbook has no time zones, but some writers add a Z to every time.
	stored = strings.TrimSuffix(stored, "Z")
	if moment, ok := parseISO(stored, dateLayouts); ok && moment.Year() <= lastYear {
		return appendDate(text, moment, clockOf(moment), shown), grid.Moment
	}
	moment, ok := parseISO(stored, timeLayouts)
	if !ok {
		return text, grid.Error
	}
	// Rounding may have reached the next midnight.
	days := moment.YearDay() - 1
	text = appendClock(text, days, clockOf(moment))
	if shown == elapsedFormat || days > 0 {
		return text, grid.Duration
	}
	return text, grid.Moment
}

func parseISO(stored string, layouts []string) (time.Time, bool) {
	for _, layout := range layouts {
		moment, err := time.Parse(layout, stored)
		if err != nil {
			continue
		}
		// So many digits come from a serial number that was printed with its noise.
		if _, fraction, _ := strings.Cut(stored, "."); len(fraction) > nanosecondDigits {
			moment = moment.Round(time.Millisecond)
		}
		return moment, true
	}
	return time.Time{}, false
}

func clockOf(moment time.Time) time.Duration { return moment.Sub(moment.Truncate(day)) }
