package stall

import (
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/typejig/typejig/engine/export"
)

// dialSilent connects to a listener that never answers.
func dialSilent(t *testing.T, w *Watch) net.Conn {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	c, err := w.Dial(t.Context(), "tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(c.Close(), listener.Close()) })
	return c
}

func TestSilenceIsReportedAgainAndAgain(t *testing.T) {
	warnings := make(chan string, 100)
	policy := Policy{Warn: func(message string) { warnings <- message }}
	w := &Watch{Policy: policy, peer: "db", warnEvery: 20 * time.Millisecond}
	go dialSilent(t, w).Read(make([]byte, 1)) //nolint:errcheck // it ends with the test
	for _, want := range []string{"db has been silent for 20ms", "db has been silent for 40ms"} {
		if got := <-warnings; !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyAWaitCountsAsSilence(t *testing.T) {
	w := &Watch{Policy: Policy{Timeout: 20 * time.Millisecond}, peer: "db", warnEvery: WarnEvery}
	started := time.Now()
	c := dialSilent(t, w)
	time.Sleep(5 * w.Timeout)
	if _, err := c.Write([]byte("?")); err != nil {
		t.Fatalf("an idle connection was given up: %v", err)
	}
	_, err := c.Read(make([]byte, 1))
	if got := w.Explain(started, err); !errors.Is(got, export.ErrSilent) {
		t.Errorf("the read ended with %v", got)
	}
	if got := w.Explain(time.Now(), err); errors.Is(got, export.ErrSilent) {
		t.Error("a later error was put down to the silence")
	}
}
