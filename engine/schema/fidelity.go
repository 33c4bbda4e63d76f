package schema

import "slices"

// Fidelity says how well an exported column keeps its source's values.
type Fidelity string

// The fidelities, from best to worst.
const (
	Exact         Fidelity = "exact"
	Compatible    Fidelity = "compatible"     // the same value in another shape
	LogicalString Fidelity = "logical_string" // the value's text
	Redacted      Fidelity = "redacted"       // hidden on purpose
	Lossy         Fidelity = "lossy"
	Unsupported   Fidelity = "unsupported"
)

var fidelityOrder = []Fidelity{Exact, Compatible, LogicalString, Redacted, Lossy, Unsupported}

// Valid reports whether f is one of the fidelities.
func (f Fidelity) Valid() bool { return slices.Contains(fidelityOrder, f) }

// Worst returns the worse of f and other.
func (f Fidelity) Worst(other Fidelity) Fidelity {
	if slices.Index(fidelityOrder, other) > slices.Index(fidelityOrder, f) {
		return other
	}
	return f
}

// Fidelity returns the best fidelity that a column of type t can have in a file.
func (t Type) Fidelity() Fidelity {
	switch t.Kind {
	case Enum, Interval:
		return Compatible
	case JSON:
		return LogicalString
	case List:
		return t.Elem.Fidelity()
	}
	fidelity := Exact
	for _, f := range t.Fields {
		fidelity = fidelity.Worst(f.Type.Fidelity())
	}
	return fidelity
}
