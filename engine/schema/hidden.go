package schema

import (
	"slices"
	"strings"
)

// Redaction is a way to hide a column's values.
type Redaction string

// The redactions. The zero value hides nothing.
const (
	Hash  Redaction = "hash"  // HMAC-SHA-256, in hex
	Cover Redaction = "cover" // an asterisk for each character
)

// HashLength is the number of characters that Hash gives.
const HashLength = 64

// Hides reports whether a source value may hold something that must appear nowhere:
// it is redacted, or has a field that is redacted or dropped.
func (m Mapping) Hides() bool {
	return m.Conversion.Redact != "" || m.MayHoldHidden || m.dropsOwnFields() ||
		slices.ContainsFunc(m.Members, Mapping.Hides)
}

// IsParsed reports whether a list or a struct is read from JSON, so that a value can have another shape.
func (m Mapping) IsParsed() bool {
	return m.Type.Kind.IsNested() && (m.Source.Type.Kind != m.Type.Kind || m.Source.Form != TypedForm)
}

func (m Mapping) dropsOwnFields() bool {
	if m.Type.Kind != Struct {
		return false
	}
	kept := make(map[string]bool, len(m.Members))
	for _, member := range m.Members {
		kept[member.Source.Name] = true
	}
	return len(m.DroppedFields) > 0 ||
		slices.ContainsFunc(m.Source.Type.Fields, func(f Field) bool { return !kept[f.Name] })
}

// ShownSource returns the source column as an export describes it. If it is redacted, that leaves out what may be
// made of its values: an enum's labels, and the keys of JSON objects.
func (m Mapping) ShownSource() Column {
	source := m.Source
	if m.Conversion.Redact == "" {
		return source
	}
	if name, _, hasLabels := strings.Cut(source.Native, "('"); hasLabels {
		source.Native = name
	}
	if source.Form == JSONForm && source.Type.Kind.IsNested() {
		source.Type = Type{Kind: JSON}
	}
	return source
}

// FirstHashed returns the first column or member whose values are hashed, or nil.
func (l Layout) FirstHashed() *Mapping { return firstHashed(l.Columns) }

func firstHashed(mappings []Mapping) *Mapping {
	for i, m := range mappings {
		if m.Conversion.Redact == Hash {
			return &mappings[i]
		}
		if member := firstHashed(m.Members); member != nil {
			return member
		}
	}
	return nil
}
