package inspect

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/typejig/typejig/engine/convert"
	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
)

const (
	// minLength keeps a proposed length from fitting today's values alone.
	minLength = 16
	// minFlags is how many zeros and ones must be seen before they are taken for truths.
	minFlags = 10
)

// candidate is a type that has held every value so far, by the converter that an export would use.
type candidate struct {
	mapping   schema.Mapping
	converter *convert.Converter
}

// Proposer finds an override that suits all the values of one column.
type Proposer struct {
	mapping schema.Mapping
	// asItIs is the mapping itself, and own the source's type, until a value fails them.
	asItIs, own, candidates []candidate
	// wider are types of the mapping's own sort, which only the batches with misfits can fail.
	wider []candidate
	// kept is the mapping, until a value that is no placeholder fails it.
	kept              []candidate
	placeholders      placeholders
	isText, isNumeric bool

	// What the values have shown so far: some text, a NULL, a numeric that is NaN or infinite,
	// and text that starts no JSON object or array.
	filled, hasNull, notPlain, notContainer bool
	// shortest is in bytes and longest in characters. whole and scale are a numeric's most digits
	// before and after the point.
	shortest, longest, whole, scale int
	// values counts those that are not NULL, and misfits those that the mapping has made NULL.
	values, misfits int
	// first is the first text, and varies is set once another has differed from it.
	first  []byte
	varies bool
}

var (
	dateMasks = []string{
		"yyyy-MM-dd", "yyyy/M/d", "d/M/yyyy", "M/d/yyyy", "d.M.yyyy", "d-M-yyyy", "M-d-yyyy",
		"d MMM yyyy", "d-MMM-yyyy", "MMM d, yyyy",
	}
	timestampMasks = []string{
		"yyyy-MM-dd HH:mm[:ss][.SSSSSS][.SSS]", "yyyy-MM-dd'T'HH:mm[:ss][.SSSSSS][.SSS]",
		"d/M/yyyy H:mm[:ss]", "M/d/yyyy H:mm[:ss]", "d.M.yyyy H:mm[:ss]",
	}
)

// NewProposer starts with no values seen.
func NewProposer(m schema.Mapping) *Proposer {
	source := m.Source
	isText := source.Type.Kind == schema.String && source.Form != schema.JSONForm
	p := &Proposer{mapping: m, shortest: 1 << 30, isText: isText, isNumeric: isText && source.NumberText}
	source.Nullable = true
	if m.Conversion.OnMisfit == schema.Nearest {
		p.asItIs = withCandidate(nil, m)
	}
	if !source.Type.Equal(m.Type) && source.Type.Kind != schema.String && convert.ReadForm(m) == source.Form {
		p.own = withCandidate(nil, schema.Unchanged(source))
	}
	for _, t := range widerTypes(m.Type) {
		wide := m
		wide.Type = t
		wide.Conversion.OnMisfit = schema.Fail
		p.wider = withCandidate(p.wider, wide)
	}
	if source.Type.Kind != schema.String || !convert.IsText(source) {
		return p
	}
	strict := m
	strict.Nullable, strict.Conversion.OnMisfit = true, schema.Fail
	p.kept = withCandidate(nil, strict)
	try := func(t schema.Type, mask string) {
		settings := schema.Conversion{Mask: mask, Trim: m.Conversion.Trim, NullValues: m.Conversion.NullValues}
		parsed := schema.Mapping{Source: source, Type: t, Nullable: true, Conversion: settings}
		p.candidates = withCandidate(p.candidates, parsed)
	}
	for _, kind := range []schema.Kind{schema.UUID, schema.JSON, schema.Bool} {
		try(schema.Type{Kind: kind}, "")
	}
	for _, mask := range dateMasks {
		try(schema.Type{Kind: schema.Date}, mask)
	}
	for _, mask := range timestampMasks {
		try(schema.Type{Kind: schema.Timestamp}, mask)
		try(schema.Type{Kind: schema.TimestampTZ}, mask+"XXX")
	}
	// Other text may be codes, or numbers with two readings.
	if source.Advice != nil && source.Advice.Code == "mostly_numbers" {
		for _, t := range widerTypes(schema.Type{Kind: schema.Int32}) {
			try(t, "")
		}
	}
	return p
}

