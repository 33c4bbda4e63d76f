//go:build linux

package main

import (
	"io"
	"net"
	"sync"
	"sync/atomic"
)

// traffic is what typejig sends to all servers. Its messages measure a command's progress better than a clock does.
type traffic struct {
	connections atomic.Int64

	mu       sync.Mutex
	messages int
	alarmAt  int
	alarm    chan struct{}
}

// watch counts from zero again, and returns a channel that is closed at the given message.
func (t *traffic) watch(message int) <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.messages = 0
	t.alarmAt = message
	t.alarm = make(chan struct{})
	return t.alarm
}

func (t *traffic) addMessage() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.messages++
	if t.messages == t.alarmAt {
		close(t.alarm)
	}
}

func (t *traffic) count() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.messages
}

// drain waits until the servers have hung up. Until then, a dead client's last commit may be under way.
func (t *traffic) drain() error {
	return await("the servers to close their connections", func() bool { return t.connections.Load() == 0 })
}

// A relay passes TCP connections on to one server, unchanged.
type relay struct {
	address, server string
	traffic         *traffic
	// used is set by each message.
	used atomic.Bool
}

func startRelay(server string, t *traffic) (*relay, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &relay{address: listener.Addr().String(), server: server, traffic: t}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			t.connections.Add(1)
			go r.serve(client)
		}
	}()
	return r, nil
}

func (r *relay) serve(client net.Conn) {
	defer r.traffic.connections.Add(-1)
	defer client.Close()
	server, err := net.Dial("tcp", r.server)
	if err != nil {
		return
	}
	defer server.Close()
	go r.forward(client, server.(*net.TCPConn))
	_, _ = io.Copy(client, server)
	_, _ = io.Copy(io.Discard, server) // the client may be dead, and the server still at work
}

func (r *relay) forward(client net.Conn, server *net.TCPConn) {
	defer func() { _ = server.CloseWrite() }()
	buffer := make([]byte, 64<<10)
	for {
		n, err := client.Read(buffer)
		if err != nil {
			return
		}
		r.used.Store(true)
		if _, err := server.Write(buffer[:n]); err != nil {
			return
		}
		r.traffic.addMessage()
	}
}
