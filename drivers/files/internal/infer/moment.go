package infer

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/calendar"
)

// moments is what is known of a column's values as dates and times.
type moments struct {
	started bool
	// isoKind is empty once a value is not ISO, or not of the others' sort.
	isoKind schema.Kind
	masks   maskSet
}

// noMoments is what a value that is no date or time leaves.
var noMoments = moments{started: true}

func (m *moments) isRefuted() bool { return m.started && m.masks == 0 && m.isoKind == "" }

// observe tries ISO's spellings, and some masks.
func (m *moments) observe(text []byte, rules *Rules, candidates maskSet) {
	if m.isRefuted() {
		return
	}
	kind := isoKindOf(text)
	if !m.started {
		*m = moments{started: true, isoKind: kind, masks: candidates}
	}
	m.isoKind = widerKind(m.isoKind, kind)
	switch masks := &rules.masks; {
	case kind == "":
		m.masks = masks.reading(text, m.masks)
	case kind == schema.Date:
		m.masks &= masks.isoDate
	case len(text) == len(time.DateTime) && text[len(time.DateOnly)] == ' ' && kind == schema.Timestamp:
		m.masks &= masks.isoTimestamp
	default:
		m.masks = masks.reading(text, m.masks&masks.isoTimestamp)
	}
}

func (m *moments) merge(other moments) {
	if !m.started {
		*m = other
	} else if other.started {
		m.isoKind = widerKind(m.isoKind, other.isoKind)
		m.masks &= other.masks
	}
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

// isoKindOf takes only ISO's spellings with hyphens and colons, since 20240102 is as likely a number.
func isoKindOf(text []byte) schema.Kind {
	isTime := len(text) >= len("15:04") && text[2] == ':'
	hasDate := len(text) >= len(time.DateOnly) && text[4] == '-' && text[7] == '-'
	hasClock := len(text) >= len("2006-01-02T15:04") && text[13] == ':'
	if !isTime && (!hasDate || (len(text) > len(time.DateOnly) && !hasClock)) {
		return ""
	}
	switch moment, err := calendar.ParseISO(text); {
	case err != nil, moment.Finer, isTime && moment.HasOffset:
		return ""
	case isTime:
		return schema.Time
	case moment.HasOffset:
		return schema.TimestampTZ
	case moment.HasTime:
		return schema.Timestamp
	}
	return schema.Date
}

func (m *moments) column(rules *Rules) (c schema.Column, found bool) {
	if m.isoKind != "" {
		return typed(m.isoKind), true
	}
	var masks []mask
	for i, candidate := range rules.masks.all {
		if m.masks&(1<<i) != 0 {
			masks = append(masks, candidate)
		}
	}
	if len(masks) > 1 && rules.order != anyOrder {
		masks = slices.DeleteFunc(masks, func(m mask) bool { return m.order != rules.order && m.order != anyOrder })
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
	if i := slices.IndexFunc(masks, func(other mask) bool { return other.order != first.order }); i >= 0 {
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
