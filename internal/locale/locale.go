// Package locale gives the CLDR facts that parsing needs: number symbols, and
// the names of months and days. It never looks at the host's locale.
package locale

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/go-playground/locales"
	"github.com/go-playground/locales/da"
	"github.com/go-playground/locales/de"
	"github.com/go-playground/locales/en"
	"github.com/go-playground/locales/es"
	"github.com/go-playground/locales/fr"
	"github.com/go-playground/locales/it"
	"github.com/go-playground/locales/nb"
	"github.com/go-playground/locales/nl"
	"github.com/go-playground/locales/pt"
	"github.com/go-playground/locales/sv"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var calendars = map[string]func() locales.Translator{
	"da": da.New, "de": de.New, "en": en.New, "es": es.New, "fr": fr.New,
	"it": it.New, "nb": nb.New, "nl": nl.New, "pt": pt.New, "sv": sv.New,
}

// Locale is a language, and perhaps a region.
type Locale struct{ tag language.Tag }

// Parse reads a tag such as "de" or "pt-BR". The empty tag is English.
func Parse(tag string) (Locale, error) {
	if tag == "" {
		return Locale{language.English}, nil
	}
	parsed, err := language.Parse(tag)
	if err != nil || parsed.IsRoot() {
		return Locale{}, fmt.Errorf("unknown locale %q: write a tag such as en-US, de or pt-BR", tag)
	}
	return Locale{parsed}, nil
}

// Symbols returns the locale's decimal and grouping symbols.
func (l Locale) Symbols() (decimal, grouping string) {
	sample := message.NewPrinter(l.tag).Sprintf("%.1f", 1234567.5)
	symbols := strings.FieldsFunc(sample, unicode.IsDigit)
	if len(symbols) == 1 {
		return symbols[0], ""
	}
	return symbols[len(symbols)-1], symbols[0]
}

// Name is one spelling of a month (1 to 12) or a weekday (0 is Sunday).
type Name struct {
	Text  string
	Value int
}

// Names returns the spellings of the months and weekdays, longest first.
func (l Locale) Names() (months, weekdays []Name, err error) {
	base, _ := l.tag.Base()
	calendar, ok := calendars[base.String()]
	if !ok {
		return nil, nil, fmt.Errorf("month and day names are known in %s, but not in %s",
			strings.Join(slices.Sorted(maps.Keys(calendars)), ", "), base)
	}
	c := calendar()
	months = spellings(c.MonthsWide(), c.MonthsAbbreviated(), 1)
	weekdays = spellings(c.WeekdaysWide(), c.WeekdaysAbbreviated(), 0)
	return months, weekdays, nil
}

// spellings lists full names, abbreviations with and without a dot, and each
// name's first three letters where they tell it from the others.
func spellings(full, abbreviated []string, first int) []Name {
	var names []Name
	for i := range full {
		short := []string{strings.TrimSuffix(abbreviated[i], ".")}
		letters := []rune(full[i])
		prefix := string(letters[:min(3, len(letters))])
		sharesPrefix := func(other string) bool { return other != full[i] && strings.HasPrefix(other, prefix) }
		if !slices.ContainsFunc(full, sharesPrefix) {
			short = append(short, prefix)
		}
		names = append(names, Name{Text: full[i], Value: first + i})
		for _, text := range short {
			names = append(names, Name{Text: text, Value: first + i}, Name{Text: text + ".", Value: first + i})
		}
	}
	slices.SortStableFunc(names, func(a, b Name) int { return len(b.Text) - len(a.Text) })
	return names
}
