// Package filelock takes the operating system's lock on a file, which a crash releases.
package filelock

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy says that another holder has the lock.
var ErrBusy = errors.New("the lock is taken")

// Try takes the lock at a path if it is free. Releasing it removes the file.
func Try(path string) (release func() error, err error) {
	lock := flock.New(path, flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked || !isStillAt(lock, path) {
		return nil, errors.Join(ErrBusy, lock.Close())
	}
	return func() error {
		_ = os.Remove(path) // a file that stays is no lock
		return lock.Close()
	}, nil
}

// isStillAt guards against having locked a file that its last holder has just removed.
func isStillAt(lock *flock.Flock, path string) bool {
	held, heldErr := lock.Stat()
	current, currentErr := os.Stat(path)
	return heldErr == nil && currentErr == nil && os.SameFile(held, current)
}

const pollInterval = 50 * time.Millisecond

// Wait is Try until the lock is free or ctx ends.
func Wait(ctx context.Context, path string) (release func() error, err error) {
	for {
		if release, err := Try(path); !errors.Is(err, ErrBusy) {
			return release, err
		}
		select {
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