// widerTypes lists, narrowest first, the types that hold more numbers than t.
func widerTypes(t schema.Type) []schema.Type {
	all := []schema.Type{{Kind: schema.Int32}, {Kind: schema.Int64}}
	for _, precision := range []int{18, 38} {
		for _, scale := range []int{t.Scale, 2, 4, 6, 9} {
			all = append(all, schema.Type{Kind: schema.Decimal, Precision: precision, Scale: scale})
		}
	}
	return slices.DeleteFunc(all, func(wide schema.Type) bool {
		isWider := wide.Holds(t) && !wide.Equal(t)
		return !isWider || wide.Validate() != nil
	})
}

func withCandidate(all []candidate, m schema.Mapping) []candidate {
	converter, err := convert.New(m)
	if err != nil {
		return all
	}
	return append(all, candidate{mapping: m, converter: converter})
}

// Observe takes a batch of source values, and what the mapping made of them.
func (p *Proposer) Observe(source, mapped *vector.Vector) {
	p.asItIs, p.own = holding(p.asItIs, source), holding(p.own, source)
	values := source
	if p.isText {
		values = p.placeholders.hide(source)
	}
	p.candidates = holding(p.candidates, values)
	if len(source.Rejects) > 0 || !slices.Equal(source.Null, mapped.Null) {
		p.wider, p.kept = holding(p.wider, values), holding(p.kept, values)
	}
	nulls := countNulls(source)
	p.hasNull = p.hasNull || nulls > len(source.Rejects)
	p.values += source.Len() - nulls
	p.misfits += countNulls(mapped) - nulls
	if p.mapping.Source.Form == schema.JSONForm && p.mapping.Type.Kind == schema.String {
		source = mapped // which has no quotes or escapes
	} else if !p.isText {
		return
	}
	for i, null := range source.Null {
		if !null {
			p.observeText(source.At(i))
		}
	}
}

// holding returns the candidates that hold every value.
func holding(all []candidate, values *vector.Vector) []candidate {
	return slices.DeleteFunc(all, func(c candidate) bool {
		_, _, err := c.converter.Convert(values)
		return err != nil
	})
}

func countNulls(values *vector.Vector) (count int) {
	for _, isNull := range values.Null {
		if isNull {
			count++
		}
	}
	return count
}

func (p *Proposer) observeText(text []byte) {
	if !p.filled {
		p.first = bytes.Clone(text)
	}
	p.filled = true
	p.varies = p.varies || !bytes.EqualFold(text, p.first)
	p.shortest = min(p.shortest, len(text))
	if len(text) > p.longest {
		p.longest = max(p.longest, utf8.RuneCount(text))
	}
	p.notContainer = p.notContainer || len(text) == 0 || (text[0] != '{' && text[0] != '[')
	if p.isNumeric {
		whole, fraction, _ := bytes.Cut(bytes.TrimLeft(text, "-0"), []byte("."))
		p.notPlain = p.notPlain || (len(whole) > 0 && whole[0] > '9') // NaN or Infinity
		p.whole = max(p.whole, len(whole))
		p.scale = max(p.scale, len(fraction))
	}
}

// FailsAsItIs reports whether on_misfit: nearest has met a value with nothing near it.
func (p *Proposer) FailsAsItIs() bool { return len(p.asItIs) == 0 }

