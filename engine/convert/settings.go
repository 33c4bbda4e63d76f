package convert

import (
	"strings"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/calendar"
	"github.com/typejig/typejig/internal/locale"
)

// CheckSettings returns what is wrong with settings whatever column they meet.
// The kind says what a mask reads; if it is empty, the mask's own letters do.
//
// Deprecated: It serves typejig's own packages, and stays only for programs that already call it.
func CheckSettings(settings schema.Conversion, kind schema.Kind) []error {
	var errs []error
	if _, err := calendar.LoadZone(settings.TimeZone); err != nil {
		errs = append(errs, badZone(err))
	}
	if _, err := locale.Parse(settings.Locale); err != nil {
		errs = append(errs, badLocale(err))
		settings.Locale = ""
	}
	_, isEpoch := epochMasks[settings.Mask]
	isNamed := isEpoch || settings.Mask == isoMask
	var err error
	switch {
	case settings.Mask == "" || kind.IsNumber():
		_, err = numberSyntax(settings)
	case kind.IsTemporal():
		_, err = newMomentReader(kind, settings)
	case isNamed:
	case strings.ContainsAny(settings.Mask, "#0"):
		_, err = numberSyntax(settings)
	default:
		_, err = compileMask(settings)
	}
	if err != nil {
		errs = append(errs, err)
	}
	return errs
}

// Needs reports whether the results of a valid mapping depend on a time zone,
// and whether they depend on a locale's names for months and days.
//
// Deprecated: It serves typejig's own packages, and stays only for programs that already call it.
func Needs(m schema.Mapping) (zone, names bool) {
	from, to := m.Source.Type.Kind, m.Type.Kind
	if !to.IsTemporal() || to == schema.Time {
		return false, false
	}
	wantsInstant := to == schema.TimestampTZ
	masked := m.Conversion.Mask != "" && (IsText(m.Source) || !from.IsTemporal())
	if _, isEpoch := epochMasks[m.Conversion.Mask]; masked && isEpoch {
		return !wantsInstant, false
	}
	if masked && m.Conversion.Mask != isoMask {
		mask, err := compileMask(m.Conversion)
		return err == nil && mask.HasOffset() != wantsInstant, err == nil && mask.HasNames()
	}
	if from.IsTemporal() {
		return (from == schema.TimestampTZ) != wantsInstant, false
	}
	return wantsInstant, false // ISO text may or may not bring its offset
}

// NumberSymbols returns the decimal and grouping symbols of a locale such as "de-CH".
//
// Deprecated: It serves typejig's own packages, and stays only for programs that already call it.
func NumberSymbols(tag string) (decimal, grouping string, err error) {
	in, err := locale.Parse(tag)
	if err != nil {
		return "", "", err
	}
	decimal, grouping = in.Symbols()
	return decimal, grouping, nil
}
