package calendar

import (
	"errors"
	"strings"
	"testing"
	"time"
)

const (
	noMatch = "(no match)"
	notReal = "(not real)"
)

// show spells the parts that a parser found, by the standard library.
func show(m Moment, err error) string {
	switch {
	case errors.Is(err, ErrSyntax):
		return noMatch
	case errors.Is(err, ErrNotReal):
		return notReal
	}
	wall := time.UnixMicro(m.Wall()).UTC()
	var parts []string
	add := func(has bool, text string) {
		if has {
			parts = append(parts, text)
		}
	}
	add(m.HasDate, wall.Format(time.DateOnly))
	add(m.HasTime, wall.Format("15:04:05.999999"))
	add(m.HasOffset, (time.Duration(m.Offset) * time.Microsecond).String())
	add(m.Finer, "finer")
	add(m.RoundsUp, "up")
	return strings.Join(parts, " ")
}

func TestDaysAgreeWithTheStandardLibrary(t *testing.T) {
	for _, year := range []int{-44, 0, 1, 1900, 1969, 2000, 2023, 2024, 12024} {
		for month := 0; month <= 13; month++ {
			for day := 0; day <= 32; day++ {
				date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
				exists := int(date.Month()) == month && date.Day() == day
				days, ok := Days(year, month, day)
				if ok != exists || (ok && days*86400 != date.Unix()) {
					t.Fatalf("%d-%d-%d gives %d, %t", year, month, day, days, ok)
				}
			}
		}
	}
}

func TestAppendTimestamp(t *testing.T) {
	for want, instant := range map[string]time.Time{
		"1970-01-01T00:00:00":        time.UnixMicro(0),
		"1969-12-31T23:59:59.999999": time.UnixMicro(-1),
		"2024-02-29T13:05:09.025":    time.Date(2024, 2, 29, 13, 5, 9, 25e6, time.UTC),
		"-0043-03-15T00:00:00":       time.Date(-43, 3, 15, 0, 0, 0, 0, time.UTC),
		"12024-01-01T00:00:00":       time.Date(12024, 1, 1, 0, 0, 0, 0, time.UTC),
	} {
		t.Run(want, func(t *testing.T) {
			if got := string(AppendTimestamp(nil, instant.UnixMicro())); got != want {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestParseISO(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"date", "2024-02-29", "2024-02-29"},
		{"BC", "-0043-03-15", "-0043-03-15"},
		{"five-digit year", "+12024-01-01", "12024-01-01"},
		{"basic format", "20240229T130509Z", "2024-02-29 13:05:09 0s"},
		{"space for T", "2024-02-29 13:05", "2024-02-29 13:05:00"},
		{"time", "13:05:09,25", "13:05:09.25"},
		{"offset in hours", "13:05-03", "13:05:00 -3h0m0s"},
		{"offset without a colon", "13:05 +0530", "13:05:00 5h30m0s"},
		{"offset with seconds", "13:05+00:53:28", "13:05:00 53m28s"},
		{"UTC", "13:05 UTC", "13:05:00 0s"},
		{"zeros past the microsecond", "00:00:00.123456000", "00:00:00.123456"},
		{"under half a microsecond", "00:00:00.00000049", "00:00:00 finer"},
		{"half a microsecond", "00:00:00.0000005", "00:00:00 finer up"},
		{"no leap day", "2023-02-29", notReal},
		{"zero date", "0000-00-00", notReal},
		{"hour 24", "24:00:00", notReal},
		{"leap second", "23:59:60", notReal},
		{"empty", "", noMatch},
		{"missing zeros", "2024-2-9", noMatch},
		{"mixed formats", "2024-0229", noMatch},
		{"other separator", "2024-02-29_13:05", noMatch},
		{"hour alone", "2024-02-29T13", noMatch},
		{"point without digits", "13:05:09.", noMatch},
		{"offset past 18 hours", "13:05+18:01", noMatch},
		{"offset of 60 minutes", "13:05+01:60", noMatch},
		{"zone name", "13:05 CET", noMatch},
		{"text after the offset", "13:05Zulu", noMatch},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := show(ParseISO([]byte(c.text))); got != c.want {
				t.Errorf("%q gives %s, want %s", c.text, got, c.want)
			}
		})
	}
}
