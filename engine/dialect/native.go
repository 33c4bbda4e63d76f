package dialect

import (
	"fmt"

	"github.com/typejig/typejig/engine/internal/sandbox"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/internal/yamlfile"
)

// Native is what a source's catalog says of a type. The tags name its fields
// in the conditions of a template's native section.
type Native struct {
	// Name is the type's name without parameters, beneath any domain.
	Name string `expr:"name"`
	// Full is the type as the source prints it.
	Full      string `expr:"native"`
	Length    int    `expr:"length"`
	Precision int    `expr:"precision"`
	Scale     int    `expr:"scale"`
	Unsigned  bool   `expr:"unsigned"`
}

type compiledNativeRule struct {
	nativeRule
	when      sandbox.Condition[Native]
	templates *sandbox.Templates
}

func compileNativeRule(rule nativeRule) (c compiledNativeRule, err error) {
	c.nativeRule = rule
	switch {
	case rule.Type.Value == "":
		return c, fmt.Errorf("%s: a native rule needs a type", rule.At)
	case rule.Fidelity != "" && !rule.Fidelity.Valid():
		return c, fmt.Errorf("%s: fidelity must be exact, compatible, logical_string, lossy or unsupported", rule.At)
	}
	if c.when, err = compileCondition[Native](rule.When); err != nil {
		return c, err
	}
	c.templates, err = sandbox.ParseTemplates(map[string]yamlfile.Text{"type": rule.Type}, nil)
	return c, err
}

// Canonical returns a column with the canonical type, fidelity and advice that
// the first matching native rule gives. Without one, it is an unsupported string.
func (d *Dialect) Canonical(native Native) (schema.Column, error) {
	for _, rule := range d.native {
		holds, err := rule.when.Holds(&native)
		if err != nil {
			return schema.Column{}, fmt.Errorf("%s: %w", rule.When.Position, err)
		}
		if holds {
			return rule.apply(native)
		}
	}
	return schema.Column{Native: native.Full, Type: schema.Type{Kind: schema.String}, Fidelity: schema.Unsupported}, nil
}

func (r compiledNativeRule) apply(native Native) (schema.Column, error) {
	text, err := r.templates.Render("type", native)
	if err != nil {
		return schema.Column{}, err
	}
	t, err := schema.ParseType(text)
	if err == nil {
		err = t.Validate()
	}
	if err != nil {
		return schema.Column{}, fmt.Errorf("%s: for %s: %w", r.Type.Position, native.Full, err)
	}
	if t.Kind == schema.Enum {
		t.Length = native.Length
	}
	column := schema.Column{Native: native.Full, Type: t, Fidelity: t.Fidelity().Worst(r.Fidelity)}
	if r.ReadAs != (readAs{}) {
		column.ReadAs = map[schema.Form]string{schema.JSONForm: r.ReadAs.JSON, schema.BinaryForm: r.ReadAs.Binary}
	}
	if r.Warning != "" {
		column.Advice = &schema.Finding{Severity: schema.Warning, Code: "native_type", Message: r.Warning, Fix: r.Fix}
	}
	return column, nil
}

// NativeExamples lists the example types of the native rules, in order.
//
// Deprecated: It serves typejig's own packages, and stays only for programs that already call it.
func (d *Dialect) NativeExamples() []string {
	var examples []string
	for _, rule := range d.native {
		examples = append(examples, rule.Examples...)
	}
	return examples
}
