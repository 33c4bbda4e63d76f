package infer

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/typejig/typejig/engine/schema"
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
	*probe
	letters string
	kind    schema.Kind
	order   dateOrder
}

func newMasks(locale string) (masks []*mask) {
	add := func(date string, order dateOrder) {
		for _, clock := range []string{"", " H:mm[:ss][.SSS]", " h:mm[:ss] a"} {
			m := &mask{letters: date + clock, kind: schema.Timestamp, order: order}
			if clock == "" {
				m.kind = schema.Date
			}
			if m.probe = newProbe(m.kind, schema.Conversion{Mask: m.letters, Locale: locale}); m.probe != nil {
				masks = append(masks, m)
			}
		}
	}
	for _, separator := range []string{"/", ".", "-"} {
		add(strings.ReplaceAll("d/M/yyyy", "/", separator), dayFirst)
		add(strings.ReplaceAll("M/d/yyyy", "/", separator), monthFirst)
		add(strings.ReplaceAll("yyyy/M/d", "/", separator), anyOrder)
	}
	for _, date := range []string{
		"d MMM yyyy", "d. MMM yyyy", "d-MMM-yyyy", "MMM d, yyyy", "MMM d yyyy",
		"d/M/yy", "M/d/yy", "dd.MM.yy", "d-MMM-yy",
	} {
		add(date, anyOrder)
	}
	return masks
}

// moments is what is known of a column's values as dates and times.
type moments struct {
	started bool
	// isoKind is empty once a value is not ISO, or not of the others' sort.
	isoKind schema.Kind
	masks   []*mask
}

func (m *moments) observe(text []byte, rules *Rules, masks []*mask) {
	if m.started && m.isoKind == "" && len(m.masks) == 0 {
		return
	}
	kind := isoKindOf(text)
	if kind != "" && !rules.iso[kind].reads(text) {
		kind = ""
	}
	if !m.started {
		m.started, m.isoKind = true, kind
		if bytes.ContainsAny(text, "/.- ") && bytes.ContainsAny(text, "0123456789") {
			m.masks = slices.Clone(masks)
		}
	}
	m.isoKind = widerKind(m.isoKind, kind)
	if kind == "" {
		m.masks = slices.DeleteFunc(m.masks, func(candidate *mask) bool { return !candidate.reads(text) })
		return
	}
	// An ISO value suits only the masks that start with yyyy-, and ISO is the better reading.
	m.masks = slices.DeleteFunc(m.masks, func(candidate *mask) bool {
		return !strings.HasPrefix(candidate.letters, "yyyy-") || !candidate.reads(text)
	})
}

// widerKind never mixes instants with wall clocks.
func widerKind(a, b schema.Kind) schema.Kind {
	switch {
	case a == b:
		return a
	case (a == schema.Date && b == schema.Timestamp) || (a == schema.Timestamp && b == schema.Date):
		return schema.Timestamp
	}
	return ""
}

func isoKindOf(text []byte) schema.Kind {
	const dateLength = len("2006-01-02")
	switch {
	case len(text) >= len("15:04") && text[2] == ':':
		return schema.Time
	case len(text) < dateLength || text[4] != '-' || text[7] != '-':
		return ""
	case len(text) == dateLength:
		return schema.Date
	case len(text) < len("2006-01-02T15:04") || text[13] != ':':
		return ""
	}
	for _, c := range text[dateLength+1:] {
		if c > ':' || c == '+' || c == '-' {
			return schema.TimestampTZ
		}
	}
	return schema.Timestamp
}

func (m *moments) column(rules *Rules) (c schema.Column, found bool) {
	if m.isoKind != "" {
		return typed(m.isoKind), true
	}
	masks := m.masks
	if len(masks) > 1 && rules.order != anyOrder {
		inOtherOrder := func(m *mask) bool { return m.order != rules.order && m.order != anyOrder }
		masks = slices.DeleteFunc(slices.Clone(masks), inOtherOrder)
	}
	if len(masks) == 0 {
		return c, false
	}
	first := masks[0]
	fix := fmt.Sprintf("set type: %s and mask: %q", first.kind, first.letters)
	if !strings.Contains(first.letters, "yyyy") {
		const noCentury = "the values look like dates without a century, so they stay text"
		return advised("ambiguous_date", noCentury, fix+" or another that suits them"), true
	}
	if i := slices.IndexFunc(masks, func(other *mask) bool { return other.order != first.order }); i >= 0 {
		return advised("ambiguous_date", "the dates could have the day or the month first, so they stay text",
			fmt.Sprintf("%s or %q, or set read.locale to one such as en-GB or en-US", fix, masks[i].letters)), true
	}
	c = typed(first.kind)
	c.Spelling.Mask = first.letters
	if strings.Contains(first.letters, "MMM") {
		c.Spelling.Locale = rules.locale
	}
	return c, true
}
