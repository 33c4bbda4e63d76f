package convert

import (
	"cmp"
	"unicode"
	"unicode/utf8"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

// Some settings act on the text of a value that has been converted already: the words for a bool, case and redact.
// Such a value is parsed into a vector of its own, spelled, and rewritten.

func isRewritten(m schema.Mapping) bool {
	c := m.Conversion
	return m.Type.Kind.IsText() && (c.Via != nil || c.Case != "" || c.Redact != "")
}

// Parsed returns the mapping that gives a column's values before their text is rewritten or redacted.
func Parsed(m schema.Mapping) schema.Mapping {
	c := &m.Conversion
	switch {
	case c.Via != nil:
		m.Type = *c.Via
	case c.Redact == schema.Hash:
		m.Type = schema.Type{Kind: schema.String}
	}
	c.Via, c.TrueText, c.FalseText, c.Case = nil, "", "", ""
	c.Redact, c.KeepLast, c.KeyFingerprint = "", 0, ""
	return m
}

// rewriter takes parsed values to their final text.
type rewriter struct {
	parsed *vector.Vector
	spell  Speller
	// toCase is nil where the case stays.
	toCase      func(rune) rune
	store       parser
	text, cased []byte
}

func (c *Converter) newRewritingNode(m schema.Mapping, path string) (*node, error) {
	n, err := c.newNode(Parsed(m), path)
	if err != nil {
		return nil, err
	}
	r, err := c.newRewriter(m, n.mapping.Type)
	if err != nil {
		return nil, err
	}
	parse, rescue := n.step, n.rescue
	n.step = func(in *vector.Vector, i int, out *vector.Vector) *problem {
		return r.finish(parse(in, i, r.parsed), out)
	}
	n.rescue = func(text []byte, out *vector.Vector) *problem { return r.finish(rescue(text, r.parsed), out) }
	n.unchanged = false
	n.hides = m.Hides()
	return n, nil
}

func (c *Converter) newRewriter(m schema.Mapping, parsed schema.Type) (r *rewriter, err error) {
	settings := m.Conversion
	r = &rewriter{parsed: vector.New(parsed), spell: NewSpeller(parsed), store: fitLength(m.Type)}
	if parsed.Kind == schema.Bool && settings.TrueText != settings.FalseText {
		r.spell = spellWords(settings.TrueText, settings.FalseText)
	}
	switch settings.Case {
	case "":
	case schema.LowerCase:
		r.toCase = unicode.ToLower
	case schema.UpperCase:
		r.toCase = unicode.ToUpper
	default:
		return nil, settingError("bad_setting", "case", "unknown case %q", settings.Case)
	}
	if settings.Redact != "" {
		r.store, err = redactor(settings, c.key)
	}
	return r, err
}

func spellWords(yes, no string) Speller {
	return spellInts(func(text []byte, truth int64) []byte {
		if truth != 0 {
			return append(text, yes...)
		}
		return append(text, no...)
	})
}

// finish rewrites the value that has just been parsed, if there is one, and returns the first problem with it.
func (r *rewriter) finish(p *problem, out *vector.Vector) *problem {
	defer r.parsed.Truncate(0)
	switch {
	case p != nil && !p.near:
		return p
	case r.parsed.Null[0]:
		out.AppendNull()
		return p
	}
	r.text = r.spell(r.text[:0], r.parsed, 0)
	if r.toCase == nil {
		return cmp.Or(r.store(r.text, out), p)
	}
	r.cased = r.cased[:0]
	for text := r.text; len(text) > 0; {
		char, size := utf8.DecodeRune(text)
		r.cased = utf8.AppendRune(r.cased, r.toCase(char))
		text = text[size:]
	}
	return cmp.Or(r.store(r.cased, out), p)
}
