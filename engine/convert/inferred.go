package convert

import (
	"cmp"

	"github.com/typejig/typejig/engine/convert/internal/calendar"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
	"github.com/typejig/typejig/internal/ascii"
)

// A published export keeps the types that were inferred from an earlier file. These
// guards make a misfit of a later value that inference would not have read that way.

const (
	inferAnew = "publish again, which infers the type anew"
	setZone   = "set time_zone, and publish again"
)

var (
	looksLikeCode = &problem{reason: "is spelled like a code, which a number would not give back", fix: inferAnew}
	twoReadings   = &problem{
		reason: "could have its thousands grouped or three decimals",
		fix:    "set locale or decimal_symbol, and publish again",
	}
	offsetAppears = &problem{reason: "has an offset, unlike the values that the type was inferred from", fix: setZone}
	offsetMissing = &problem{reason: "has no offset, unlike the values that the type was inferred from", fix: setZone}
)

func guardNumbers(parse parser, m schema.Mapping) parser {
	settings := m.Conversion
	if !m.Source.Type.Kind.IsNumber() || settings.Mask != "" || settings.Lenient {
		return parse
	}
	// Whole numbers have not shown what a point means.
	hasSymbols := cmp.Or(settings.Locale, settings.DecimalSymbol, settings.GroupingSymbol) != ""
	pointUnknown := m.Source.Type.Kind.IsInteger() && !hasSymbols
	return func(text []byte, out *vector.Vector) *problem {
		digits := text
		if len(digits) > 0 && digits[0] == '-' {
			digits = digits[1:]
		}
		count := ascii.LeadingDigits(digits)
		switch whole, rest := digits[:count], digits[count:]; {
		case isCode(whole, rest):
			return looksLikeCode
		case pointUnknown && mayBeGrouped(whole, rest):
			return twoReadings
		}
		return parse(text, out)
	}
}

// isCode reports whether leading digits and the text after them are spelled like +4915, 00420 or 12E3.
func isCode(whole, rest []byte) bool {
	if len(whole) == 0 {
		return len(rest) > 1 && rest[0] == '+'
	}
	leadingZero := len(whole) > 1 && whole[0] == '0'
	return leadingZero || (len(rest) > 1 && rest[0]|0x20 == 'e' && ascii.IsDigit(rest[1]))
}

// mayBeGrouped reports whether leading digits and the text after them are spelled like 2.000.
func mayBeGrouped(whole, rest []byte) bool {
	return len(rest) == len(".000") && rest[0] == '.' && ascii.LeadingDigits(rest[1:]) == 3 &&
		len(whole) > 0 && len(whole) <= 3 && whole[0] != '0'
}

// inferredISOParser reads ISO text that has an offset just if the source's kind is an instant.
func inferredISOParser(m schema.Mapping) (parser, error) {
	to, settings := m.Type.Kind, m.Conversion
	settings.Mask = isoMask
	if settings.TimeZone != "" || to == schema.Time {
		return momentParser(to, settings)
	}
	instants := m.Source.Type.Kind == schema.TimestampTZ
	return parserOfMoments(func(text []byte) (calendar.Moment, error) {
		moment, err := calendar.ParseISO(text)
		switch {
		case err != nil || moment.HasOffset == instants:
			return moment, err
		case instants:
			return moment, offsetMissing
		}
		return moment, offsetAppears
	}, to, settings)
}
