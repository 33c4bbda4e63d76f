package parquet

import (
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/klauspost/compress/s2"
)

// quickSnappy writes the same format as arrow-go's codec, whose slower search was a quarter of an export's work.
type quickSnappy struct{ compress.Codec }

func (quickSnappy) Encode(dst, src []byte) []byte { return s2.EncodeSnappy(dst, src) }

// thorough is the level for timestamps, whose matches are too short for the quick search to find.
const thorough = 2

func (c quickSnappy) EncodeLevel(dst, src []byte, level int) []byte {
	if level == thorough {
		return c.Codec.Encode(dst, src)
	}
	return c.Encode(dst, src)
}

func init() {
	standard, _ := compress.GetCodec(compress.Codecs.Snappy) // it is always built in
	compress.RegisterCodec(compress.Codecs.Snappy, quickSnappy{standard})
}
