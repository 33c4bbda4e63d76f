package dbfile

import (
	"context"
	"time"
)

// interruptEvery repeats an interrupt, since an engine forgets one that comes just before a statement starts.
const interruptEvery = 10 * time.Millisecond

// Interruptibly runs work, and calls interrupt from another goroutine if ctx ends first. The error is then ctx's.
// No call of interrupt outlasts it.
func Interruptibly(ctx context.Context, interrupt func(), work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	finished, stopped := make(chan struct{}), make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(stopped)
		for {
			interrupt()
			select {
			case <-finished:
				return
			case <-time.After(interruptEvery):
			}
		}
	})
	err := work()
	if stop() {
		return err
	}
	close(finished)
	<-stopped
	return ctx.Err()
}
