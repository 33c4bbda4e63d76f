package parquet

import (
	"errors"

	pq "github.com/apache/arrow-go/v18/parquet"
	pqschema "github.com/apache/arrow-go/v18/parquet/schema"
)

// prefixBytesPerEntry is how much a run may spend on copies of shared prefixes, for each entry that it has room for.
const prefixBytesPerEntry = 1024

// numbers are the values of a physical type other than bytes.
type numbers[T any] struct {
	values  []T
	decoder *decoder[T]
}

func (n *numbers[T]) startChunk(column *pqschema.Column) {
	n.decoder = newDecoder[T](column, column.PhysicalType())
}

func (n *numbers[T]) startPage(from *pages, room levels) (int, error) {
	n.decoder.start(from, from.header.encoding)
	return len(room.definitions), nil
}

func (n *numbers[T]) read(run levels) error {
	_, err := n.decoder.read(run, n.values)
	return err
}

// byteArrays are values of either a fixed or a varying length. arrow-go decodes DELTA_BYTE_ARRAY only for the
// latter, but such a page is laid out alike for both.
type byteArrays struct {
	values  []pq.ByteArray
	column  *pqschema.Column
	varying *decoder[pq.ByteArray]

	// fixed is nil unless the column's values have a fixed length.
	fixed       *decoder[pq.FixedLenByteArray]
	fixedValues []pq.FixedLenByteArray

	isDelta  bool
	prefixes []int32
}

func (b *byteArrays) startChunk(column *pqschema.Column) {
	b.column, b.varying = column, newDecoder[pq.ByteArray](column, pq.Types.ByteArray)
	if column.PhysicalType() == pq.Types.FixedLenByteArray {
		b.fixed = newDecoder[pq.FixedLenByteArray](column, pq.Types.FixedLenByteArray)
		b.fixedValues = make([]pq.FixedLenByteArray, len(b.values))
	}
}

func (b *byteArrays) startPage(from *pages, room levels) (int, error) {
	most, encoding := len(room.definitions), from.header.encoding
	b.isDelta = encoding == pq.Encodings.DeltaByteArray
	if b.fixed != nil && !b.isDelta {
		b.fixed.start(from, encoding)
		return most, nil
	}
	b.varying.start(from, encoding)
	if !b.isDelta {
		return most, nil
	}
	longest, err := b.longestPrefix(from, room)
	return max(1, min(most, most*prefixBytesPerEntry/max(1, longest))), err
}

// longestPrefix looks ahead through a DELTA_BYTE_ARRAY page, the only kind whose values take more room than the page
// when decoded. Its values begin with the lengths of their prefixes, laid out as a page of integers would be.
func (b *byteArrays) longestPrefix(from *pages, room levels) (longest int, _ error) {
	if b.prefixes == nil {
		b.prefixes = make([]int32, len(b.values))
	}
	lengths := newDecoder[int32](b.column, pq.Types.Int32)
	lengths.start(from, pq.Encodings.DeltaBinaryPacked)
	for left := int(from.header.count); left > 0; left -= len(b.prefixes) {
		prefixes, err := lengths.read(room.first(min(left, len(b.prefixes))), b.prefixes)
		if err != nil {
			return 0, err
		}
		for _, prefix := range prefixes {
			longest = max(longest, int(prefix))
		}
	}
	return longest, nil
}

func (b *byteArrays) read(run levels) error {
	if b.fixed != nil && !b.isDelta {
		values, err := b.fixed.read(run, b.fixedValues)
		for i, value := range values {
			b.values[i] = pq.ByteArray(value)
		}
		return err
	}
	if b.isDelta {
		clear(b.values) // or those past the end of a shorter run would hold on to earlier copies
	}
	values, err := b.varying.read(run, b.values)
	if b.fixed == nil {
		return err
	}
	for _, value := range values {
		if len(value) != b.column.TypeLength() {
			return damaged(errors.New("a value does not have its column's fixed length"))
		}
	}
	return err
}
