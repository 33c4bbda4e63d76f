package infer

import (
	"fmt"

	"github.com/typejig/typejig/engine/schema"
)

// styled is what is known of a column's values as numbers, under each of the rules' styles.
type styled [3]numbers

// observe returns the value's scale under the first style that may still serve, and whether there is one.
func (s *styled) observe(text []byte, rules *Rules) (scale int, isPossible bool) {
	for i := range rules.styles {
		n := &s[i]
		if n.has(refuted) {
			continue
		}
		if own := n.observe(text, &rules.styles[i]); !isPossible && !n.has(refuted) {
			scale, isPossible = own, true
		}
	}
	return scale, isPossible
}

func (s *styled) merge(other *styled) {
	for i := range s {
		s[i].merge(other[i])
	}
}

// firstStyle returns the first that reads every value, or -1.
func (s *styled) firstStyle(rules *Rules) int {
	for i := range rules.styles {
		if s[i].areNumbers() {
			return i
		}
	}
	return -1
}

// haveDecimalPoints reports whether the first style reads the values, and finds decimals in them.
func (s *styled) haveDecimalPoints() bool { return s[0].areNumbers() && s[0].scale > 0 }

// needDecimalComma reports whether only the second style reads the values, and finds decimals in them.
func (s *styled) needDecimalComma() bool {
	return !s[0].areNumbers() && s[1].areNumbers() && s[1].scale > 0
}

// column needs a style that reads every value. commaCountry says that the file is known to come from one.
func (s *styled) column(rules *Rules, commaCountry bool) schema.Column {
	const twoReadings = "in numbers such as 1,234 or 1.234 the mark could group thousands or start the decimals, " +
		"so they stay text"
	chosen := s.firstStyle(rules)
	if rules.locale == "" {
		point, comma := &s[0], &s[1]
		mayBeGrouped := point.usesOwnGrouping() || (comma.usesOwnGrouping() && commaCountry)
		if (chosen == 0 && comma.areNumbers() && mayBeGrouped) || (chosen == 1 && comma.scale == 0) {
			const fix = "set read.locale, such as en-US or de, or give the column a type and a locale"
			return advised("ambiguous_number", twoReadings, fix)
		}
	} else if chosen == 1 && len(rules.styles) > 2 && s[2].areNumbers() {
		const fix = `%s writes neither with a point: give the column a type, and decimal_symbol or grouping_symbol: "."`
		return advised("ambiguous_number", twoReadings, fmt.Sprintf(fix, rules.locale))
	}
	style := &rules.styles[chosen]
	column := s[chosen].column(style)
	hasOtherGrouping := s[chosen].grouped > 1
	if rules.locale != "" && chosen == 0 && column.Type.Kind.IsNumber() && !hasOtherGrouping {
		// The next file may have larger numbers.
		column.Spelling.DecimalSymbol, column.Spelling.GroupingSymbol = style.decimal, style.groupings[0].symbol
	}
	return column
}
