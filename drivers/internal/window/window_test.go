package window

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/typejig/typejig/internal/testenv"
)

func TestNoByteIsLostOrRepeated(t *testing.T) {
	text := strings.Repeat("0123456789abcdefg", 1000)
	testenv.Property(t, func(t *rapid.T) {
		w, left := New(iotest.HalfReader(strings.NewReader(text))), text
		for _, size := range rapid.SliceOf(rapid.IntRange(0, 3*firstBytes)).Draw(t, "peeks") {
			got, err := w.Peek(size)
			if string(got) != left[:min(size, len(left))] || errors.Is(err, io.EOF) != (size > len(left)) {
				t.Fatalf("Peek(%d) gives %d bytes and %v, with %d left", size, len(got), err, len(left))
			}
			w.Discard(len(got) / 2)
			left = left[len(got)/2:]
		}
		if rest, err := io.ReadAll(w); string(rest) != left || err != nil {
			t.Fatalf("Read gives %d bytes and %v, want %d", len(rest), err, len(left))
		}
	})
}
