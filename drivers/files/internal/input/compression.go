package input

import (
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/typejig/typejig/drivers/internal/window"
)

// An archive or a bz2 file may expand to so many times its size, and in any case to so many bytes.
const (
	maxExpansion  = 500
	freeExpansion = 256 << 20
)

var errExpands = fmt.Errorf(
	"it expands past the limit of %d MiB and %d times its size: if that is meant, unpack it first",
	freeExpansion>>20, maxExpansion)

// bzip2Start is followed by the mark of a block, or of the end.
var bzip2Start = regexp.MustCompile(`^BZh[1-9](1AY&SY|\x17rE8P)`)

// content is a file's bytes once they are decompressed.
type content struct {
	*window.Window
	io.Closer
	// expansion is nil if they were not compressed.
	expansion *expanding
}

// decompressed goes by the first bytes, not by the name.
func (p *packed) decompressed(ctx context.Context) (c content, err error) {
	file, err := p.open(ctx)
	if err != nil {
		return c, err
	}
	stored := &counted{Reader: file}
	source := window.New(stored)
	var plain io.Reader
	isLimited := p.mayExpandTo > 0
	switch start, _ := source.Peek(len("BZh91AY&SY")); {
	case hasPrefix(start, "\x1f\x8b"):
		plain, err = gzip.NewReader(source)
	case hasPrefix(start, "\x28\xb5\x2f\xfd"):
		plain, err = zstd.NewReader(source, zstd.WithDecoderConcurrency(1)) // which starts no goroutine
	case bzip2Start.Match(start):
		plain, isLimited = bzip2.NewReader(source), true
	default:
		return content{Window: source, Closer: file}, nil
	}
	if err != nil {
		return c, errors.Join(err, file.Close())
	}
	expansion := &expanding{counted: counted{Reader: plain}, stored: stored, isLimited: isLimited, limit: p.mayExpandTo}
	return content{Window: window.New(expansion), Closer: file, expansion: expansion}, nil
}

type counted struct {
	io.Reader
	bytes int64
}

func (c *counted) Read(into []byte) (int, error) {
	n, err := c.Reader.Read(into)
	c.bytes += int64(n)
	return n, err
}

// expanding fails once it has given more than its limit or, if it has none, than the bytes stored so far allow.
type expanding struct {
	counted
	stored *counted
	// isLimited is not set for gzip and zstd text, which streams through in little memory and on no disk.
	isLimited bool
	limit     int64
}

func (e *expanding) Read(into []byte) (int, error) {
	limit := e.limit
	if limit == 0 {
		limit = expansionLimit(e.stored.bytes)
	}
	if e.isLimited && e.bytes > limit {
		return 0, errExpands
	}
	return e.counted.Read(into)
}

func expansionLimit(stored int64) int64 { return max(freeExpansion, maxExpansion*stored) }
