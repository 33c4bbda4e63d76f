package infer

import (
	"math/bits"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/calendar"
	"github.com/typejig/typejig/internal/locale"
)

type dateOrder uint8

const (
	anyOrder dateOrder = iota
	dayFirst
	monthFirst
)

// notDayFirst are the regions where the month or the year comes first, or where usage is mixed.
var notDayFirst = strings.Fields(`
	US AS FM GU MH MP PA PH PR PW UM VI BZ CA GH KE ZA
	AF BT CN HU IR JP KP KR LT MN NP SE TW`)

func orderOf(tag language.Tag) dateOrder {
	base, _ := tag.Base()
	region, confidence := tag.Region()
	switch {
	case !slices.Contains(notDayFirst, region.String()):
		return dayFirst
	case base.String() == "en" && region.String() == "US" && confidence == language.Exact: // not plain "en"
		return monthFirst
	}
	return anyOrder
}

// mask is a spelling of dates or timestamps other than ISO's.
type mask struct {
	*calendar.Mask
	letters string
	kind    schema.Kind
	order   dateOrder
}

// maskSet has a bit for each place in masks.all.
type maskSet uint64

// masks are those that a column is tried against.
type masks struct {
	all   []mask
	every maskSet
	// isoDate and isoTimestamp read some ISO values too. No other does so rightly.
	isoDate, isoTimestamp maskSet
}

const clock24 = " H:mm[:ss][.SSS]"

func newMasks(in locale.Locale) (m masks) {
	for _, separator := range []string{"/", ".", "-"} {
		m.add(strings.ReplaceAll("d/M/yyyy", "/", separator), dayFirst, in)
		m.add(strings.ReplaceAll("M/d/yyyy", "/", separator), monthFirst, in)
		m.add(strings.ReplaceAll("yyyy/M/d", "/", separator), anyOrder, in)
	}
	for _, date := range []string{
		"d MMM yyyy", "d. MMM yyyy", "d-MMM-yyyy", "MMM d, yyyy", "MMM d yyyy",
		"d/M/yy", "M/d/yy", "dd.MM.yy", "d-MMM-yy",
	} {
		m.add(date, anyOrder, in)
	}
	return m
}

// add leaves out a mask with names in a language whose names are not known.
func (m *masks) add(date string, order dateOrder, in locale.Locale) {
	for _, clock := range []string{"", clock24, " h:mm[:ss] a"} {
		compiled, err := calendar.CompileMask(date+clock, in, false)
		if err != nil {
			continue
		}
		added := mask{Mask: compiled, letters: date + clock, kind: schema.Timestamp, order: order}
		bit := maskSet(1) << len(m.all)
		if clock == "" {
			added.kind = schema.Date
		}
		switch added.letters {
		case "yyyy-M-d":
			m.isoDate = bit
		case "yyyy-M-d" + clock24:
			m.isoTimestamp = bit
		}
		m.all = append(m.all, added)
		m.every |= bit
	}
}

// reading returns those of some masks that read a value.
func (m *masks) reading(text []byte, among maskSet) maskSet {
	for rest := among; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(uint64(rest))
		if moment, err := m.all[i].Parse(text); err != nil || moment.Finer {
			among &^= 1 << i
		}
	}
	return among
}
