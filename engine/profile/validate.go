package profile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
)

// warningCodes are the findings that accept can silence.
var warningCodes = []string{
	"ambiguous_date", "ambiguous_number", "bool_conversion", "currency_amounts", "drop_lost", "key_dropped",
	"key_nullable", "key_type_change", "lossy", "missing_locale", "missing_number_format", "missing_zone",
	"mostly_dates", "mostly_numbers", "narrowing", "native_type", "number_spellings", "redact_lost", "shadowed_rule",
	"unsupported", "unused_setting",
}

var typeKeys = []string{"length", "precision", "scale", "type"}

// check reports what is wrong or risky about a column's mapping.
func (c *column) check(m schema.Mapping) {
	c.checkAdvice(m)
	c.checkPolicy(m)
	if c.primaryKey {
		c.checkKey(m)
	}
	parsed := convert.Parsed(m)
	if len(c.layers) == 0 || !c.checkConvertible(parsed) {
		return
	}
	c.checkTruths(m)
	c.checkRewritten(m)
	if c.added != nil {
		c.checkAdded(m)
		return
	}
	c.checkSettings(parsed)
	from, to := c.source.Type, parsed.Type
	culprit := c.parsing().decider(typeKeys...)
	if (from.Kind == schema.Bool) != (to.Kind == schema.Bool) && culprit != nil {
		message := fmt.Sprintf("%s becomes %s", from, to)
		c.warn(culprit.blame("type"), "bool_conversion", message, "if that is meant, add accept: [bool_conversion]")
	}
	if culprit != nil && narrows(c.source, to) && !culprit.sizesOnPurpose {
		message := fmt.Sprintf("%s does not hold every %s", to, cmp.Or(c.source.Native, from.String()))
		fix := "values that do not fit follow on_misfit; widen the type, or add accept: [narrowing]"
		if from.Kind == schema.Bool {
			fix = "give it shorter words, such as true_values: [Y] and false_values: [N]"
		}
		c.warn(culprit.blame(typeKeys...), "narrowing", message, fix)
	}
}

// checkAdvice passes on what the source says of a column whose type nothing has set.
func (c *column) checkAdvice(m schema.Mapping) {
	advice := c.source.Advice
	switch {
	case advice == nil || c.Type != nil || advice.Code == "lossy":
	case m.Conversion.Redact == "":
		c.warn(cause{}, advice.Code, advice.Message, advice.Fix)
	case m.Conversion.Redact == schema.Hash && strings.HasPrefix(advice.Code, "ambiguous"):
		// What inference says of a column quotes its values.
		c.warn(cause{}, advice.Code, "the values have two readings, so they are hashed as they are written",
			"give the column a type, with a mask or a locale")
	}
}

func (c *column) checkConvertible(m schema.Mapping) bool {
	if m.Type.Kind.IsNested() {
		m.Members = slices.Clone(m.Members)
		for i, member := range m.Members {
			m.Members[i] = schema.Unchanged(member.Source) // each member is checked by itself
		}
	}
	_, err := convert.New(m)
	if setting, ok := errors.AsType[*convert.SettingError](err); ok {
		c.fail(c.parsing().blame(setting.Key, "type"), setting.Code, setting.Message, "")
	}
	return err == nil
}

func (c *column) checkSettings(m schema.Mapping) {
	settings, culprit := m.Conversion, c.parsing().blame("mask", "type")
	if culprit.layer == nil {
		return
	}
	isText := convert.IsText(c.source) && c.source.Type.Kind.IsText()
	if isText && m.Type.Kind.IsNumber() && !hasNumberFormat(settings) {
		message := fmt.Sprintf(
			"text becomes %s with no mask, symbols or locale, so only plain numbers such as -1234.5 are read", m.Type)
		c.warn(culprit, "missing_number_format", message, `set locale, a mask, or decimal_symbol: "."`)
	}
	needsZone, needsNames := convert.Needs(m)
	if needsZone && settings.TimeZone == "" {
		message := fmt.Sprintf("the conversion to %s depends on a time zone, and takes UTC", m.Type)
		c.warn(culprit, "missing_zone", message, "set time_zone")
	}
	if needsNames && settings.Locale == "" {
		c.warn(culprit, "missing_locale", "the mask reads names of months or days, and takes English", "set locale")
	}
}

func hasNumberFormat(c schema.Conversion) bool {
	return cmp.Or(c.Mask, c.DecimalSymbol, c.GroupingSymbol, c.CurrencySymbol, c.Locale) != ""
}

func (c *column) checkKey(m schema.Mapping) {
	if m.Conversion.OnMisfit.Alters() {
		message := fmt.Sprintf("on_misfit: %s would change a primary key's values", m.Conversion.OnMisfit)
		c.fail(c.blame("on_misfit"), "misfit_on_key", message,
			`set on_misfit: fail for the column, or add when: "!primary_key" to the rule`)
	}
	if isTrue(c.Nullable) {
		const fix = `add when: "!primary_key" to the rule`
		c.warn(c.blame("nullable"), "key_nullable", "a primary key stays NOT NULL", fix)
	}
	from, to := c.source.Type, m.Type
	if from.Length == 0 {
		to.Length = 0 // sizing a key that had no length leaves its type alone
	}
	if !from.Equal(to) && c.added == nil && m.Conversion.Redact != schema.Cover {
		message := fmt.Sprintf("the primary key changes from %s to %s", from, m.Type)
		c.warn(cmp.Or(c.blame("redact"), c.blame(typeKeys...)), "key_type_change", message,
			"change the columns that refer to it too, and add accept: [key_type_change]")
	}
}

func (c *column) checkPolicy(m schema.Mapping) {
	switch {
	case m.Fidelity == schema.Unsupported:
		message := fmt.Sprintf("no native rule covers %s", c.source.Native)
		const fix = "set type: string to export its text"
		if c.Policy.AllowUnsupported {
			c.warn(cause{}, "unsupported", message, fix)
		} else {
			c.fail(cause{}, "unsupported", message, fix)
		}
	case m.Conversion.OnMisfit.Alters() || c.source.Fidelity == schema.Lossy:
		message := fmt.Sprintf("%s does not keep every value", c.source.Native)
		if advice := c.source.Advice; advice != nil && advice.Code == "lossy" {
			message = advice.Message
		}
		if m.Conversion.OnMisfit.Alters() {
			message = fmt.Sprintf("on_misfit: %s may change values", m.Conversion.OnMisfit)
		}
		if c.Policy.FailLossy {
			const fix = "the project's policy refuses lossy columns: set on_misfit: fail, or policy: {lossy: warn}"
			c.fail(c.blame("on_misfit"), "lossy", message, fix)
		} else {
			c.warn(c.blame("on_misfit"), "lossy", message, "add accept: [lossy] if that is meant")
		}
	}
}

// narrows reports whether a type holds fewer values than the source's does.
func narrows(source schema.Column, to schema.Type) bool {
	from := source.Type
	switch {
	case from.Kind.HasLength() && to.Kind.HasLength():
		return to.Length > 0 && (from.Length == 0 || to.Length < from.Length)
	case from.Kind == schema.String && to.Kind.IsNumber():
		return !convert.IsText(source) // an unbounded numeric
	case from.Kind.IsNumber() && to.Kind.IsNumber():
		return !to.Holds(from)
	case from.Kind == schema.Bool && to.Kind.IsText():
		return to.Length > 0 && to.Length < len("false")
	case to.Kind == schema.Date:
		return from.Kind == schema.Timestamp || from.Kind == schema.TimestampTZ
	}
	return from.Kind == schema.Interval && to.Kind == schema.Time
}
