package profile

import (
	"maps"
	"slices"

	"github.com/typejig/typejig/engine/schema"
)

// merged is a column's attributes as the layers so far have left them.
type merged struct {
	Target
	source schema.Type
	// typ is the last type that was set, or the source's.
	typ    schema.Type
	layers []*layer
	// by has the layer that set each attribute.
	by map[string]*layer
	// via is the column as it was before a layer asked for the text of its converted values, or nil.
	via *merged
	// renamed is what the rename template sees, if that is not the source column.
	renamed *facts
}

func newMerged(source schema.Type) *merged {
	return &merged{source: source, typ: source, by: map[string]*layer{}}
}

func (m *merged) clone() *merged {
	copied := *m
	copied.layers = slices.Clip(m.layers)
	copied.by = maps.Clone(m.by)
	return &copied
}

// apply lays l over the column: each attribute that is set replaces the earlier one.
func (m *merged) apply(l *layer) {
	if l.target.Type != nil {
		m.retype(l)
	}
	m.layers = append(m.layers, l)
	if l.target.Redact != nil {
		m.KeepLast = nil // an earlier rule must not uncover what this one hides
		delete(m.by, "keep_last")
	}
	if l.target.Rename != nil {
		m.renamed = nil
	}
	if len(l.target.Tags) > 0 {
		m.Tags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.Tags, l.target.Tags))))
		m.by["tags"] = l
	}
	for _, a := range attributes {
		if a.isSet(&l.target) {
			a.copy(&m.Target, &l.target)
			m.by[a.key] = l
		}
	}
	if l.next != nil {
		m.apply(l.next)
	}
}

func (m *merged) retype(l *layer) {
	from, to, wasConverted := m.typ.Kind, l.typ.Kind, m.by["type"] != nil
	wantsItsText := l.isEffective || (from == schema.Bool && l.target.setsTruths())
	switch {
	case !to.IsText():
		m.via = nil
	case wantsItsText && wasConverted && !from.IsText() && !from.IsNested():
		m.via = m.clone()
	}
	if from != to {
		m.forgetUnsuited(to)
	}
	if (from.IsTemporal() && to.IsNumber()) || (from.IsNumber() && to.IsTemporal() && wasConverted) {
		m.Mask = nil // masks for numbers and for dates are different languages
		delete(m.by, "mask")
	}
	m.typ = l.typ
}

// forgetUnsuited drops the attributes that mean nothing for a kind, and returns who had set them.
func (m *merged) forgetUnsuited(kind schema.Kind) map[string]*layer {
	forgotten := map[string]*layer{}
	for _, a := range attributes {
		if a.isSet(&m.Target) && !a.suits(kind) {
			a.copy(&m.Target, &Target{})
			forgotten[a.key] = m.by[a.key]
			delete(m.by, a.key)
		}
	}
	return forgotten
}

// effectiveType returns the type, with the source's parameters where none were set.
func (m *merged) effectiveType() schema.Type {
	t := schema.Type{Kind: m.typ.Kind, Elem: m.typ.Elem, Fields: m.typ.Fields}
	switch {
	case m.via != nil:
	case t.Kind == m.source.Kind, t.Kind.IsText() && m.source.Kind.IsText():
		t.Length, t.Precision, t.Scale = m.source.Length, m.source.Precision, m.source.Scale
	case t.Kind == schema.Decimal && m.source.Kind.IsInteger():
		assign(&t.Scale, m.Scale)
		t.Precision = m.source.Digits() + t.Scale
	}
	assign(&t.Length, m.Length)
	assign(&t.Precision, m.Precision)
	assign(&t.Scale, m.Scale)
	return t
}

// decider returns the last layer that set any of the attributes, or nil.
func (m *merged) decider(keys ...string) *layer {
	for _, l := range slices.Backward(m.layers) {
		if slices.ContainsFunc(keys, func(key string) bool { return m.by[key] == l }) {
			return l
		}
	}
	return nil
}

// accepts reports whether a warning about what culprit did is accepted by that
// layer or a later one. An earlier rule cannot vouch for a later one.
func (m *merged) accepts(code string, culprit *layer) bool {
	from := max(slices.Index(m.layers, culprit), 0)
	return slices.ContainsFunc(m.layers[from:], func(l *layer) bool { return slices.Contains(l.target.Accept, code) })
}

func (m *merged) decidedBy() map[string]string {
	labels := make(map[string]string, len(m.by))
	for key, l := range m.by {
		labels[key] = l.label
	}
	return labels
}
