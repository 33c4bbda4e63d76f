// Package window looks ahead in a stream. Unlike a bufio.Reader, it grows with what is asked of it.
package window

import (
	"io"
	"slices"
)

// firstBytes keeps a small file from costing a whole block of memory.
const firstBytes = 4 << 10

// Window holds what has been read of a stream and not yet discarded.
type Window struct {
	source io.Reader
	buffer []byte
	start  int
	err    error
}

// New returns a window at the start of a stream, or the stream itself if it is one.
func New(source io.Reader) *Window {
	if w, isWindow := source.(*Window); isWindow {
		return w
	}
	return &Window{source: source}
}

// Peek returns the next size bytes, which are valid until it is called again.
// With fewer it returns why, which is io.EOF at the stream's end.
func (w *Window) Peek(size int) ([]byte, error) {
	if len(w.buffer)-w.start < size && w.err == nil {
		w.fill(size)
	}
	if held := w.buffer[w.start:]; len(held) < size {
		return held, w.err
	}
	return w.buffer[w.start : w.start+size], nil
}

func (w *Window) fill(size int) {
	w.buffer = w.buffer[:copy(w.buffer, w.buffer[w.start:])]
	w.start = 0
	for len(w.buffer) < size && w.err == nil {
		if held := len(w.buffer); held == cap(w.buffer) {
			w.buffer = slices.Grow(w.buffer, min(max(3*held, firstBytes), size-held))
		}
		var n int
		n, w.err = w.source.Read(w.buffer[len(w.buffer):min(cap(w.buffer), size)])
		w.buffer = w.buffer[:len(w.buffer)+n]
	}
}

// Discard moves past some of the bytes that Peek has returned.
func (w *Window) Discard(count int) { w.start += count }

// Read takes what the window holds, and then the rest of the stream.
func (w *Window) Read(into []byte) (int, error) {
	if w.start < len(w.buffer) {
		n := copy(into, w.buffer[w.start:])
		w.start += n
		return n, nil
	}
	if w.err != nil {
		return 0, w.err
	}
	return w.source.Read(into)
}
