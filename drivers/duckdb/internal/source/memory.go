package source

import (
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"
)

// column is one of DuckDB's vectors. What it gives is DuckDB's memory, and is valid as long as its chunk.
type column struct {
	vector capi.Vector
	size   int
}

func columnOf(chunk capi.DataChunk, i capi.IdxT) column {
	return column{vector: capi.DataChunkGetVector(chunk, i), size: int(capi.DataChunkGetSize(chunk))}
}

func (c column) isVarchar() bool {
	logical := capi.VectorGetColumnType(c.vector)
	defer capi.DestroyLogicalType(&logical)
	return capi.GetTypeId(logical) == capi.TypeVarchar
}

// elements returns those of all of a column's lists, end to end.
func (c column) elements() column {
	return column{vector: capi.ListVectorGetChild(c.vector), size: int(capi.ListVectorGetSize(c.vector))}
}

func (c column) field(i int) column {
	return column{vector: capi.StructVectorGetChild(c.vector, capi.IdxT(i)), size: c.size}
}

// valuesOf needs a T that is laid out as the column's type is. What stands in the place of a NULL is undefined.
func valuesOf[T any](c column) []T { return unsafe.Slice((*T)(capi.VectorGetData(c.vector)), c.size) }

// nullMask has a zero bit for each NULL, or is nil if there is none.
type nullMask []uint64

func (c column) nulls() nullMask {
	words := capi.VectorGetValidity(c.vector)
	if words == nil {
		return nil
	}
	return unsafe.Slice((*uint64)(words), (c.size+63)/64)
}

func (m nullMask) has(row int) bool { return m != nil && m[row/64]&(1<<(row%64)) == 0 }

// varchar is duckdb_string_t. A short value lies in place of prefix and pointer.
type varchar struct {
	length  uint32
	prefix  [4]byte
	pointer *byte
}

const maxInlined = 12

func (v *varchar) bytes() []byte {
	if v.length <= maxInlined {
		return unsafe.Slice(&v.prefix[0], v.length)
	}
	return unsafe.Slice(v.pointer, v.length)
}

// hugeint is duckdb_hugeint.
type hugeint struct {
	lower uint64
	upper int64
}

// interval is duckdb_interval.
type interval struct {
	months, days int32
	micros       int64
}

// listEntry is duckdb_list_entry.
type listEntry struct{ offset, length uint64 }
