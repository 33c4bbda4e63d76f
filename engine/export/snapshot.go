package export

import (
	"context"
	"errors"
)

// Snapshotter is a Database that can read many tables as they are at one moment.
type Snapshotter interface {
	// Snapshot locks what the scans read against changes of its shape, and then fixes the moment.
	Snapshot(ctx context.Context, scans []Scan) (Snapshot, error)
}

// Snapshot reads the scans that it was taken for, any number of times, until it is closed.
type Snapshot interface {
	Reader
	Close() error
}

// ErrSnapshotLost is wrapped by the error of a read whose Snapshot has ended. No retry can bring it back.
var ErrSnapshotLost = errors.New("the snapshot that the tables share has ended, so export them all again")

// TakeSnapshot returns a Reader to use in place of the inputs' own, which must all be the same Snapshotter.
func TakeSnapshot(ctx context.Context, inputs []Input) (Snapshot, error) {
	source, ok := inputs[0].Reader.(Snapshotter)
	if !ok {
		return nil, errors.New("this source cannot read several tables in one snapshot")
	}
	scans := make([]Scan, len(inputs))
	for i, input := range inputs {
		scans[i] = input.scan()
	}
	return source.Snapshot(ctx, scans)
}
