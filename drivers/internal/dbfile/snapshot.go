package dbfile

import (
	"context"
	"sync"

	"github.com/typejig/typejig/engine/export"
)

// snapshot is one connection, on which tables take turns.
type snapshot struct {
	turn sync.Mutex
	// conn is nil once the snapshot is closed.
	conn Conn
}

// Snapshot needs no lock for the scans, since a connection sees the shape of each table at its one moment too.
func (db database) Snapshot(ctx context.Context, _ []export.Scan) (export.Snapshot, error) {
	conn, err := db.file.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &snapshot{conn: conn}, nil
}

func (s *snapshot) Read(ctx context.Context, scan export.Scan, rows *export.Rows) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.conn == nil {
		return export.ErrSnapshotLost
	}
	return read(ctx, s.conn, scan, rows)
}

func (s *snapshot) Close() error {
	s.turn.Lock()
	defer s.turn.Unlock()
	conn := s.conn
	if conn == nil {
		return nil
	}
	s.conn = nil
	return conn.Close()
}
