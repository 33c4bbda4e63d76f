package convert

import (
	"fmt"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// SettingError says why a mapping cannot be converted.
type SettingError struct {
	// Code is the finding's code.
	Code string
	// Key is the attribute at fault.
	Key     string
	Message string
}

func (e *SettingError) Error() string { return e.Message }

func settingError(code, key, format string, args ...any) error {
	return &SettingError{Code: code, Key: key, Message: fmt.Sprintf(format, args...)}
}

func badMask(mask string, err error) error {
	return settingError("bad_mask", "mask", "mask %q: %v", mask, err)
}

func badLocale(err error) error { return settingError("bad_locale", "locale", "%v", err) }

func badZone(err error) error { return settingError("bad_zone", "time_zone", "%v", err) }

func (c *Converter) newNode(m schema.Mapping, path string) (*node, error) {
	if isRewritten(m) {
		return c.newRewritingNode(m, path)
	}
	n := &node{Converter: c, mapping: m, path: path, hides: m.Hides()}
	n.spell = NewSpeller(ReadType(m.Source, m.Source.Form))
	from, to := m.Source.Type.Kind, m.Type.Kind
	typedJSON := m.Source.Form == schema.TypedForm && from == schema.JSON
	keepsJSONText := to == schema.JSON || to == schema.String
	var err error
	switch {
	case m.Source.Form == schema.JSONForm, typedJSON && !keepsJSONText:
		n.step, err = n.jsonStep()
	case to.IsNested() && IsText(m.Source):
		n.step, err = n.jsonTextStep()
	case IsText(m.Source):
		n.step, err = n.textStep()
	case from.IsNested() && from == to:
		n.step, err = n.nestedStep()
	default:
		n.step, err = n.typedStep()
	}
	if err != nil {
		return nil, err
	}
	n.rescue = rescuer(m)
	return n, nil
}

// ReadType returns the type of the vector in which a driver delivers a column in a form.
func ReadType(c schema.Column, form schema.Form) schema.Type {
	if form != schema.TypedForm {
		return schema.Type{Kind: schema.String}
	}
	return c.Type
}

// IsText reports whether a column is text in its source, and so open to masks,
// symbols and locales. Text that stands for a typed value, such as an unbounded
// numeric, is not: it has one fixed spelling.
//
// Deprecated: It serves typejig's own packages, and stays only for programs that already call it.
func IsText(c schema.Column) bool {
	if c.Form != schema.TypedForm {
		return c.Form == schema.TextForm || c.Type.Kind == schema.String || c.Type.Kind.IsTemporal()
	}
	standsForValue := c.Fidelity.Worst(schema.Compatible) != schema.Compatible
	return c.Type.Kind == schema.Enum || (c.Type.Kind == schema.String && !standsForValue)
}

func (n *node) textStep() (step, error) {
	m := n.mapping
	parse, err := textParser(m)
	if err != nil {
		return nil, err
	}
	n.unchanged = m.Type.Kind.IsText() && !m.Conversion.Trim && len(m.Conversion.NullValues) == 0
	return storedBytes(parse), nil
}

// typedStep converts a value that the driver has decoded. Most pairs go by way
// of the value's fixed spelling, which is exact for every type.
func (n *node) typedStep() (step, error) {
	m := n.mapping
	from, to := m.Source.Type.Kind, m.Type.Kind
	switch {
	case from == to && to.HasLength(), from == schema.UUID && to == schema.Binary:
		n.unchanged = from == to
		return storedBytes(fitLength(m.Type)), nil
	case from == to && from == schema.JSON:
		n.unchanged = true
		return storedBytes(fitLength(schema.Type{Kind: schema.String})), nil
	case m.Source.Type.Equal(m.Type):
		n.unchanged = true
		return copier(m.Type), nil
	case from == schema.Binary && to == schema.UUID:
		return storedBytes(uuidFromBytes), nil
	case to == schema.JSON:
		return jsonEncoder(m.Source.Type), nil
	case from.IsFloat() && to.IsFloat():
		return floatToFloat(to), nil
	case from.IsTemporal() && to.IsTemporal() && (from == schema.Time) == (to == schema.Time):
		return temporalToTemporal(m)
	}
	parse, err := typedParser(m)
	if err != nil {
		return nil, err
	}
	spell := n.spell
	if from == schema.Bool && to.IsNumber() {
		spell = NewSpeller(schema.Type{Kind: schema.Int8})
	}
	var text []byte
	return func(in *vector.Vector, i int, out *vector.Vector) *problem {
		text = spell(text[:0], in, i)
		return parse(text, out)
	}, nil
}

// typedParser returns the parser of a typed source's fixed spelling, for the pairs that have a meaning.
func typedParser(m schema.Mapping) (parser, error) {
	from, to := m.Source.Type.Kind, m.Type.Kind
	numeric := func(k schema.Kind) bool { return k.IsNumber() || k == schema.Bool }
	switch {
	case from.IsNumber() && to.IsTemporal():
		if m.Conversion.Mask == "" {
			const fix = "set mask to epoch_seconds, epoch_millis, epoch_micros or letters such as yyyyMMdd"
			return nil, settingError("missing_mask", "type", "a number becomes a %s only by a mask: %s", to, fix)
		}
		return momentParser(to, m.Conversion)
	case numeric(from) && to == schema.Bool:
		return boolParser(m.Conversion)
	case to == schema.String, numeric(from) && numeric(to),
		from == schema.String && !to.IsNested() && to != schema.Binary,
		from == schema.Time && to == schema.Interval, from == schema.Interval && to == schema.Time:
		return fixedParser(m.Type, m.Conversion.TimeZone)
	}
	const fix = "narrow the rule's match, or choose another type (string suits every column)"
	return nil, settingError("no_conversion", "type", "%s has no meaning as %s: %s", m.Source.Type, m.Type, fix)
}

// rescuer returns the parser for a value that only its text could carry out of
// the driver: infinity as a string, or 100:00:00 as an interval.
func rescuer(m schema.Mapping) parser {
	if m.Type.Kind.IsNested() {
		return func([]byte, *vector.Vector) *problem { return nullProblem }
	}
	parse, _ := fixedParser(m.Type, "") // only a zone can be wrong
	if m.Type.Kind == schema.Bool && len(m.Conversion.TrueValues) > 0 {
		parse, _ = boolParser(m.Conversion) // the mapping's own step reports a fault in the lists
	}
	return withNullValues(parse, m.Conversion)
}

func storedBytes(parse parser) step {
	return func(in *vector.Vector, i int, out *vector.Vector) *problem { return parse(in.At(i), out) }
}

func copier(t schema.Type) step {
	switch {
	case t.Kind.IsFloat():
		return func(in *vector.Vector, i int, out *vector.Vector) *problem {
			out.AppendFloat(in.Floats[i])
			return nil
		}
	case t.Kind == schema.UUID || t.Kind == schema.Interval:
		return storedBytes(fitLength(schema.Type{Kind: schema.Binary}))
	case t.Precision > vector.MaxSmallPrecision:
		return func(in *vector.Vector, i int, out *vector.Vector) *problem {
			out.AppendWide(in.Wide[i])
			return nil
		}
	}
	return func(in *vector.Vector, i int, out *vector.Vector) *problem {
		out.AppendInt(in.Ints[i])
		return nil
	}
}
