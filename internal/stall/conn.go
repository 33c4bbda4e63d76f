package stall

import (
	"context"
	"net"
	"sync/atomic"
	"syscall"
	"time"
)

// keepAlive has the kernel notice within a minute that a host has gone, while a busy server still counts as there.
var keepAlive = net.KeepAliveConfig{Enable: true, Idle: 15 * time.Second, Interval: 5 * time.Second, Count: 6}

// Watch applies a policy to the connections to one server.
type Watch struct {
	Policy
	peer      string
	warnEvery time.Duration
	lost      atomic.Pointer[time.Time]
}

// NewWatch follows the policy of ctx. Peer names the server in messages.
func NewWatch(ctx context.Context, peer string) *Watch {
	return &Watch{Policy: From(ctx), peer: peer, warnEvery: WarnEvery}
}

// Dial opens a connection, which is closed if it stays silent past the policy's timeout.
func (w *Watch) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{KeepAliveConfig: keepAlive}
	inner, err := dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	c := &conn{Conn: inner}
	go w.follow(c)
	return c, nil
}

// Explain returns the silence as the cause of a call's failure, if a connection was given up after the call
// started. Drivers report only that the connection was closed.
func (w *Watch) Explain(started time.Time, err error) error {
	if err != nil && w.HasLostSince(started) {
		return Lost(w.peer, w.Timeout)
	}
	return err
}

// HasLostSince reports whether a connection was given up after a time.
func (w *Watch) HasLostSince(t time.Time) bool {
	lost := w.lost.Load()
	return lost != nil && lost.After(t)
}

// follow looks at the connection now and then, so that its reads and writes need no timer.
func (w *Watch) follow(c *conn) {
	interval := min(time.Second, w.warnEvery/4)
	if w.Timeout > 0 {
		interval = min(interval, max(w.Timeout/4, time.Millisecond))
	}
	var seen int64
	var silence, warnedAt time.Duration
	for !c.closed.Load() {
		time.Sleep(interval)
		if calls := c.calls.Load(); calls != seen || c.waiting.Load() == 0 {
			seen, silence, warnedAt = calls, 0, 0
			continue
		}
		silence += interval
		if w.Timeout > 0 && silence >= w.Timeout {
			w.lost.Store(new(time.Now()))
			_ = c.Close()
		} else if silence >= warnedAt+w.warnEvery {
			warnedAt += w.warnEvery
			w.Warnf("%s has been silent for %s: it may be busy, waiting for a lock, or gone "+
				"(--stall-timeout sets a limit)", w.peer, warnedAt)
		}
	}
}

// conn counts its reads and writes: those that have begun, and those that have yet to return.
type conn struct {
	net.Conn
	calls, waiting atomic.Int64
	closed         atomic.Bool
}

// writePiece keeps one large write on a slow link from looking like silence.
const writePiece = 256 << 10

func (c *conn) Read(buffer []byte) (int, error) {
	c.calls.Add(1)
	c.waiting.Add(1)
	defer c.waiting.Add(-1)
	return c.Conn.Read(buffer)
}

func (c *conn) Write(content []byte) (written int, err error) {
	c.waiting.Add(1)
	defer c.waiting.Add(-1)
	for err == nil && written < len(content) {
		var n int
		c.calls.Add(1)
		n, err = c.Conn.Write(content[written:min(written+writePiece, len(content))])
		written += n
	}
	return written, err
}

func (c *conn) Close() error {
	c.closed.Store(true)
	return c.Conn.Close()
}

// SyscallConn lets a pool see that the server has closed an idle connection.
func (c *conn) SyscallConn() (syscall.RawConn, error) { return c.Conn.(syscall.Conn).SyscallConn() }
