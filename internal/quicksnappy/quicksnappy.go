// Package quicksnappy is a faster Snappy encoder for arrow-go.
package quicksnappy

import (
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/klauspost/compress/s2"
)

// quickSnappy writes the same format as arrow-go's codec, whose slower search was a quarter of an export's work.
type quickSnappy struct{ compress.Codec }

func (quickSnappy) Encode(dst, src []byte) []byte { return s2.EncodeSnappy(dst, src) }

// Thorough is the level for timestamps, whose matches are too short for the quick search to find.
const Thorough = 2

func (c quickSnappy) EncodeLevel(dst, src []byte, level int) []byte {
	if level == Thorough {
		return c.Codec.Encode(dst, src)
	}
	return c.Encode(dst, src)
}

// Register replaces arrow-go's codec. That holds for the whole process, so only a main function may call it.
func Register() {
	standard, _ := compress.GetCodec(compress.Codecs.Snappy) // it is always built in
	compress.RegisterCodec(compress.Codecs.Snappy, quickSnappy{standard})
}
