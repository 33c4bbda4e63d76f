package schema

import (
	"slices"
	"strings"
)

var (
	integerDigits = map[Kind]int{Int8: 3, Int16: 5, Int32: 10, Int64: 19, Uint64: 20}
	// exactDigits is how many decimal digits each float keeps.
	exactDigits = map[Kind]int{Float32: 6, Float64: 15}
)

// Digits returns the most digits that a value of an integer or decimal type has.
//
// Deprecated: It serves typejig's own packages, and stays only for programs that already call it.
func (t Type) Digits() int { return max(t.Precision, integerDigits[t.Kind]) }

// Holds reports whether every value of other is a value of t, of the same sort.
func (t Type) Holds(other Type) bool {
	switch {
	case t.Kind.IsNumber() && other.Kind.IsNumber():
		return t.holdsNumber(other)
	case t.Kind.IsText() && other.Kind.IsText(), t.Kind == Binary && other.Kind == Binary:
		return t.Length == 0 || (other.Length > 0 && other.Length <= t.Length)
	case t.Kind != other.Kind:
		return false
	case t.Kind == List:
		return t.Elem.Holds(*other.Elem)
	}
	for _, field := range other.Fields {
		if !t.holdsField(field) {
			return false
		}
	}
	return true
}

func (t Type) holdsField(wanted Field) bool {
	return slices.ContainsFunc(t.Fields, func(f Field) bool {
		return f.Name == wanted.Name && f.Type.Holds(wanted.Type)
	})
}

func (t Type) holdsNumber(other Type) bool {
	switch {
	case t.Kind == other.Kind && t.Kind != Decimal:
		return true
	case other.Kind.IsFloat():
		return t.Kind == Float64
	case t.Kind.IsFloat():
		return other.Digits() <= exactDigits[t.Kind]
	case t.Kind == Decimal:
		return t.Scale >= other.Scale && t.Precision-t.Scale >= other.Digits()-other.Scale
	}
	return t.Kind != Uint64 && other.Scale == 0 && other.Digits() < t.Digits()
}

// Widen returns a type that holds the values of both t and other. Where there
// is none of their sort, it is text, or JSON for nested types.
func (t Type) Widen(other Type) Type {
	switch {
	case t.Kind == List && other.Kind == List:
		return ListOf(t.Elem.Widen(*other.Elem))
	case t.Kind == Struct && other.Kind == Struct:
		return t.widenFields(other)
	case t.Kind.IsNested() || other.Kind.IsNested():
		return Type{Kind: JSON}
	case t.Kind.IsText() && other.Kind.IsText() && t.Kind != other.Kind:
		return Type{Kind: String}
	case t.Holds(other), t.Kind == Timestamp && other.Kind == Date:
		return t
	case other.Holds(t), t.Kind == Date && other.Kind == Timestamp:
		return other
	case t.Kind.IsNumber() && other.Kind.IsNumber():
		return t.widenNumber(other)
	}
	return Type{Kind: String}
}

func (t Type) widenFields(other Type) Type {
	t.Fields = slices.Clone(t.Fields)
	for _, added := range other.Fields {
		sameName := func(f Field) bool { return strings.EqualFold(f.Name, added.Name) }
		if i := slices.IndexFunc(t.Fields, sameName); i >= 0 {
			t.Fields[i].Type = t.Fields[i].Type.Widen(added.Type)
		} else {
			t.Fields = append(t.Fields, added)
		}
	}
	return t
}

func (t Type) widenNumber(other Type) Type {
	wide := Type{Kind: Float64}
	if !t.Kind.IsFloat() && !other.Kind.IsFloat() {
		scale := max(t.Scale, other.Scale)
		wholeDigits := max(t.Digits()-t.Scale, other.Digits()-other.Scale)
		wide = Type{Kind: Decimal, Precision: wholeDigits + scale, Scale: scale}
	}
	if wide.Precision > MaxPrecision || !wide.Holds(t) || !wide.Holds(other) {
		return Type{Kind: String}
	}
	return wide
}
