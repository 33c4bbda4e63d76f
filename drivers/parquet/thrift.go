package parquet

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"iter"
	"math"
)

// The kinds of value in Thrift's compact protocol.
const (
	thriftStop = iota
	thriftTrue
	thriftFalse
	thriftByte
	thriftInt16
	thriftInt32
	thriftInt64
	thriftDouble
	thriftBinary
	thriftList
	thriftSet
	thriftMap
	thriftStruct
)

const maxThriftDepth = 32

var errNotThrift = damaged(errors.New("its metadata is malformed"))

// thriftReader reads the parts of the metadata that arrow-go keeps to itself. After an error, it reads zeros.
type thriftReader struct {
	in     *bufio.Reader
	offset int
	depth  int
	err    error
}

// thriftField begins a struct's field at an offset. Its value comes next.
type thriftField struct {
	id     int64
	kind   byte
	offset int
}

func (r *thriftReader) fail(err error) { r.err = cmp.Or(r.err, err) }

// ReadByte serves binary.ReadUvarint.
func (r *thriftReader) ReadByte() (b byte, _ error) {
	if r.err == nil {
		b, r.err = r.in.ReadByte()
		r.offset++
	}
	return b, r.err
}

func (r *thriftReader) unsigned() uint64 {
	n, err := binary.ReadUvarint(r)
	if err != nil {
		r.fail(errNotThrift)
		return 0
	}
	return n
}

func (r *thriftReader) signed() int64 {
	zigzag := r.unsigned()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// count reads a field that cannot be negative.
func (r *thriftReader) count(field thriftField) int32 {
	n := r.signed()
	if field.kind != thriftInt32 || n < 0 || n > math.MaxInt32 {
		r.fail(errNotThrift)
		return 0
	}
	return int32(n)
}

// fields goes through a struct. The caller reads or skips each value.
func (r *thriftReader) fields() iter.Seq[thriftField] {
	return func(yield func(thriftField) bool) {
		var field thriftField
		for {
			field.offset = r.offset
			header, _ := r.ReadByte()
			if field.kind = header & 0x0f; field.kind == thriftStop {
				return
			}
			if step := int64(header >> 4); step != 0 {
				field.id += step
			} else {
				field.id = r.signed()
			}
			if !yield(field) {
				return
			}
		}
	}
}

// elements goes through a list or a set, and gives the kind of each value.
func (r *thriftReader) elements() iter.Seq[byte] {
	return func(yield func(byte) bool) {
		header, _ := r.ReadByte()
		left := uint64(header >> 4)
		if left == 0x0f {
			left = r.unsigned()
		}
		for left > 0 && r.err == nil && yield(header&0x0f) {
			left--
		}
	}
}

// skip passes over a field's value.
func (r *thriftReader) skip(kind byte) {
	if r.depth++; r.depth > maxThriftDepth {
		r.fail(errNotThrift)
	}
	switch kind {
	case thriftTrue, thriftFalse:
	case thriftByte:
		r.discard(1)
	case thriftInt16, thriftInt32, thriftInt64:
		r.unsigned()
	case thriftDouble:
		r.discard(8)
	case thriftBinary:
		r.discard(r.unsigned())
	case thriftList, thriftSet:
		for element := range r.elements() {
			r.skipElement(element)
		}
	case thriftMap:
		r.skipMap()
	case thriftStruct:
		for field := range r.fields() {
			r.skip(field.kind)
		}
	default:
		r.fail(errNotThrift)
	}
	r.depth--
}

// skipElement knows that a bool takes a byte of its own outside a struct.
func (r *thriftReader) skipElement(kind byte) {
	if kind == thriftTrue || kind == thriftFalse {
		kind = thriftByte
	}
	r.skip(kind)
}

func (r *thriftReader) skipMap() {
	left := r.unsigned()
	if left == 0 {
		return
	}
	for kinds, _ := r.ReadByte(); left > 0 && r.err == nil; left-- {
		r.skipElement(kinds >> 4)
		r.skipElement(kinds & 0x0f)
	}
}

func (r *thriftReader) discard(size uint64) {
	passed, err := r.in.Discard(int(min(size, math.MaxInt32)))
	r.offset += passed
	r.fail(err)
}
