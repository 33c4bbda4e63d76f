package convert

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
	"github.com/typejig/typejig/internal/calendar"
	"github.com/typejig/typejig/internal/locale"
	"github.com/typejig/typejig/internal/number"
)

const isoMask = "iso8601"

// epochMasks gives the digits that take each unit to microseconds.
var epochMasks = map[string]int{"epoch_seconds": 6, "epoch_millis": 3, "epoch_micros": 0}

// Infinity clamps to the years 1 and 9999, which every warehouse holds.
const (
	firstDay = -719162
	lastDay  = 2932896
	// maxTimestampDay leaves room for any offset within 64 bits of microseconds.
	maxTimestampDay = math.MaxInt64/calendar.Day - 2
)

var (
	notReal    = &problem{reason: calendar.ErrNotReal.Error(), fix: keepAsText}
	infinite   = &problem{reason: "is not a point in time", fix: keepAsText, near: true}
	tooFine    = &problem{reason: "is finer than a microsecond", fix: keepAsText, near: true}
	tooDistant = &problem{reason: "is outside the range of timestamps", fix: keepAsText, near: true}
	hasTime    = &problem{
		reason: "has a time of day, which a date cannot hold", fix: "choose a timestamp type", near: true,
	}
	hasDateOrZone = &problem{reason: "has a date or an offset, which a time cannot hold", fix: keepAsText, near: true}
	lacksDate     = &problem{reason: "has no date", fix: keepAsText}
	lacksTime     = &problem{reason: "is not a time of day", fix: keepAsText}
	outsideDay    = &problem{
		reason: "is not a time of day from 00:00:00 to 23:59:59.999999", fix: "set type: interval", near: true,
	}
	notInterval = &problem{reason: "is not an interval such as P1DT2H or 100:30:00", fix: keepAsText}
)

type momentReader func(text []byte) (calendar.Moment, error)

func newMomentReader(to schema.Kind, settings schema.Conversion) (momentReader, error) {
	if settings.Mask == isoMask {
		return calendar.ParseISO, nil
	}
	if digits, ok := epochMasks[settings.Mask]; ok {
		if to == schema.Time {
			return nil, badMask(settings.Mask, errors.New("it reads an instant, not a time of day"))
		}
		return epochReader(digits), nil
	}
	mask, err := compileMask(settings)
	switch {
	case err != nil:
		return nil, err
	case to == schema.Time && (!mask.HasTime() || mask.HasDate()):
		return nil, badMask(settings.Mask, errors.New("a time needs a mask that reads a time of day and no date"))
	case to != schema.Time && !mask.HasDate():
		return nil, badMask(settings.Mask, fmt.Errorf("a %s needs a mask that reads a date", to))
	}
	return mask.Parse, nil
}

func compileMask(settings schema.Conversion) (*calendar.Mask, error) {
	in, err := locale.Parse(settings.Locale)
	if err != nil {
		return nil, badLocale(err)
	}
	mask, err := calendar.CompileMask(settings.Mask, in, settings.Lenient)
	if err != nil {
		return nil, badMask(settings.Mask, err)
	}
	return mask, nil
}

func epochReader(digits int) momentReader {
	var n number.Number
	return func(text []byte) (calendar.Moment, error) {
		if !number.Plain.Parse(text, &n) {
			return calendar.Moment{}, calendar.ErrSyntax
		}
		finer := n.Round(digits)
		micros, _ := n.Magnitude(digits)
		m := calendar.At(signed(min(micros, math.MaxInt64), n.Negative))
		m.HasOffset = true
		m.Finer = finer
		return m, nil
	}
}

func momentParser(to schema.Kind, settings schema.Conversion) (parser, error) {
	read, err := newMomentReader(to, settings)
	if err != nil {
		return nil, err
	}
	return parserOfMoments(read, to, settings)
}

func parserOfMoments(read momentReader, to schema.Kind, settings schema.Conversion) (parser, error) {
	fit, err := newMomentFitter(to, settings.TimeZone)
	if err != nil {
		return nil, err
	}
	mismatch := &problem{
		reason: fmt.Sprintf("does not match the mask %q", settings.Mask),
		fix:    "change mask, or set lenient or null_values",
	}
	return func(text []byte, out *vector.Vector) *problem {
		m, err := read(text)
		if err == nil {
			return fit.append(m, out)
		}
		switch p, isProblem := errors.AsType[*problem](err); {
		case isProblem:
			return p
		case errors.Is(err, calendar.ErrNotReal):
			return notReal
		case to != schema.Time && bytes.EqualFold(bytes.TrimPrefix(text, []byte("-")), []byte("infinity")):
			fit.clamp(text[0] == '-', out)
			return infinite
		}
		return mismatch
	}, nil
}

