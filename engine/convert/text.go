package convert

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/typejig/typejig/engine/schema"
	"github.com/typejig/typejig/engine/vector"
	"github.com/typejig/typejig/internal/number"
)

// textParser reads text as people write it: trim, null_values, parse, fit.
func textParser(m schema.Mapping) (parse parser, err error) {
	settings, to := m.Conversion, m.Type.Kind
	switch {
	case to.IsTemporal() && settings.Mask == "" && m.Source.Type.Kind.IsTemporal():
		parse, err = inferredISOParser(m)
	case to.IsTemporal():
		if settings.Mask == "" {
			const fix = `set mask, such as "yyyy-MM-dd HH:mm:ss" or iso8601`
			return nil, settingError("missing_mask", "type", "text becomes a %s only by a mask: %s", to, fix)
		}
		parse, err = momentParser(to, settings)
	case to.IsNumber():
		var syntax *number.Syntax
		if syntax, err = numberSyntax(settings); err == nil {
			parse = guardNumbers(numberParser(m.Type, syntax), m)
		}
		if m.Source.Type.Kind == schema.Bool {
			parse = withTruthsAs("1", "0", parse)
		}
	case to == schema.Bool:
		parse, err = boolParser(settings)
	case to == schema.Binary:
		parse = fitLength(m.Type)
	default:
		parse, err = fixedParser(m.Type, "")
	}
	if err != nil {
		return nil, err
	}
	return withCleaning(parse, settings, to), nil
}

func withCleaning(parse parser, settings schema.Conversion, to schema.Kind) parser {
	parse = withNullValues(parse, settings)
	switch {
	case settings.Trim || (settings.Lenient && !to.HasLength()):
		return func(text []byte, out *vector.Vector) *problem { return parse(bytes.TrimSpace(text), out) }
	case to.HasLength():
		return parse
	}
	return func(text []byte, out *vector.Vector) *problem {
		p := parse(text, out)
		if p != nil && !p.near && p != failedInside && len(bytes.TrimSpace(text)) < len(text) {
			return padded
		}
		return p
	}
}

var padded = &problem{reason: "has spaces around it", fix: "set trim: true"}

func withNullValues(parse parser, settings schema.Conversion) parser {
	if len(settings.NullValues) == 0 {
		return parse
	}
	return func(text []byte, out *vector.Vector) *problem {
		for _, null := range settings.NullValues {
			if string(text) == null {
				out.AppendNull()
				return nil
			}
		}
		return parse(text, out)
	}
}

// fixedParser reads the fixed spelling of a type that is not nested.
func fixedParser(t schema.Type, zone string) (parser, error) {
	switch kind := t.Kind; {
	case kind.IsNumber():
		return numberParser(t, number.Plain), nil
	case kind == schema.Time:
		return parseElapsedTime, nil
	case kind.IsTemporal():
		return momentParser(kind, schema.Conversion{Mask: isoMask, TimeZone: zone})
	case kind == schema.Bool:
		return boolParser(schema.Conversion{})
	case kind == schema.Interval:
		return parseInterval, nil
	case kind == schema.UUID:
		return parseUUID, nil
	case kind == schema.JSON:
		return parseJSON, nil
	}
	return fitLength(t), nil
}

// NewDecoder returns a function that appends a value given in its type's fixed
// spelling (ISO 8601 for times, plain digits for numbers, the bytes themselves
// for binary), or rejects it. It is for drivers whose server sends a type as
// text. The type must not be nested.
func NewDecoder(t schema.Type) func(text []byte, out *vector.Vector) {
	parse, _ := fixedParser(t, "") // only a zone can be wrong
	return func(text []byte, out *vector.Vector) {
		at := out.Len()
		if p := parse(text, out); p != nil {
			out.Truncate(at)
			out.AppendReject(string(text), p.reason)
		}
	}
}

var notUTF8 = &problem{reason: "is not valid UTF-8", fix: "set type: binary"}

