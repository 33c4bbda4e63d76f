package parquet

import "math/bits"

// recycler is an Arrow allocator for one writer. Each row group takes the same
// buffers as the last, so reusing them spares the collector and halves the peak.
type recycler struct {
	// free holds buffers by the power of two that is their capacity.
	free [bits.UintSize][][]byte
}

func (r *recycler) Allocate(size int) []byte {
	class := bits.Len(uint(max(size, 64) - 1))
	spare := r.free[class]
	if len(spare) == 0 {
		return make([]byte, size, 1<<class)
	}
	buffer := spare[len(spare)-1][:size]
	r.free[class] = spare[:len(spare)-1]
	clear(buffer)
	return buffer
}

func (r *recycler) Reallocate(size int, buffer []byte) []byte {
	if size <= cap(buffer) {
		clear(buffer[min(size, len(buffer)):size])
		return buffer[:size]
	}
	grown := r.Allocate(size)
	copy(grown, buffer)
	r.Free(buffer)
	return grown
}

func (r *recycler) Free(buffer []byte) {
	if capacity := uint(cap(buffer)); bits.OnesCount(capacity) == 1 {
		r.free[bits.TrailingZeros(capacity)] = append(r.free[bits.TrailingZeros(capacity)], buffer)
	}
}
