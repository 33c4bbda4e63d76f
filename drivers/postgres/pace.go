package postgres

import (
	"bufio"
	"io"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"
)

// The server sends a result 8 KiB at a time. A reader that waits for each piece
// is woken by each, which costs both sides more than decoding it does.
const (
	serverPiece = 8 << 10
	readBuffer  = 256 << 10
	gatherTime  = time.Millisecond
)

func newFrontend(in io.Reader, out io.Writer) *pgproto3.Frontend {
	return pgproto3.NewFrontend(bufio.NewReaderSize(&gatherer{Reader: in}, readBuffer), out)
}

// gatherer lets pieces pile up while a long result is arriving more slowly than it is read.
type gatherer struct {
	io.Reader
	ahead bool
}

func (g *gatherer) Read(buffer []byte) (int, error) {
	if g.ahead {
		time.Sleep(gatherTime)
	}
	n, err := g.Reader.Read(buffer)
	g.ahead = n >= serverPiece && n < len(buffer)/2 && n%serverPiece == 0
	return n, err
}
