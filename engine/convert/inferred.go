package convert

import (
	"cmp"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
	"github.com/typejig/typejig/internal/ascii"
	"github.com/typejig/typejig/internal/calendar"
	"github.com/typejig/typejig/internal/number"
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
	settings, inferred := m.Conversion, m.Source.Type
	if !inferred.Kind.IsNumber() || m.Source.Proven || settings.Mask != "" || settings.Lenient {
		return parse
	}
	// Whole numbers have not shown what a point means, nor that a plus is a sign.
	hasSymbols := cmp.Or(settings.Locale, settings.DecimalSymbol, settings.GroupingSymbol) != ""
	pointUnknown := inferred.Kind.IsInteger() && !hasSymbols
	takesPlus := inferred.Scale > 0 || inferred.Kind.IsFloat()
	return func(text []byte, out *vector.Vector) *problem {
		unsigned, hasPlus := text, false
		if len(text) > 1 && (text[0] == '-' || text[0] == '+') {
			unsigned, hasPlus = text[1:], text[0] == '+'
		}
		switch {
		case number.IsCode(unsigned), hasPlus && (!takesPlus || number.IsPhone(unsigned)):
			return looksLikeCode
		case pointUnknown && mayBeGrouped(unsigned):
			return twoReadings
		}
		return parse(text, out)
	}
}

// mayBeGrouped reports whether the text after a sign is spelled like 2.000.
func mayBeGrouped(unsigned []byte) bool {
	whole := ascii.LeadingDigits(unsigned)
	rest := unsigned[whole:]
	endsInGroup := len(rest) == len(".000") && rest[0] == '.' && ascii.LeadingDigits(rest[1:]) == 3
	return endsInGroup && whole > 0 && whole <= 3 && unsigned[0] != '0'
}

// inferredISOParser reads ISO text that has an offset just if the source's kind is an instant.
func inferredISOParser(m schema.Mapping) (parser, error) {
	to, settings := m.Type.Kind, m.Conversion
	settings.Mask = isoMask
	if settings.TimeZone != "" || to == schema.Time || m.Source.Proven {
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
