package calendar

import (
	"strings"
	"testing"

	"github.com/typejig/typejig/internal/locale"
)

func compile(t *testing.T, mask, tag string, lenient bool) (*Mask, error) {
	t.Helper()
	in, err := locale.Parse(tag)
	if err != nil {
		t.Fatal(err)
	}
	return CompileMask(mask, in, lenient)
}

type maskCase struct{ name, mask, text, want string }

func checkMasks(t *testing.T, tag string, lenient bool, cases []maskCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			mask, err := compile(t, c.mask, tag, lenient)
			if err != nil {
				t.Fatal(err)
			}
			if got := show(mask.Parse([]byte(c.text))); got != c.want {
				t.Errorf("%q by %q gives %s, want %s", c.text, c.mask, got, c.want)
			}
		})
	}
}

func TestStrictMasks(t *testing.T) {
	checkMasks(t, "en", false, []maskCase{
		{"fixed widths", "yyyy-MM-dd HH:mm:ss", "2024-02-29 13:05:09", "2024-02-29 13:05:09"},
		{"touching fields", "yyyyMMdd", "20240229", "2024-02-29"},
		{"one or two digits", "d/M/yyyy", "5/11/2024", "2024-11-05"},
		{"year alone", "yyyy", "2024", "2024-01-01"},
		{"last two-digit year", "dd.MM.yy", "31.12.68", "2068-12-31"},
		{"first two-digit year", "dd.MM.yy", "01.01.69", "1969-01-01"},
		{"month's name in any case", "d MMM yyyy", "5 SEPTEMBER 2024", "2024-09-05"},
		{"dot after a name", "MMM. d, yyyy", "Mar. 5, 2024", "2024-03-05"},
		{"day of a leap year", "yyyy-DDD", "2024-366", "2024-12-31"},
		{"weekday before 1970", "EEE yyyy-MM-dd", "Sun 1969-07-20", "1969-07-20"},
		{"midnight", "h:mm a", "12:05 AM", "00:05:00"},
		{"noon", "h:mm a", "12:05 p.m.", "12:05:00"},
		{"fraction", "HH:mm:ss.SSS", "13:05:09.025", "13:05:09.025"},
		{"nanoseconds", "HH:mm:ss.SSSSSSSSS", "13:05:09.000001999", "13:05:09.000001 finer up"},
		{"offset", "HH:mmXXX", "13:05-03:30", "13:05:00 -3h30m0s"},
		{"quoted text", "H 'o''clock'", "5 o'clock", "05:00:00"},
		{"apostrophe", "MMM ''yy", "Mar '24", "2024-03-01"},
		{"optional part present", "yyyy-MM-dd['T'HH:mm]", "2024-02-29T13:05", "2024-02-29 13:05:00"},
		{"optional part absent", "yyyy-MM-dd['T'HH:mm]", "2024-02-29", "2024-02-29"},
		{"optional offset absent", "HH:mm[XXX]", "13:05", "13:05:00"},
		{"second of two optional parts", "HH:mm:ss[.SSSSSS][.SSS]", "13:05:09.250", "13:05:09.25"},

		{"30 February", "dd/MM/yyyy", "30/02/2024", notReal},
		{"day 366 of a common year", "yyyy-DDD", "2023-366", notReal},
		{"day 0", "yyyy-DDD", "2023-000", notReal},
		{"wrong weekday", "EEE yyyy-MM-dd", "Mon 2024-03-01", notReal},
		{"hour 24", "HH:mm", "24:00", notReal},
		{"hour 0 of 12", "h:mm a", "0:05 AM", notReal},
		{"hour 13 of 12", "h:mm a", "13:05 PM", notReal},

		{"empty", "MMM yyyy", "", noMatch},
		{"missing zeros", "dd/MM/yyyy", "1/2/2024", noMatch},
		{"other separator", "dd/MM/yyyy", "01-02-2024", noMatch},
		{"letter for a digit", "dd/MM/yyyy", "01/02/2O24", noMatch},
		{"stray space", "dd/MM/yyyy", "01/02/2024 ", noMatch},
		{"half an optional part", "yyyy-MM-dd['T'HH:mm]", "2024-02-29T13", noMatch},
		{"short fraction", "HH:mm:ss.SSS", "13:05:09.2", noMatch},
		{"other text", "H 'Uhr'", "5 Std", noMatch},
	})
}

