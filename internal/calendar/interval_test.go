package calendar

import (
	"math"
	"testing"
)

func TestIntervalsAreSpelledAsTheyAreRead(t *testing.T) {
	for text, v := range map[string]Interval{
		"PT0S":                      {},
		"P1Y2M":                     {Months: 14},
		"P-1Y-2M":                   {Months: -14},
		"PT2000H":                   {Micros: 2000 * Hour},
		"PT-0.5S":                   {Micros: -Second / 2},
		"P1M-2DT0.000003S":          {Months: 1, Days: -2, Micros: 3},
		"P3DT4H5M6.5S":              {Days: 3, Micros: 4*Hour + 5*Minute + 6*Second + Second/2},
		"PT2562047788H54.775807S":   {Micros: math.MaxInt64},
		"PT-2562047788H-54.775808S": {Micros: math.MinInt64},
	} {
		t.Run(text, func(t *testing.T) {
			if got := string(v.Append(nil)); got != text {
				t.Errorf("it is spelled %s", got)
			}
			if got, ok := ParseInterval([]byte(text)); !ok || got != v {
				t.Errorf("it is read as %+v, %t", got, ok)
			}
		})
	}
}

func TestParseIntervalReadsOtherSpellings(t *testing.T) {
	for text, want := range map[string]Interval{
		"P2W":          {Days: 14},
		"-P1M-2DT1M":   {Months: -1, Days: 2, Micros: -Minute},
		"PT90M":        {Micros: 90 * Minute},
		"1:30":         {Micros: 90 * Minute},
		"-100:30:00.5": {Micros: -(100*Hour + 30*Minute + Second/2)},
	} {
		t.Run(text, func(t *testing.T) {
			if got, ok := ParseInterval([]byte(text)); !ok || got != want {
				t.Errorf("got %+v, %t; want %+v", got, ok, want)
			}
		})
	}
}

func TestParseIntervalRefuses(t *testing.T) {
	for name, text := range map[string]string{
		"empty":                    "",
		"no parts":                 "P",
		"no time after T":          "P1DT",
		"no unit":                  "P1",
		"hours before T":           "P1H",
		"days after T":             "PT1D",
		"part of a day":            "P1.5D",
		"finer than a microsecond": "PT0.0000001S",
		"months past 32 bits":      "P2147483648M",
		"days past 32 bits":        "P2147483648D",
		"hours past 64 bits":       "PT2562047789H",
		"sum past 64 bits":         "PT2562047788H55S",
		"sixty minutes":            "1:60",
		"fine elapsed time":        "1:00:00.0000001",
		"words":                    "1 day",
	} {
		t.Run(name, func(t *testing.T) {
			if got, ok := ParseInterval([]byte(text)); ok {
				t.Errorf("%q is read as %+v", text, got)
			}
		})
	}
}
