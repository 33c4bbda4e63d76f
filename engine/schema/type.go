// Package schema is typejig's neutral model: canonical types, the columns of a
// source, the effective layout that profiles make of them, and the one mapping
// from canonical types to Arrow.
package schema

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Kind is a canonical type without its parameters.
type Kind string

// The canonical kinds.
const (
	Bool        Kind = "bool"
	Int8        Kind = "int8"
	Int16       Kind = "int16"
	Int32       Kind = "int32"
	Int64       Kind = "int64"
	Uint64      Kind = "uint64"
	Float32     Kind = "float32"
	Float64     Kind = "float64"
	Decimal     Kind = "decimal"
	String      Kind = "string"
	Binary      Kind = "binary"
	Date        Kind = "date"
	Time        Kind = "time"
	Timestamp   Kind = "timestamp"
	TimestampTZ Kind = "timestamptz"
	Interval    Kind = "interval"
	JSON        Kind = "json"
	UUID        Kind = "uuid"
	Enum        Kind = "enum"
	List        Kind = "list"
	Struct      Kind = "struct"
)

// Limits of the type system.
const (
	MaxPrecision = 76 // digits in a decimal
	MaxDepth     = 64 // lists and structs inside each other
)

// Kinds returns every canonical kind.
func Kinds() []Kind {
	return []Kind{
		Bool, Int8, Int16, Int32, Int64, Uint64, Float32, Float64, Decimal, String, Binary,
		Date, Time, Timestamp, TimestampTZ, Interval, JSON, UUID, Enum, List, Struct,
	}
}

// IsInteger reports whether k holds whole numbers only.
func (k Kind) IsInteger() bool {
	return k == Int8 || k == Int16 || k == Int32 || k == Int64 || k == Uint64
}

// IsFloat reports whether k is a binary floating-point kind.
func (k Kind) IsFloat() bool { return k == Float32 || k == Float64 }

// IsNumber reports whether k is an integer, a float or a decimal.
func (k Kind) IsNumber() bool { return k.IsInteger() || k.IsFloat() || k == Decimal }

// IsTemporal reports whether k is a date, a time of day or a timestamp.
func (k Kind) IsTemporal() bool {
	return k == Date || k == Time || k == Timestamp || k == TimestampTZ
}

// IsText reports whether k is a string or an enum.
func (k Kind) IsText() bool { return k == String || k == Enum }

// IsNested reports whether k is a list or a struct.
func (k Kind) IsNested() bool { return k == List || k == Struct }

// HasLength reports whether a length means something for k.
func (k Kind) HasLength() bool { return k.IsText() || k == Binary }

// Type is a canonical type.
type Type struct {
	Kind Kind
	// Length is the most characters of a string or enum, or bytes of a binary.
	// Zero means no limit.
	Length           int
	Precision, Scale int     // of a decimal
	Elem             *Type   // of a list
	Fields           []Field // of a struct
}

// Field is one member of a struct. Fields and list elements are always nullable.
type Field struct {
	Name string
	Type Type
}

// ListOf returns the type of a list of elem.
func ListOf(elem Type) Type { return Type{Kind: List, Elem: &elem} }

// Equal reports whether t and other are the same type, parameters included.
func (t Type) Equal(other Type) bool {
	if t.Kind != other.Kind || t.Length != other.Length || t.Precision != other.Precision || t.Scale != other.Scale {
		return false
	}
	if t.Elem != nil && other.Elem != nil {
		return t.Elem.Equal(*other.Elem)
	}
	return slices.EqualFunc(t.Fields, other.Fields, func(a, b Field) bool {
		return a.Name == b.Name && a.Type.Equal(b.Type)
	})
}

// String spells t as ParseType reads it. An enum's length is not part of its name.
func (t Type) String() string {
	switch {
	case t.Kind == Decimal && t.Precision > 0:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case t.Length > 0 && t.Kind != Enum:
		return fmt.Sprintf("%s(%d)", t.Kind, t.Length)
	case t.Elem != nil:
		return "list<" + t.Elem.String() + ">"
	case len(t.Fields) > 0:
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = quoteFieldName(f.Name) + ": " + f.Type.String()
		}
		return "struct<" + strings.Join(fields, ", ") + ">"
	}
	return string(t.Kind)
}

var plainFieldName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func quoteFieldName(name string) string {
	if plainFieldName.MatchString(name) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// MarshalText implements encoding.TextMarshaler.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Type) UnmarshalText(text []byte) (err error) {
	*t, err = ParseType(string(text))
	return err
}

// Validate reports a type that no file could hold: parameters out of range, a
// decimal with no precision, or a nested type with nothing in it.
func (t Type) Validate() error {
	switch t.Kind {
	case Decimal:
		return t.validateDecimal()
	case List:
		if t.Elem == nil {
			return errors.New("list needs an element type, as in list<string>")
		}
		return t.Elem.Validate()
	case Struct:
		return t.validateFields()
	}
	if !slices.Contains(Kinds(), t.Kind) {
		return unknownKind(string(t.Kind))
	}
	if t.Length < 0 {
		return fmt.Errorf("length %d is negative", t.Length)
	}
	return nil
}

func (t Type) validateDecimal() error {
	switch {
	case t.Precision == 0:
		return errors.New("decimal needs a precision, as in decimal(18,2)")
	case t.Precision < 0 || t.Precision > MaxPrecision:
		return fmt.Errorf("precision %d is not between 1 and %d", t.Precision, MaxPrecision)
	case t.Scale < 0:
		return fmt.Errorf("scale %d is negative", t.Scale)
	case t.Scale > t.Precision:
		const hint = "the precision counts all digits, those after the point too"
		return fmt.Errorf("%w in %s: %s", ErrScaleAbovePrecision, t, hint)
	}
	return nil
}

func (t Type) validateFields() error {
	if len(t.Fields) == 0 {
		return errors.New("struct needs a field, as in struct<id: int64>")
	}
	seen := make(map[string]bool, len(t.Fields))
	for _, f := range t.Fields {
		if seen[f.Name] {
			return fmt.Errorf("struct has two fields named %q", f.Name)
		}
		seen[f.Name] = true
		if err := f.Type.Validate(); err != nil {
			return err
		}
	}
	return nil
}