// fitLength copies text or bytes, cutting what is too long.
func fitLength(t schema.Type) parser {
	limit, binary := t.Length, t.Kind == schema.Binary
	unit := "characters"
	if binary {
		unit = "bytes"
	}
	tooLong := &problem{
		reason: fmt.Sprintf("is longer than the %d %s of %s", limit, unit, t),
		fix:    "raise length, or remove it with length: 0",
		near:   true,
	}
	return func(text []byte, out *vector.Vector) *problem {
		if !binary && !utf8.Valid(text) {
			return notUTF8
		}
		end := len(text)
		if limit > 0 && end > limit {
			end = limit
			if !binary {
				end = endOfCharacters(text, limit)
			}
		}
		out.AppendBytes(text[:end])
		if end < len(text) {
			return tooLong
		}
		return nil
	}
}

func endOfCharacters(text []byte, count int) int {
	for i, c := range text {
		if utf8.RuneStart(c) {
			count--
			if count < 0 {
				return i
			}
		}
	}
	return len(text)
}

func boolParser(settings schema.Conversion) (parser, error) {
	yes, no := settings.TrueValues, settings.FalseValues
	if len(yes) == 0 {
		yes = without([]string{"true", "t", "yes", "y", "on", "1"}, no)
	}
	if len(no) == 0 {
		no = without([]string{"false", "f", "no", "n", "off", "0"}, yes)
	}
	if len(without(yes, no)) < len(yes) {
		const message = "true_values and false_values share a value, ignoring case"
		return nil, settingError("bad_setting", "true_values", message)
	}
	neither := &problem{
		reason: fmt.Sprintf("is neither true (%s) nor false (%s)", strings.Join(yes, ", "), strings.Join(no, ", ")),
		fix:    "add it to true_values or false_values",
	}
	spellings := make([][]byte, 0, len(yes)+len(no))
	for _, spelling := range slices.Concat(yes, no) {
		spellings = append(spellings, []byte(spelling))
	}
	return func(text []byte, out *vector.Vector) *problem {
		for i, spelling := range spellings {
			if bytes.EqualFold(text, spelling) {
				out.AppendBool(i < len(yes))
				return nil
			}
		}
		return neither
	}, nil
}

// withTruthsAs respells the true and false of a file's bool column.
func withTruthsAs(yes, no string, parse parser) parser {
	forTrue, forFalse := []byte(yes), []byte(no)
	return func(text []byte, out *vector.Vector) *problem {
		switch word := bytes.TrimSpace(text); {
		case bytes.EqualFold(word, []byte("true")):
			text = forTrue
		case bytes.EqualFold(word, []byte("false")):
			text = forFalse
		}
		return parse(text, out)
	}
}

func without(values, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool {
		return slices.ContainsFunc(unwanted, func(other string) bool { return strings.EqualFold(value, other) })
	})
}

const uuidSize = 16

var (
	notUUID   = &problem{reason: "is not a UUID", fix: keepAsText}
	notSized  = &problem{reason: "does not have the 16 bytes of a UUID", fix: "set type: binary"}
	notJSON   = &problem{reason: "is not valid JSON", fix: keepAsText}
	uuidParts = [...]int{8, 4, 4, 4, 12}
)

// parseUUID reads 32 hex digits, with or without their hyphens and braces.
func parseUUID(text []byte, out *vector.Vector) *problem {
	if len(text) > 2 && text[0] == '{' && text[len(text)-1] == '}' {
		text = text[1 : len(text)-1]
	}
	hyphens := len(text) == 2*uuidSize+4
	if !hyphens && len(text) != 2*uuidSize {
		return notUUID
	}
	var id [uuidSize]byte
	rest := id[:]
	for i, digits := range uuidParts {
		if hyphens && i > 0 {
			if text[0] != '-' {
				return notUUID
			}
			text = text[1:]
		}
		if _, err := hex.Decode(rest, text[:digits]); err != nil {
			return notUUID
		}
		rest, text = rest[digits/2:], text[digits:]
	}
	out.AppendBytes(id[:])
	return nil
}

func uuidFromBytes(value []byte, out *vector.Vector) *problem {
	if len(value) != uuidSize {
		return notSized
	}
	out.AppendBytes(value)
	return nil
}

func parseJSON(text []byte, out *vector.Vector) *problem {
	if !json.Valid(text) || !utf8.Valid(text) {
		return notJSON
	}
	out.AppendBytes(text)
	return nil
}
