// Package vector holds a batch of one column's values on their way from a
// driver to a file. Unlike an Arrow builder, a Vector is reused from batch to
// batch, has one representation for each family of types, and can carry the
// values that its type cannot hold.
package vector

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow/decimal256"

	"github.com/typejig/typejig/engine/schema"
)

// MaxSmallPrecision is the greatest precision of a decimal kept in Ints.
const MaxSmallPrecision = 18

type storage uint8

const (
	inInts storage = iota
	inFloats
	inWide
	inBytes
	inList
	inStruct
)

// Vector is a run of values of one canonical type. Every value, NULL included,
// takes one place in Null and one in the slice that stores the type.
type Vector struct {
	Null []bool
	// Ints holds bools (0 or 1), integers (a uint64's bits), small decimals
	// (unscaled), dates (days since 1970), and times and timestamps
	// (microseconds since midnight or 1970).
	Ints []int64
	// Floats holds both widths of float.
	Floats []float64
	// Wide holds unscaled decimals of more than MaxSmallPrecision digits.
	Wide []decimal256.Num
	// Bytes holds strings, enums, binaries, JSON text, UUIDs (16 bytes each)
	// and intervals (ISO 8601 text), end to end.
	Bytes []byte
	// Offsets bound each value in Bytes, or each list in Children[0].
	Offsets []int32
	// Children are the elements of a list, or the fields of a struct.
	Children []*Vector
	// Rejects stand behind some of the NULLs, in row order.
	Rejects []Reject

	storage storage
}

// Reject is a source value that its own canonical type cannot hold, such as a
// zero date. The engine decides what becomes of it.
type Reject struct {
	Row    int
	Text   string
	Reason string
	// Foreign is set for a value that the source stores as another kind than its column's, even if its text would fit.
	Foreign bool
	// Fix is set for a Foreign value that no type can keep, and says what to do instead.
	Fix string
}

// New returns an empty vector for values of type t.
func New(t schema.Type) *Vector {
	v := &Vector{}
	switch t.Kind {
	case schema.Float32, schema.Float64:
		v.storage = inFloats
	case schema.Decimal:
		if t.Precision > MaxSmallPrecision {
			v.storage = inWide
		}
	case schema.String, schema.Enum, schema.Binary, schema.JSON, schema.UUID, schema.Interval:
		v.storage = inBytes
		v.Offsets = []int32{0}
	case schema.List:
		v.storage = inList
		v.Offsets = []int32{0}
		v.Children = []*Vector{New(*t.Elem)}
	case schema.Struct:
		v.storage = inStruct
		for _, f := range t.Fields {
			v.Children = append(v.Children, New(f.Type))
		}
	}
	return v
}

// Len returns the number of values.
func (v *Vector) Len() int { return len(v.Null) }

// At returns the bytes of value i. They are valid until v is truncated.
func (v *Vector) At(i int) []byte { return v.Bytes[v.Offsets[i]:v.Offsets[i+1]] }

// RejectAt returns the rejected value behind the NULL at i, if there is one.
func (v *Vector) RejectAt(i int) (Reject, bool) {
	at, found := slices.BinarySearchFunc(v.Rejects, i, func(r Reject, row int) int { return r.Row - row })
	if !found {
		return Reject{}, false
	}
	return v.Rejects[at], true
}

// AppendInt adds a value of a type kept in Ints.
func (v *Vector) AppendInt(n int64) {
	v.Null = append(v.Null, false)
	v.Ints = append(v.Ints, n)
}

// AppendBool adds a bool.
func (v *Vector) AppendBool(b bool) {
	var n int64
	if b {
		n = 1
	}
	v.AppendInt(n)
}

// AppendFloat adds a float.
func (v *Vector) AppendFloat(f float64) {
	v.Null = append(v.Null, false)
	v.Floats = append(v.Floats, f)
}

// AppendWide adds a decimal kept in Wide.
func (v *Vector) AppendWide(n decimal256.Num) {
	v.Null = append(v.Null, false)
	v.Wide = append(v.Wide, n)
}

// AppendBytes adds a copy of a value kept in Bytes.
func (v *Vector) AppendBytes(b []byte) {
	v.Bytes = append(v.Bytes, b...)
	v.EndBytes()
}

// EndBytes adds the value that the caller has just appended to v.Bytes.
func (v *Vector) EndBytes() {
	v.Null = append(v.Null, false)
	v.Offsets = append(v.Offsets, int32(len(v.Bytes)))
}

// EndList adds the list whose elements the caller has just appended to Children[0].
func (v *Vector) EndList() {
	v.Null = append(v.Null, false)
	v.Offsets = append(v.Offsets, int32(v.Children[0].Len()))
}

// EndStruct adds the struct whose fields the caller has just appended to Children.
func (v *Vector) EndStruct() { v.Null = append(v.Null, false) }

// AppendNull adds a NULL.
func (v *Vector) AppendNull() {
	v.Null = append(v.Null, true)
	switch v.storage {
	case inInts:
		v.Ints = append(v.Ints, 0)
	case inFloats:
		v.Floats = append(v.Floats, 0)
	case inWide:
		v.Wide = append(v.Wide, decimal256.Num{})
	case inBytes, inList:
		v.Offsets = append(v.Offsets, v.Offsets[len(v.Offsets)-1])
	case inStruct:
		for _, field := range v.Children {
			field.AppendNull()
		}
	}
}

// AppendReject adds a value that the vector's type cannot hold. The reason
// completes a sentence about the value: "is not a real date".
func (v *Vector) AppendReject(text, reason string) {
	v.Rejects = append(v.Rejects, Reject{Row: v.Len(), Text: text, Reason: reason})
	v.AppendNull()
}

// AppendForeign is AppendReject for a value that is Foreign.
func (v *Vector) AppendForeign(text, reason string) {
	v.AppendReject(text, reason)
	v.Rejects[len(v.Rejects)-1].Foreign = true
}

// Truncate keeps the first n values, and discards any unfinished one.
func (v *Vector) Truncate(n int) {
	v.Null = v.Null[:n]
	for len(v.Rejects) > 0 && v.Rejects[len(v.Rejects)-1].Row >= n {
		v.Rejects = v.Rejects[:len(v.Rejects)-1]
	}
	switch v.storage {
	case inInts:
		v.Ints = v.Ints[:n]
	case inFloats:
		v.Floats = v.Floats[:n]
	case inWide:
		v.Wide = v.Wide[:n]
	case inBytes:
		v.Offsets = v.Offsets[:n+1]
		v.Bytes = v.Bytes[:v.Offsets[n]]
	case inList:
		v.Offsets = v.Offsets[:n+1]
		v.Children[0].Truncate(int(v.Offsets[n]))
	case inStruct:
		for _, field := range v.Children {
			field.Truncate(n)
		}
	}
}
