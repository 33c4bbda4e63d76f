// Package grace bounds the work that must go on after a command has failed or been interrupted.
package grace

import (
	"context"
	"time"
)

const (
	// afterInterrupt is short, so that the few steps of a clean-up all fit into the ten seconds after SIGTERM.
	afterInterrupt = 2 * time.Second
	cleanUpLimit   = 20 * time.Second
)

// Outlive returns a context that ends a moment after ctx does.
func Outlive(ctx context.Context) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(afterInterrupt, cancel) })
	return longer, func() {
		stop()
		cancel()
	}
}

// CleanUp runs one step of a clean-up, even if ctx has ended, and gives it a deadline.
func CleanUp(ctx context.Context, step func(context.Context) error) error {
	ctx, release := Outlive(ctx)
	defer release()
	ctx, cancel := context.WithTimeout(ctx, cleanUpLimit)
	defer cancel()
	return step(ctx)
}

// Await returns what call returns or, if ctx ends first, why it ended. It is for calls that may ignore their context.
func Await(ctx context.Context, call func() error) error {
	done := make(chan error, 1)
	go func() { done <- call() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Close closes connections, and does not wait for a peer that is slow to say goodbye.
func Close(closeAll func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), afterInterrupt)
	defer cancel()
	if err := Await(ctx, closeAll); ctx.Err() == nil {
		return err
	}
	return nil
}
