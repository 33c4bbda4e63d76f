package profile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/internal/sandbox"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/suggest"
	"github.com/typejig/typejig/internal/yamlfile"
)

const overrideLabel = "override"

// layer is a checked target: what one rule or override lays over a column.
type layer struct {
	label string
	// at is the place of the mapping that has its attributes.
	at yamlfile.Place
	// target has a type's parameters as attributes of their own.
	target  Target
	written []Setting
	typ     schema.Type
	rename  *sandbox.Templates
	// sizesOnPurpose is set for a rule that asks for columns without a length,
	// and so needs no warning about giving them one.
	sizesOnPurpose bool
	// isEffective is set for a rule that acts on what earlier ones have made of a column.
	isEffective bool
	// next, if set, is laid over the column right after this one.
	next *layer
}

func compileLayer(label string, t Target, report *faults) *layer {
	l := &layer{label: label, at: report.at, target: t, written: t.settings()}
	if t.Type != nil {
		l.compileType(report)
	}
	l.checkSizes(report)
	l.checkConversion(report)
	l.checkRewriting(report)
	checkTags(t.Tags, report.on("tags"))
	if t.Rename != nil {
		var err error
		if l.rename, err = sandbox.ParseName("rename", *t.Rename); err == nil {
			_, err = l.rename.Render("rename", facts{Name: "name"})
		}
		if err != nil {
			const fix = "write a name, or a template such as {{ .Name | snakecase }}"
			report.on("rename").fail("bad_template", "rename: "+err.Error(), fix)
		}
	}
	checkAccepted(t.Accept, report.on("accept"))
	return l
}

// checkAccepted returns the codes that accept can take, and reports the others.
func checkAccepted(codes []string, report *faults) (known []string) {
	for _, code := range codes {
		if slices.Contains(warningCodes, code) {
			known = append(known, code)
			continue
		}
		message := fmt.Sprintf("accept takes the codes of warnings, and %q is none", code)
		report.fail("bad_setting", message, suggest.Hint(code, warningCodes))
	}
	return known
}

func typeErrorCode(err error) string {
	switch {
	case errors.Is(err, schema.ErrDialectType):
		return "dialect_type"
	case errors.Is(err, schema.ErrScaleAbovePrecision):
		return "scale_above_precision"
	}
	return "bad_type"
}

func (l *layer) compileType(report *faults) {
	t := &l.target
	parsed, err := schema.ParseType(*t.Type)
	if err != nil {
		report.on("type").fail(typeErrorCode(err), err.Error(), "")
		return
	}
	l.typ = parsed
	if parsed.Kind.HasLength() && strings.Contains(*t.Type, "(") {
		t.Length = cmp.Or(t.Length, &parsed.Length)
	}
	if parsed.Precision > 0 {
		t.Precision = cmp.Or(t.Precision, &parsed.Precision)
		t.Scale = cmp.Or(t.Scale, &parsed.Scale)
	}
	// An override's attributes are checked later, against its column's final type.
	if l.label == overrideLabel || slices.Contains(t.Accept, "unused_setting") {
		return
	}
	for _, a := range attributes {
		mayBeWritten := a.isTruth() && parsed.Kind.IsText() // only the column can tell
		if a.isSet(t) && !a.suits(parsed.Kind) && !mayBeWritten {
			const fix = "remove it, or change the type"
			report.on(a.key).add(schema.Warning, "unused_setting", a.doesNothingFor(parsed.Kind), fix)
		}
	}
}

func (l *layer) checkSizes(report *faults) {
	t := l.target
	sample := schema.Type{Kind: schema.Decimal, Precision: schema.MaxPrecision}
	assign(&sample.Precision, t.Precision)
	assign(&sample.Scale, t.Scale)
	if err := sample.Validate(); err != nil {
		key := "scale"
		if sample.Precision < 1 || sample.Precision > schema.MaxPrecision {
			key = "precision"
		}
		report.on(key).fail(typeErrorCode(err), err.Error(), "")
	}
	if t.Length != nil && *t.Length < 0 {
		report.on("length").fail("bad_type", fmt.Sprintf("length %d is negative", *t.Length), "write 0 for no limit")
	}
}

func (l *layer) checkConversion(report *faults) {
	settings := l.target.conversion(schema.Conversion{})
	if policy := settings.OnMisfit; policy != "" && !slices.Contains(misfitPolicies, policy) {
		const fix = "write fail, set_null, nearest or quarantine"
		report.on("on_misfit").fail("bad_setting", fmt.Sprintf("unknown on_misfit %q", policy), fix)
	}
	for _, err := range convert.CheckSettings(settings, l.typ.Kind) {
		if setting, ok := errors.AsType[*convert.SettingError](err); ok {
			report.on(setting.Key).fail(setting.Code, setting.Message, "")
		}
	}
}

var misfitPolicies = []schema.MisfitPolicy{schema.Fail, schema.SetNull, schema.Nearest, schema.Quarantine}

// checkTags keeps commas out of tags, since they part them in a file's metadata.
func checkTags(tags []string, report *faults) {
	for _, tag := range tags {
		if strings.TrimSpace(tag) == "" || strings.Contains(tag, ",") {
			report.fail("bad_setting", fmt.Sprintf("the tag %q is empty or has a comma", tag), "write tags: [a, b]")
		}
	}
}
