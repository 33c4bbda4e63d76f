package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/typejig/typejig/engine/schema"
)

// The spellings that undo an earlier case or redact.
var (
	keepsCase      = []string{"keep", "none", "false", ""}
	redactsNothing = []string{"none", "false", ""}
)

func (t *Target) letterCase() schema.LetterCase {
	if t.Case == nil || slices.Contains(keepsCase, strings.ToLower(*t.Case)) {
		return ""
	}
	return schema.LetterCase(strings.ToLower(*t.Case))
}

func (t *Target) redaction() schema.Redaction {
	if t.Redact == nil || slices.Contains(redactsNothing, strings.ToLower(*t.Redact)) {
		return ""
	}
	return schema.Redaction(strings.ToLower(*t.Redact))
}

// keptCharacters is how many of a value's own characters its redaction leaves.
func (t *Target) keptCharacters() int {
	if t.KeepLast == nil || t.redaction() != schema.Cover {
		return 0
	}
	return *t.KeepLast
}

func (t *Target) setsTruths() bool { return t.TrueValues != nil || t.FalseValues != nil }

func (a attribute) isTruth() bool { return a.key == "true_values" || a.key == "false_values" }

func (l *layer) checkRewriting(report *faults) {
	t := &l.target
	if !slices.Contains([]schema.LetterCase{"", schema.LowerCase, schema.UpperCase}, t.letterCase()) {
		report.on("case").fail("bad_setting", fmt.Sprintf("unknown case %q", *t.Case), "write lower, upper or keep")
	}
	if !slices.Contains([]schema.Redaction{"", schema.Hash, schema.Cover}, t.redaction()) {
		message := fmt.Sprintf("unknown redact %q", *t.Redact)
		report.on("redact").fail("bad_setting", message, "write hash, cover or none")
	}
	if t.KeepLast != nil && *t.KeepLast < 0 {
		report.on("keep_last").fail("bad_setting", "keep_last is negative", "write how many characters stay, such as 4")
	}
}

// parsing returns the attributes by which the source's values are read.
func (m *merged) parsing() *merged { return cmp.Or(m.via, m) }

func (m *merged) isBoolAsText() bool {
	from := m.source.Kind
	if m.via != nil {
		from = m.via.typ.Kind
	}
	return from == schema.Bool && m.typ.Kind.IsText()
}

// chooseConversion gives a mapping its settings and, if it is redacted, the type that follows from that.
func (c *column) chooseConversion(m *schema.Mapping) {
	// One odd row changes an inferred type, and must not change how the others are redacted.
	if c.redactsInferred() && (c.redaction() == schema.Cover || m.Type.Kind == schema.JSON) {
		m.Type = schema.Type{Kind: schema.String}
	}
	own, parsed := c.Target, m.Type
	writesWords := c.isBoolAsText() && own.setsTruths()
	if writesWords {
		parsed = schema.Type{Kind: schema.Bool}
	}
	if parsed.Kind.IsText() || writesWords {
		own.TrueValues, own.FalseValues = nil, nil
	}
	if c.via != nil {
		parsed = c.via.effectiveType()
	}
	settings := inheritedSpelling(c.source, parsed.Kind)
	if c.via != nil {
		own = own.withoutUnsuited(m.Type.Kind)
		settings = c.via.conversion(settings)
	}
	settings = own.conversion(settings)
	if isISOText := c.added != nil && c.source.Type.Kind == schema.String && parsed.Kind.IsTemporal(); isISOText {
		settings.Mask = cmp.Or(settings.Mask, "iso8601")
	}
	if writesWords {
		settings.TrueText, settings.FalseText = firstOr(c.TrueValues, "true"), firstOr(c.FalseValues, "false")
	}
	if m.Type.Kind.IsText() {
		settings.Case = c.letterCase()
	}
	if settings.Redact = c.redaction(); settings.Redact != "" {
		m.Type = redactedType(m.Type, settings.Redact)
		settings.KeepLast = c.keptCharacters()
	}
	if settings.Redact == schema.Hash {
		settings.KeyFingerprint = c.KeyFingerprint
	}
	// A list or a struct is redacted whole, as its text.
	if m.Type.Kind.IsText() && !parsed.Kind.IsText() && !parsed.Kind.IsNested() {
		settings.Via = &parsed
	}
	m.Conversion = settings
}

func (c *column) redactsInferred() bool {
	return c.redaction() != "" && c.Type == nil && c.source.Form != schema.TypedForm
}

// checkRewritten warns of settings that hide less, or less steadily, than they seem to.
func (c *column) checkRewritten(m schema.Mapping) {
	if l := c.by["keep_last"]; l != nil && c.redaction() != schema.Cover && l.target.redaction() != schema.Cover {
		const message = "keep_last does nothing without redact: cover"
		c.warn(l.blame("keep_last"), "unused_setting", message, "add that, or remove it")
	}
	// Each of these can also be what one row has made of whole numbers or dates.
	dependsOnRows := []schema.Kind{schema.Decimal, schema.Float64, schema.Timestamp}
	if via := m.Conversion.Via; c.redactsInferred() && via != nil && slices.Contains(dependsOnRows, via.Kind) {
		message := fmt.Sprintf("its type is inferred as %s, so other rows decide what text is hashed", via)
		const fix = "give it a type, or type: string to hash it as it is written"
		c.warn(c.blame("redact"), "native_type", message, fix)
	}
}

func (t Target) withoutUnsuited(kind schema.Kind) Target {
	for _, a := range attributes {
		if !a.suits(kind) {
			a.copy(&t, &Target{})
		}
	}
	return t
}

func redactedType(t schema.Type, redaction schema.Redaction) schema.Type {
	switch {
	case redaction == schema.Hash:
		return schema.Type{Kind: schema.String, Length: schema.HashLength}
	case t.Kind.IsText():
		return schema.Type{Kind: schema.String, Length: t.Length}
	}
	return schema.Type{Kind: schema.String}
}

func firstOr(values *[]string, fallback string) string {
	if values == nil || len(*values) == 0 {
		return fallback
	}
	return (*values)[0]
}

// inheritedSpelling keeps what inference learnt about a file's text, as far as it suits the new type.
func inheritedSpelling(source schema.Column, to schema.Kind) schema.Conversion {
	spelling, from := source.Spelling, source.Type.Kind
	if to.HasLength() && !from.HasLength() {
		return schema.Conversion{} // the original text
	}
	if from.IsTemporal() != to.IsTemporal() {
		spelling.Mask = ""
	}
	return spelling
}

// checkTruths reports words for a bool that would lose it, or that its type cannot hold.
func (c *column) checkTruths(m schema.Mapping) {
	if !c.isBoolAsText() || !c.setsTruths() {
		return
	}
	yes, no, culprit := m.Conversion.TrueText, m.Conversion.FalseText, c.blame("true_values", "false_values")
	if strings.EqualFold(yes, no) {
		c.fail(culprit, "bad_setting", fmt.Sprintf("true and false would both be written %q", yes), "")
	}
	for _, word := range []string{yes, no} {
		if m.Type.Length > 0 && utf8.RuneCountInString(word) > m.Type.Length {
			c.fail(culprit, "bad_setting", fmt.Sprintf("%s cannot hold %q", m.Type, word),
				"raise length, or put a shorter word first in true_values and false_values")
		}
	}
}