// Propose returns an override in YAML, or nothing. Misfits says that the mapping as it is fails the export.
func (p *Proposer) Propose(misfits bool) string {
	m := p.mapping
	var settings []string
	stays := func(key string) bool { return key == "trim" || key == "null_values" }
	unsized := m.Type.Kind == schema.String && m.Type.Length == 0 && m.Source.Type.Kind == schema.String
	keepAll := func(string) bool { return true }
	// takesPlaceholders is set for a type that holds the values but for those.
	takesPlaceholders := false
	switch {
	case misfits && len(p.kept) > 0 && len(p.placeholders.seen) > 0:
		settings, stays, takesPlaceholders = []string{fmt.Sprintf("type: %q", m.Type)}, keepAll, true
	case misfits && len(p.wider) > 0 && len(p.own) == 0:
		settings, stays, takesPlaceholders = []string{fmt.Sprintf("type: %q", p.wider[0].mapping.Type)}, keepAll, true
	case misfits && p.hasFewMisfits():
		settings = []string{fmt.Sprintf("type: %q", m.Type), "on_misfit: quarantine"}
		stays = func(key string) bool { return key != "on_misfit" }
	case p.filled && (misfits || unsized) && (p.isText || !misfits):
		settings, takesPlaceholders = p.tighten()
	case misfits && len(p.own) > 0:
		settings = []string{fmt.Sprintf("type: %q", m.Source.Type)}
		if m.Source.Type.Kind == schema.Binary && m.Source.Type.Length == 0 {
			settings = append(settings, "length: 0")
		}
	case misfits && m.Source.Type.Kind.IsNested():
		settings = []string{"type: json"}
	case misfits:
		settings = []string{"type: string", "length: 0"}
	}
	if len(settings) == 0 {
		return ""
	}
	if takesPlaceholders = takesPlaceholders && len(p.placeholders.seen) > 0; takesPlaceholders {
		m.Conversion.NullValues = slices.Concat(m.Conversion.NullValues, p.placeholders.seen)
		slices.Sort(m.Conversion.NullValues)
		m.Conversion.NullValues = slices.Compact(m.Conversion.NullValues)
	}
	if (misfits || takesPlaceholders) && !m.Nullable && (p.hasNull || len(m.Conversion.NullValues) > 0) {
		settings = append(settings, "nullable: true")
	} else if m.DecidedBy["nullable"] == "override" {
		settings = append(settings, fmt.Sprintf("nullable: %t", m.Nullable))
	}
	// The proposal takes the place of the column's override.
	isRepeated := func(key string) bool {
		return (m.DecidedBy[key] == "override" && stays(key)) || (key == "null_values" && takesPlaceholders)
	}
	settings = append(settings, m.Conversion.Settings(isRepeated)...)
	for _, kept := range [][2]string{{"rename", m.Name}, {"comment", m.Comment}} {
		if m.DecidedBy[kept[0]] == "override" {
			settings = append(settings, fmt.Sprintf("%s: %q", kept[0], kept[1]))
		}
	}
	if m.DecidedBy["tags"] == "override" {
		tags, _ := json.Marshal(m.Tags) // they are plain text
		settings = append(settings, "tags: "+string(tags))
	}
	return "{" + strings.Join(settings, ", ") + "}"
}

// hasFewMisfits reports whether text was rightly given its type, and the default max_quarantined allows the rest.
func (p *Proposer) hasFewMisfits() bool {
	isParsed := p.isText && !p.mapping.Type.Kind.IsText()
	return isParsed && p.misfits > 0 && p.values > 2*p.misfits && p.misfits <= max(1, p.values/100)
}

// tighten returns the settings of the tightest type that has held all of a column's text,
// and whether that is one which parses it.
func (p *Proposer) tighten() (settings []string, parses bool) {
	if digits := p.whole + p.scale; p.isNumeric && !p.notPlain && digits <= schema.MaxPrecision {
		sizes := []int{18, 38, schema.MaxPrecision}
		precision := sizes[slices.IndexFunc(sizes, func(size int) bool { return size >= digits })]
		return []string{fmt.Sprintf(`type: "decimal(%d,%d)"`, precision, p.scale), "accept: [narrowing]"}, false
	}
	likely := slices.DeleteFunc(slices.Clone(p.candidates), p.isUnlikely)
	if i := slices.IndexFunc(likely, func(c candidate) bool { return c.mapping.Type.Kind.IsNumber() }); i >= 0 {
		return []string{fmt.Sprintf("type: %q", likely[i].mapping.Type)}, true
	}
	if len(likely) != 1 { // of two masks, only a person knows which is meant
		length := max(minLength, 1<<bits.Len(uint(p.longest)))
		return []string{fmt.Sprintf(`type: "string(%d)"`, length), "accept: [narrowing]"}, false
	}
	best := likely[0].mapping
	settings = []string{"type: " + best.Type.String()}
	if mask := best.Conversion.Mask; mask != "" {
		settings = append(settings, fmt.Sprintf("mask: %q", mask))
	}
	if strings.Contains(best.Conversion.Mask, "MMM") {
		settings = append(settings, "locale: en")
	}
	if best.Type.Kind == schema.Bool {
		settings = append(settings, "accept: [bool_conversion]")
	}
	return settings, true
}

// isUnlikely reports whether a type holds the values by chance.
func (p *Proposer) isUnlikely(c candidate) bool {
	switch c.mapping.Type.Kind {
	case schema.UUID: // 32 hex digits are as likely a hash
		return p.longest < 36 || (p.shortest < 36 && len(p.placeholders.seen) == 0)
	case schema.JSON: // 0, 1 or true are no documents
		return p.notContainer
	case schema.Bool:
		fewDigits := p.longest == 1 && p.values < minFlags && bytes.ContainsAny(p.first, "01")
		return !p.varies || len(p.placeholders.seen) > 0 || fewDigits
	}
	return false
}
