package convert

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
	"github.com/typejig/typejig/internal/ascii"
)

var (
	notArray     = &problem{reason: "is not a JSON array", fix: "set type: json"}
	notObject    = &problem{reason: "is not a JSON object with distinct keys", fix: "set type: json"}
	unknownField = &problem{reason: "has a key that the struct has no field for", fix: "set type: json", near: true}
	badEscape    = &problem{reason: "is not valid Unicode", fix: "set type: json"}
)

// jsonStep converts the text of a JSON value.
func (n *node) jsonStep() (step, error) {
	parse, err := n.jsonParser()
	if err != nil {
		return nil, err
	}
	return func(in *vector.Vector, i int, out *vector.Vector) *problem {
		text := bytes.TrimSpace(in.At(i))
		if string(text) == "null" {
			out.AppendNull()
			return nil
		}
		return parse(text, out)
	}, nil
}

// jsonTextStep converts text that may or may not be JSON to a list or a struct.
func (n *node) jsonTextStep() (step, error) {
	parse, err := n.jsonParser()
	if err != nil {
		return nil, err
	}
	return storedBytes(withCleaning(parse, n.mapping.Conversion, n.mapping.Type.Kind)), nil
}

func (n *node) jsonParser() (parser, error) {
	if n.mapping.Type.Kind == schema.JSON {
		return n.jsonKeeper(), nil
	}
	if n.mapping.Type.Kind.IsNested() {
		members, err := n.members(schema.JSONForm)
		if err != nil {
			return nil, err
		}
		if n.mapping.Type.Kind == schema.List {
			return newJSONSplitter().arrayParser(members[0]), nil
		}
		return newJSONSplitter().objectParser(n.mapping, members), nil
	}
	return jsonScalarParser(n.mapping)
}

// jsonKeeper returns the parser of a JSON value that stays one.
func (n *node) jsonKeeper() parser {
	parse := parseJSON
	if n.mapping.Source.Type.Kind == schema.String {
		parse = jsonStringParser(n.mapping.Conversion)
	}
	var quoted []byte
	return func(text []byte, out *vector.Vector) *problem {
		if isBareMoment(text) {
			quoted, _ = jsontext.AppendQuote(quoted[:0], text) // it is ASCII
			text = quoted
		}
		return parse(text, out)
	}
}

// isBareMoment finds a workbook's date, time or duration among JSON values: no number has its - or : after a digit.
func isBareMoment(text []byte) bool {
	text = bytes.TrimPrefix(text, []byte("-"))
	digits := ascii.LeadingDigits(text)
	return digits > 0 && digits < len(text) && (text[digits] == '-' || text[digits] == ':')
}

// jsonStringParser makes JSON of JSON strings. One that holds the text of an object or an array gives that,
// as APIs often send them so. Any other stays the string that it is.
func jsonStringParser(settings schema.Conversion) parser {
	var written, plain []byte
	unwrap := withCleaning(func(content []byte, out *vector.Vector) *problem {
		start := bytes.TrimSpace(content)
		isDocument := len(start) > 0 && (start[0] == '{' || start[0] == '[')
		if isDocument && parseJSON(content, out) == nil {
			return nil
		}
		return parseJSON(written, out)
	}, settings, schema.JSON)
	return func(text []byte, out *vector.Vector) *problem {
		written = text
		if len(text) == 0 || text[0] != '"' {
			return unwrap(text, out)
		}
		var err error
		if plain, err = jsontext.AppendUnquote(plain[:0], text); err != nil {
			return badEscape
		}
		return unwrap(plain, out)
	}
}

