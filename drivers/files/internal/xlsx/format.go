package xlsx

import (
	"regexp"
	"strings"
)

// format is what a number format makes of a number.
type format uint8

const (
	plainFormat format = iota
	dateFormat
	dateTimeFormat
	timeFormat
	elapsedFormat
	// dateOrTimeFormat is a built-in format that shows a date in some East Asian locales and a time in others.
	dateOrTimeFormat
)

// maxCodeBytes is more than the 255 characters that Excel allows a format's code.
const maxCodeBytes = 1 << 10

// builtInFormat classifies the formats that have no code in the file. Ids from 27 are East Asian, and from 71 Thai.
func builtInFormat(id int) format {
	switch id {
	case 14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58, 71, 72, 73, 74, 81:
		return dateFormat
	case 22, 77:
		return dateTimeFormat
	case 18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80:
		return timeFormat
	case 46, 79:
		return elapsedFormat
	case 34, 35, 52, 53, 55, 56:
		return dateOrTimeFormat
	}
	return plainFormat
}

var (
	// These are quoted text, an escaped character, padding, and a colour, condition or locale in brackets.
	// The parser that excelize uses is no help here: it takes some quoted text for codes.
	decoration     = regexp.MustCompile(`(?s)"[^"]*"?|[\\_*].|\[[^\]]*\]`)
	elapsedUnit    = regexp.MustCompile(`^\[(h+|m+|s+)\]$`)
	secondFraction = regexp.MustCompile(`(s\]?)[ .,]+0+`)
	halfOfDay      = regexp.MustCompile(`am/pm|a/p|上午/下午`)
	// Some writers store General in the user's language.
	numberCode = regexp.MustCompile(`[0#?]|general|standard|^ *g/`)
	// Beside years, days and names of months, these are years of an era, Buddhist years and Japanese weekdays.
	dateCode = regexp.MustCompile(`[yd]|mmm|\b(g*e+|g+|bb+|aaa+)\b`)
)

// parseFormat classifies a format's code by the first of its sections that shows the value.
func parseFormat(code string) format {
	code = strings.ToLower(code[:min(len(code), maxCodeBytes)])
	code = decoration.ReplaceAllStringFunc(code, func(found string) string {
		if elapsedUnit.MatchString(found) {
			return found
		}
		return " "
	})
	for section := range strings.SplitSeq(code, ";") {
		if found, showsValue := parseSection(section); showsValue {
			return found
		}
	}
	return plainFormat
}

func parseSection(section string) (found format, showsValue bool) {
	section = secondFraction.ReplaceAllString(section, "$1")
	section = halfOfDay.ReplaceAllString(section, "h")
	showsTime := strings.ContainsAny(section, "hs")
	// An m is minutes only beside hours or seconds.
	showsMonth := !showsTime && strings.Contains(section, "m")
	showsDate := showsMonth || dateCode.MatchString(section)
	isElapsed := strings.Contains(section, "]")
	switch {
	case numberCode.MatchString(section) && !strings.Contains(section, "yy"):
		return plainFormat, true
	case isElapsed:
		return elapsedFormat, true
	case showsDate && showsTime:
		return dateTimeFormat, true
	case showsDate:
		return dateFormat, true
	case showsTime:
		return timeFormat, true
	}
	return plainFormat, false
}
