package input

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/zeebo/xxh3"
)

// StretchBytes is how much text each checksum covers. Reading a multiple of it leaves no byte unchecked.
const StretchBytes = 64 << 10

// sums has a running checksum of a file's text at the end of each stretch, from the first time that was read.
type sums struct {
	mu   sync.Mutex
	seen []uint64
}

// agree records the checksum after a stretch, or compares it with the one that is recorded.
func (s *sums) agree(stretch int, sum uint64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if stretch == len(s.seen) {
		s.seen = append(s.seen, sum)
	}
	return s.seen[stretch] == sum
}

// check returns text that fails with ErrChanged where it differs from an earlier reading, and that heeds ctx.
func (s *sums) check(ctx context.Context, text io.Reader) io.Reader {
	return &checked{ctx: ctx, text: text, sums: s, hash: xxh3.New()}
}

type checked struct {
	ctx  context.Context
	text io.Reader
	sums *sums
	hash *xxh3.Hasher
	// stretch counts the whole ones so far, and within is the bytes of the next.
	stretch, within int
}

func (c *checked) Read(into []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := c.text.Read(into[:min(len(into), StretchBytes-c.within)])
	_, _ = c.hash.Write(into[:n]) // a hash takes any bytes
	if c.within += n; c.within == StretchBytes {
		if !c.sums.agree(c.stretch, c.hash.Sum64()) {
			return 0, ErrChanged
		}
		c.stretch++
		c.within = 0
	}
	if errors.Is(err, io.EOF) && !c.sums.agree(c.stretch, c.hash.Sum64()) {
		return 0, ErrChanged
	}
	return n, err
}