func TestLenientMasks(t *testing.T) {
	checkMasks(t, "en", true, []maskCase{
		{"separators, zeros and spaces", "dd/MM/yyyy", " 1-2. 2024 ", "2024-02-01"},
		{"T for a space", "yyyy-MM-dd HH:mm", "2024-2-9T3:05", "2024-02-09 03:05:00"},
		{"space for a T", "yyyy-MM-dd'T'HH:mm", "2024-02-09 03:05", "2024-02-09 03:05:00"},
		{"no separator beside a name", "dd-MMM-yyyy", "5Mar2024", "2024-03-05"},
		{"short fraction", "HH:mm:ss.SSS", "13:05:09.2", "13:05:09.2"},
		{"minus of an offset", "HH:mm XXX", "13:05 -03", "13:05:00 -3h0m0s"},
		{"30 February", "dd/MM/yyyy", "30.2.2024", notReal},
		{"no separator between numbers", "dd/MM/yyyy", "01022024", noMatch},
		{"touching fields keep their widths", "yyyyMMdd", "2024129", noMatch},
		{"short year", "dd/MM/yyyy", "1/2/24", noMatch},
	})
}

func TestMasksReadALocalesNames(t *testing.T) {
	checkMasks(t, "fr", false, []maskCase{
		{"abbreviation", "d MMM yyyy", "3 févr. 2024", "2024-02-03"},
		{"upper case", "EEEE d MMMM yyyy", "SAMEDI 3 AOÛT 2024", "2024-08-03"},
		{"start of two names", "d MMM yyyy", "3 jui 2024", noMatch},
		{"English", "d MMM yyyy", "3 Feb 2024", noMatch},
	})
}

func TestMasksSayWhatTheyRead(t *testing.T) {
	type parts struct{ date, time, offset, names bool }
	for text, want := range map[string]parts{
		"yyyy-MM-dd":            {date: true},
		"h a":                   {time: true},
		"d MMM yyyy[ HH:mmXXX]": {date: true, time: true, offset: true, names: true},
	} {
		t.Run(text, func(t *testing.T) {
			m, err := compile(t, text, "", false)
			if err != nil {
				t.Fatal(err)
			}
			got := parts{date: m.HasDate(), time: m.HasTime(), offset: m.HasOffset(), names: m.HasNames()}
			if got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestCompileMaskNamesTheMistake(t *testing.T) {
	for mask, want := range map[string]string{
		"%Y-%m-%d":         "not % codes",
		"YYYY-MM-dd":       "write y for the year",
		"yyyy-mm-dd":       "write M for the month",
		"yyyy-MM-DD":       "write d for the day of the month",
		"yyyy-MM-ddTHH":    "quote it",
		"yyyy-MM-dd HH:MM": "M stands twice",
		"HH:mm z":          "zone names are ambiguous",
		"yyyy Q":           "single quotes",
		"mm:ss":            "larger parts",
		"dd/MM":            "needs its year",
		"yyyy-dd":          "needs its month",
		"hh:mm":            "go together",
		"XXX":              "neither a date nor a time",
		"yyyy-MM-ddd":      "ddd has too many letters",
		"yyyy[-MM":         "brackets do not pair",
		"yyyy]":            "brackets do not pair",
		"yyyy[-MM[-dd]]":   "cannot nest",
		"yyyy 'AD":         "quote is not closed",
	} {
		t.Run(mask, func(t *testing.T) {
			if _, err := compile(t, mask, "", false); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got the error %v, want %q", err, want)
			}
		})
	}
}