func temporalToTemporal(m schema.Mapping) (step, error) {
	fit, err := newMomentFitter(m.Type.Kind, m.Conversion.TimeZone)
	if err != nil {
		return nil, err
	}
	if m.Source.Type.Kind == schema.Date {
		return func(in *vector.Vector, i int, out *vector.Vector) *problem {
			return fit.append(calendar.Moment{Days: in.Ints[i], HasDate: true}, out)
		}, nil
	}
	instant := m.Source.Type.Kind == schema.TimestampTZ
	return func(in *vector.Vector, i int, out *vector.Vector) *problem {
		moment := calendar.At(in.Ints[i])
		moment.HasOffset = instant
		return fit.append(moment, out)
	}, nil
}

// momentFitter appends moments as one temporal kind.
type momentFitter struct {
	kind    schema.Kind
	zone    calendar.Zone
	skipped *problem
}

func newMomentFitter(kind schema.Kind, zoneName string) (*momentFitter, error) {
	zone, err := calendar.LoadZone(zoneName)
	if err != nil {
		return nil, badZone(err)
	}
	skipped := &problem{reason: "was skipped by the clocks of " + zoneName, fix: "set type: timestamp", near: true}
	return &momentFitter{kind: kind, zone: zone, skipped: skipped}, nil
}

func (f *momentFitter) append(m calendar.Moment, out *vector.Vector) (p *problem) {
	if m.Finer {
		p = tooFine
	}
	if m.RoundsUp {
		m.Micros++
	}
	switch {
	case f.kind == schema.Time:
		return appendTime(m, p, out)
	case !m.HasDate:
		return lacksDate
	case f.kind == schema.Date && !m.HasTime && m.Days == int64(int32(m.Days)):
		out.AppendInt(m.Days)
		return nil
	case max(m.Days, -m.Days) > maxTimestampDay:
		f.clamp(m.Days < 0, out)
		return tooDistant
	}
	micros := m.Wall() - m.Offset
	if f.kind != schema.TimestampTZ && m.HasOffset {
		micros += f.zone.OffsetAt(micros)
	} else if f.kind == schema.TimestampTZ && !m.HasOffset {
		var exists bool
		if micros, exists = f.zone.Instant(micros); !exists {
			p = f.skipped
		}
	}
	if f.kind == schema.Date {
		wall := calendar.At(micros)
		micros = wall.Days
		if wall.Micros != 0 {
			p = hasTime
		}
	}
	out.AppendInt(micros)
	return p
}

func (f *momentFitter) clamp(early bool, out *vector.Vector) {
	edge := calendar.Moment{Days: lastDay, Micros: calendar.Day - 1}
	if early {
		edge = calendar.Moment{Days: firstDay}
	}
	if f.kind == schema.Date {
		out.AppendInt(edge.Days)
		return
	}
	out.AppendInt(edge.Wall())
}

func appendTime(m calendar.Moment, p *problem, out *vector.Vector) *problem {
	if !m.HasTime {
		return lacksTime
	}
	out.AppendInt(min(m.Micros, calendar.Day-1))
	if m.HasDate || m.HasOffset {
		return hasDateOrZone
	}
	return p
}

// parseElapsedTime reads a time as databases send it, where it may lie outside the day.
func parseElapsedTime(text []byte, out *vector.Vector) *problem {
	v, ok := calendar.ParseInterval(text)
	if !ok || v.Months != 0 || v.Days != 0 {
		return lacksTime
	}
	micros := max(0, min(v.Micros, calendar.Day-1))
	out.AppendInt(micros)
	if micros != v.Micros {
		return outsideDay
	}
	return nil
}

func parseInterval(text []byte, out *vector.Vector) *problem {
	v, ok := calendar.ParseInterval(text)
	if !ok {
		return notInterval
	}
	out.Bytes = v.Append(out.Bytes)
	out.EndBytes()
	return nil
}

// AppendInterval spells an interval as vectors and files hold it.
func AppendInterval(text []byte, months, days int32, micros int64) []byte {
	return calendar.Interval{Months: int64(months), Days: int64(days), Micros: micros}.Append(text)
}
