package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/typejig/typejig/internal/suggest"
)

// Errors that ParseType and Type.Validate wrap.
var (
	ErrDialectType         = errors.New("a dialect's word, not a canonical type")
	ErrScaleAbovePrecision = errors.New("scale is above precision")
)

// dialectWords gives the canonical type that an SQL word usually stands for.
var dialectWords = map[string]Kind{
	"boolean": Bool, "bit": Bool, "tinyint": Int8, "smallint": Int16, "int2": Int16, "mediumint": Int32,
	"int": Int32, "integer": Int32, "int4": Int32, "serial": Int32, "bigint": Int64, "long": Int64,
	"bigserial": Int64, "ubigint": Uint64, "real": Float32, "float4": Float32, "float": Float64,
	"float8": Float64, "double": Float64, "numeric": Decimal, "number": Decimal, "bignumeric": Decimal,
	"money": Decimal, "char": String, "character": String, "nchar": String, "varchar": String,
	"varchar2": String, "nvarchar": String, "text": String, "longtext": String, "clob": String,
	"bytea": Binary, "blob": Binary, "bytes": Binary, "varbinary": Binary, "datetime": Timestamp,
	"datetime2": Timestamp, "datetime64": Timestamp, "timestamp_ntz": Timestamp, "timestamp_tz": TimestampTZ,
	"timestamp_ltz": TimestampTZ, "datetimeoffset": TimestampTZ, "jsonb": JSON, "variant": JSON, "super": JSON,
	"uniqueidentifier": UUID, "array": List, "record": Struct, "object": Struct,
}

// ParseType reads a canonical type such as "decimal(18,2)" or
// "list<struct<id: int64>>", ignoring the case of type names. A bare "decimal"
// parses, with precision 0, because a profile may size it separately;
// Type.Validate refuses it.
func ParseType(text string) (Type, error) {
	p := typeParser{rest: text}
	t, err := p.parse(0)
	if err != nil {
		return Type{}, err
	}
	if rest := strings.TrimSpace(p.rest); rest != "" {
		if strings.HasPrefix(strings.ToLower(rest), "with") {
			return Type{}, fmt.Errorf("%q is %w: write timestamp or timestamptz", text, ErrDialectType)
		}
		return Type{}, fmt.Errorf("unexpected %q after the type %s", rest, t)
	}
	if t.Kind == Decimal && t.Precision == 0 {
		return t, nil
	}
	return t, t.Validate()
}

func unknownKind(word string) error {
	if kind, ok := dialectWords[strings.ToLower(word)]; ok {
		const hint = "leave SQL types to a template or sql_type"
		return fmt.Errorf("%q is %w: write %s, and %s", word, ErrDialectType, kind, hint)
	}
	var names []string
	for _, k := range Kinds() {
		names = append(names, string(k))
	}
	return fmt.Errorf("unknown type %q: %s", word, suggest.Hint(word, names))
}

type typeParser struct{ rest string }

func (p *typeParser) parse(depth int) (Type, error) {
	if depth > MaxDepth {
		return Type{}, fmt.Errorf("the type is nested more than %d deep", MaxDepth)
	}
	word := p.word()
	t := Type{Kind: Kind(strings.ToLower(word))}
	if !slices.Contains(Kinds(), t.Kind) {
		return t, unknownKind(word)
	}
	switch {
	case t.Kind.IsNested() && p.accept("<"):
		return t, p.members(&t, depth+1)
	case p.accept("("):
		return t, p.parameters(&t)
	}
	return t, nil
}

func (p *typeParser) members(t *Type, depth int) error {
	if t.Kind == List {
		elem, err := p.parse(depth)
		if err != nil {
			return err
		}
		t.Elem = &elem
		return p.expect(">")
	}
	for {
		name, err := p.fieldName()
		if err != nil {
			return err
		}
		member, err := p.parse(depth)
		if err != nil {
			return err
		}
		t.Fields = append(t.Fields, Field{Name: name, Type: member})
		if !p.accept(",") {
			return p.expect(">")
		}
	}
}

func (p *typeParser) parameters(t *Type) (err error) {
	switch t.Kind {
	case String, Binary:
		t.Length, err = p.number()
	case Decimal:
		if t.Precision, err = p.number(); err == nil && p.accept(",") {
			t.Scale, err = p.number()
		}
		if err == nil && t.Precision == 0 {
			err = fmt.Errorf("precision 0 is not between 1 and %d", MaxPrecision)
		}
	default:
		err = fmt.Errorf("%s takes no parameters", t.Kind)
	}
	if err != nil {
		return err
	}
	return p.expect(")")
}

func (p *typeParser) number() (int, error) {
	word := p.word()
	n, err := strconv.ParseUint(word, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("expected a size at %q", word+p.rest)
	}
	return int(n), nil
}

func (p *typeParser) fieldName() (string, error) {
	if !p.accept(`"`) {
		name := p.word()
		if name == "" {
			return "", fmt.Errorf("expected a field name at %q", p.rest)
		}
		return name, p.expect(":")
	}
	var name strings.Builder
	for {
		part, rest, closed := strings.Cut(p.rest, `"`)
		if !closed {
			return "", errors.New("a quoted field name is not closed")
		}
		name.WriteString(part)
		var doubled bool
		if p.rest, doubled = strings.CutPrefix(rest, `"`); !doubled {
			return name.String(), p.expect(":")
		}
		name.WriteByte('"')
	}
}

func (p *typeParser) word() string {
	p.rest = strings.TrimSpace(p.rest)
	end := strings.IndexAny(p.rest, " \t\n\"(),:<>[")
	if end < 0 {
		end = len(p.rest)
	}
	word := p.rest[:end]
	p.rest = p.rest[end:]
	return word
}

func (p *typeParser) accept(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, " \t\n"), token)
	return found
}

func (p *typeParser) expect(token string) error {
	switch {
	case p.accept(token):
		return nil
	case p.rest == "":
		return fmt.Errorf("the type ends before its %q", token)
	}
	return fmt.Errorf("expected %q at %q", token, p.rest)
}
