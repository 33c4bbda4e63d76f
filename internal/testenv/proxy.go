package testenv

import (
	"bytes"
	"net"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

// Proxy stands between a client and a test server on loopback, and can play a network that goes silent.
type Proxy struct {
	// SilentAfter, if set, is how many bytes pass in both directions together. The connections then stay open.
	SilentAfter int64
	// Rewrite replaces some of a client's bytes by as many others.
	Rewrite [2]string

	passed atomic.Int64
}

// IsSilent reports whether the proxy has stopped passing bytes on.
func (p *Proxy) IsSilent() bool { return p.SilentAfter > 0 && p.passed.Load() > p.SilentAfter }

// Start returns a URL with its server's address, or its endpoint's, replaced by the proxy's.
func (p *Proxy) Start(t testing.TB, serverURL string) string {
	t.Helper()
	u, err := url.Parse(serverURL)
	if err != nil {
		t.Fatal(err)
	}
	server := u.Host
	if endpoint := u.Query().Get("endpoint"); endpoint != "" {
		server = strings.TrimPrefix(endpoint, "http://")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	ended := t.Context().Done()
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.serve(client, server, ended)
		}
	}()
	return strings.Replace(serverURL, server, listener.Addr().String(), 1)
}

func (p *Proxy) serve(client net.Conn, address string, ended <-chan struct{}) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	closed := make(chan struct{}, 2)
	go p.pass(client, server, closed)
	go p.pass(server, client, closed)
	select {
	case <-closed:
	case <-ended:
	}
}

// pass says when either side has closed, unless the proxy has gone silent first.
func (p *Proxy) pass(from, to net.Conn, closed chan<- struct{}) {
	buffer := make([]byte, 16<<10)
	for {
		n, err := from.Read(buffer)
		if p.passed.Add(int64(n)); p.IsSilent() {
			return
		}
		if err == nil {
			_, err = to.Write(bytes.ReplaceAll(buffer[:n], []byte(p.Rewrite[0]), []byte(p.Rewrite[1])))
		}
		if err != nil {
			closed <- struct{}{}
			return
		}
	}
}
