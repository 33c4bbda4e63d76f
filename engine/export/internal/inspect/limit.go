// Package inspect looks at a column's values for check --data: whether a
// target's type holds them, and whether a tighter type would.
package inspect

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/dialect"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// Breach is why a target cannot hold a value.
type Breach struct {
	Reason string
	// Changes is set if the target takes the value as another, rather than refusing it.
	Changes bool
}

// Limit returns nil if a target holds value i.
type Limit func(v *vector.Vector, i int) *Breach

var (
	isNull      = &Breach{Reason: "becomes empty there", Changes: true}
	hasNull     = &Breach{Reason: "has a NULL element"}
	hasNUL      = &Breach{Reason: "holds the character NUL"}
	isNotFinite = &Breach{Reason: "is not a finite number"}
)

// NewLimit returns nil if a target holds every value of a type.
func NewLimit(t schema.Type, spec dialect.Spec) Limit {
	limits := slices.Concat(rangeLimits(t, spec.Holds), valueLimits(t, spec.Holds), memberLimits(t, spec))
	var ofNull *Breach
	if slices.Contains(spec.Holds.Not, "null") {
		ofNull = isNull
	} else if len(limits) == 0 {
		return nil
	}
	return func(v *vector.Vector, i int) *Breach {
		if v.Null[i] {
			return ofNull
		}
		for _, limit := range limits {
			if breach := limit(v, i); breach != nil {
				return breach
			}
		}
		return nil
	}
}

// when returns the limit that gives a breach for the values that a test picks out.
func when(breach *Breach, holds func(v *vector.Vector, i int) bool) Limit {
	return func(v *vector.Vector, i int) *Breach {
		if holds(v, i) {
			return breach
		}
		return nil
	}
}

func rangeLimits(t schema.Type, holds dialect.Range) (limits []Limit) {
	var flip int64 // makes the signed order of a uint64's bits its own
	if t.Kind == schema.Uint64 {
		flip = math.MinInt64
	}
	bound := func(text string) (int64, bool) {
		if text == "" || t.Kind.IsNested() {
			return 0, false
		}
		if t.Kind == schema.Date {
			text, _, _ = strings.Cut(text, "T")
		}
		parsed := vector.New(t)
		convert.NewDecoder(t)([]byte(text), parsed)
		if parsed.Null[0] || len(parsed.Ints) == 0 {
			return 0, false
		}
		return parsed.Ints[0] ^ flip, true
	}
	if least, ok := bound(holds.Min); ok {
		isBelow := func(v *vector.Vector, i int) bool { return v.Ints[i]^flip < least }
		limits = append(limits, when(&Breach{Reason: "is below " + holds.Min}, isBelow))
	}
	if most, ok := bound(holds.Max); ok {
		isAbove := func(v *vector.Vector, i int) bool { return v.Ints[i]^flip > most }
		limits = append(limits, when(&Breach{Reason: "is above " + holds.Max}, isAbove))
	}
	return limits
}

func valueLimits(t schema.Type, holds dialect.Range) (limits []Limit) {
	if holds.MaxBytes > 0 && (t.Kind.HasLength() || t.Kind == schema.JSON) {
		limits = append(limits, when(&Breach{Reason: fmt.Sprintf("is longer than %d bytes", holds.MaxBytes)},
			func(v *vector.Vector, i int) bool { return len(v.At(i)) > holds.MaxBytes }))
	}
	for _, sort := range holds.Not {
		switch {
		case sort == "nul" && t.Kind.IsText():
			limits = append(limits, when(hasNUL, textHasNUL))
		case sort == "nul" && t.Kind == schema.JSON:
			limits = append(limits, when(hasNUL, jsonHasNUL))
		case sort == "nan" && t.Kind.IsFloat():
			limits = append(limits, when(isNotFinite, isNaNOrInfinite))
		case sort == "null_elements" && t.Kind == schema.List:
			limits = append(limits, when(hasNull, hasNullElement))
		}
	}
	return limits
}

func textHasNUL(v *vector.Vector, i int) bool { return bytes.IndexByte(v.At(i), 0) >= 0 }

func isNaNOrInfinite(v *vector.Vector, i int) bool {
	return math.IsNaN(v.Floats[i]) || math.IsInf(v.Floats[i], 0)
}

func hasNullElement(v *vector.Vector, i int) bool {
	return slices.Contains(v.Children[0].Null[v.Offsets[i]:v.Offsets[i+1]], true)
}

// jsonHasNUL looks for the escape \u0000, and skips a backslash that is itself escaped.
func jsonHasNUL(v *vector.Vector, i int) bool {
	json := v.At(i)
	for {
		_, escape, found := bytes.Cut(json, []byte(`\`))
		if !found || len(escape) == 0 || bytes.HasPrefix(escape, []byte("u0000")) {
			return len(escape) > 0
		}
		json = escape[1:]
	}
}

func memberLimits(t schema.Type, spec dialect.Spec) (limits []Limit) {
	for f, member := range (schema.Column{Type: t}).Members() {
		if f >= len(spec.Members) {
			break
		}
		switch limit := NewLimit(member.Type, spec.Members[f]); {
		case limit == nil:
		case t.Kind == schema.Struct:
			limits = append(limits, func(v *vector.Vector, i int) *Breach { return limit(v.Children[f], i) })
		default:
			limits = append(limits, func(v *vector.Vector, i int) (breach *Breach) {
				for e := v.Offsets[i]; breach == nil && e < v.Offsets[i+1]; e++ {
					breach = limit(v.Children[0], int(e))
				}
				return breach
			})
		}
	}
	return limits
}

// Show spells a value for a message.
func Show(t schema.Type, v *vector.Vector, i int) string {
	if v.Null[i] {
		return "NULL"
	}
	return fmt.Sprintf("%.60q", convert.NewSpeller(t)(nil, v, i))
}
