package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/parquet/compress"
)

// lz4FrameMark begins LZ4's own frame format, which Parquet never had, but a few writers used.
var lz4FrameMark = []byte{0x04, 0x22, 0x4d, 0x18}

// decompress fills all of page from what is stored.
func decompress(compression compress.Compression, page, stored []byte) error {
	switch {
	case len(page) == 0: // writers store nothing for it, which is not valid input to most codecs
		return nil
	case compression == compress.Codecs.Lz4:
		return decompressOldLZ4(page, stored)
	}
	codec, err := compress.GetCodec(compression)
	if err != nil {
		name := compression.String()
		if compression != compress.Codecs.Lzo {
			name = fmt.Sprint(int(compression))
		}
		return unsupported("the compression "+name, "with Snappy or Zstandard")
	}
	decoded, err := compress.Decode(codec, page, stored)
	switch {
	case err != nil:
		return damaged(fmt.Errorf("a page cannot be decompressed: %w", err))
	case len(decoded) != len(page):
		return damaged(errors.New("a page is not of the size that it states"))
	case &decoded[0] != &page[0]:
		copy(page, decoded)
	}
	return nil
}

// decompressOldLZ4 reads the deprecated codec, under which Java wrote Hadoop's framing, and C++ a bare block.
func decompressOldLZ4(page, stored []byte) error {
	if decompressHadoop(page, stored) {
		return nil
	}
	err := decompress(compress.Codecs.Lz4Raw, page, stored)
	if err != nil && bytes.HasPrefix(stored, lz4FrameMark) {
		return unsupported("LZ4 frames", "with LZ4_RAW, Snappy or Zstandard")
	}
	return err
}

// decompressHadoop reports whether stored is in Hadoop's framing: runs of blocks, each run after its size when
// decompressed, and each block after its own.
func decompressHadoop(page, stored []byte) bool {
	codec, err := compress.GetCodec(compress.Codecs.Lz4Raw)
	if err != nil {
		return false
	}
	var run []byte // what is still to be filled of the current one
	for len(stored) >= 4 {
		size := int64(binary.BigEndian.Uint32(stored))
		stored = stored[4:]
		switch {
		case len(run) == 0 && size <= int64(len(page)):
			run, page = page[:size:size], page[size:]
		case len(run) > 0 && size <= int64(len(stored)):
			decoded, err := compress.Decode(codec, run, stored[:size])
			if err != nil {
				return false
			}
			run, stored = run[len(decoded):], stored[size:]
		default:
			return false
		}
	}
	return len(stored) == 0 && len(run) == 0 && len(page) == 0
}