// jsonScalarParser reads a JSON string as text, by the column's settings, and
// any other value by its fixed spelling.
func jsonScalarParser(m schema.Mapping) (parser, error) {
	if m.Source.Type.Kind == schema.JSON && m.Conversion.Mask == "" && m.Type.Kind.IsTemporal() {
		m.Conversion.Mask = isoMask
	}
	parseString, err := textParser(m)
	if err != nil {
		return nil, err
	}
	parseOther := parseString
	if m.Type.Kind.IsNumber() {
		parseOther, _ = fixedParser(m.Type, "")
		parseOther = withNullValues(parseOther, m.Conversion)
	}
	if m.Type.Kind.IsNumber() && m.Source.Type.Kind == schema.Bool {
		parseOther = withTruthsAs("1", "0", parseOther)
	}
	if m.Type.Kind.IsTemporal() && m.Conversion.Mask != "" {
		if parseOther, err = withBareMoments(m, parseOther); err != nil {
			return nil, err
		}
	}
	var plain []byte
	return func(text []byte, out *vector.Vector) *problem {
		if len(text) == 0 || text[0] != '"' {
			return parseOther(text, out)
		}
		var err error
		if plain, err = jsontext.AppendUnquote(plain[:0], text); err != nil {
			return badEscape
		}
		return parseString(plain, out)
	}, nil
}

// withBareMoments keeps a mask, which is for text, away from a workbook's dates.
func withBareMoments(m schema.Mapping, parseOther parser) (parser, error) {
	m.Conversion.Mask = isoMask
	parseMoment, err := textParser(m)
	return func(text []byte, out *vector.Vector) *problem {
		if isBareMoment(text) {
			return parseMoment(text, out)
		}
		return parseOther(text, out)
	}, err
}

// jsonSplitter takes one level of an array or object apart.
type jsonSplitter struct {
	input   bytes.Buffer
	decoder jsontext.Decoder
	member  *vector.Vector
}

func newJSONSplitter() *jsonSplitter {
	return &jsonSplitter{member: vector.New(schema.Type{Kind: schema.String})}
}

func (s *jsonSplitter) open(text []byte, kind jsontext.Kind) bool {
	s.input = *bytes.NewBuffer(text)
	s.decoder.Reset(&s.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	token, err := s.decoder.ReadToken()
	return err == nil && token.Kind() == kind
}

func (s *jsonSplitter) close(text []byte) bool {
	_, err := s.decoder.ReadToken()
	return err == nil && len(bytes.TrimSpace(text[s.decoder.InputOffset():])) == 0
}

func (s *jsonSplitter) convert(member *node, value []byte, out *vector.Vector) bool {
	s.member.Truncate(0)
	s.member.AppendBytes(value)
	return member.convert(s.member, 0, out)
}

func (s *jsonSplitter) arrayParser(element *node) parser {
	return func(text []byte, out *vector.Vector) *problem {
		if !s.open(text, '[') {
			return notArray
		}
		for s.decoder.PeekKind() != ']' {
			value, err := s.decoder.ReadValue()
			if err != nil {
				return notArray
			}
			if !s.convert(element, value, out.Children[0]) {
				return failedInside
			}
		}
		if !s.close(text) {
			return notArray
		}
		out.EndList()
		return nil
	}
}

func (s *jsonSplitter) objectParser(m schema.Mapping, members []*node) parser {
	const dropped = -1
	fields := make(map[string]int, len(members))
	for _, field := range m.Source.Type.Fields {
		fields[field.Name] = dropped
	}
	for _, name := range m.DroppedFields {
		fields[name] = dropped
	}
	for f, member := range members {
		fields[member.mapping.Source.Name] = f
	}
	var key []byte
	return func(text []byte, out *vector.Vector) (p *problem) {
		if !s.open(text, '{') {
			return notObject
		}
		for s.decoder.PeekKind() != '}' {
			quoted, err := s.decoder.ReadValue()
			if err == nil {
				key, err = jsontext.AppendUnquote(key[:0], quoted)
			}
			value, valueErr := s.decoder.ReadValue()
			switch f, known := fields[string(key)]; {
			case err != nil || valueErr != nil:
				return notObject
			case !known:
				p = unknownField
			case f == dropped:
			case out.Children[f].Len() > out.Len():
				return notObject
			case !s.convert(members[f], value, out.Children[f]):
				return failedInside
			}
		}
		if !s.close(text) {
			return notObject
		}
		for _, field := range out.Children {
			if field.Len() == out.Len() {
				field.AppendNull()
			}
		}
		out.EndStruct()
		return p
	}
}
