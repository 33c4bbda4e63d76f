// Package cores spreads work over the processor's cores, and keeps its order.
package cores

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// most bounds memory on large machines. Past it, the one goroutine that splits or writes the rows sets the pace.
const most = 8

// Count returns how many goroutines should share some work.
func Count() int { return min(runtime.GOMAXPROCS(0), most) }

// InOrder calls produce, which passes work to start. Up to width of those run at once. What each returns is given
// to finish, on one goroutine and in the order of the calls. The error is the first in that order.
func InOrder[T any](
	ctx context.Context, width int,
	produce func(ctx context.Context, start func(work func() (T, error)) error) error, finish func(T) error,
) error {
	type outcome struct {
		result T
		err    error
	}
	group, ctx := errgroup.WithContext(ctx)
	pending := make(chan chan outcome, max(width-1, 0))
	start := func(work func() (T, error)) error {
		done := make(chan outcome, 1)
		select {
		case pending <- done:
		case <-ctx.Done():
			return ctx.Err()
		}
		group.Go(func() error {
			result, err := work()
			done <- outcome{result: result, err: err}
			return nil
		})
		return ctx.Err()
	}
	var produceErr error
	group.Go(func() error {
		defer close(pending)
		produceErr = produce(ctx, start)
		return nil
	})
	group.Go(func() error {
		for done := range pending {
			next := <-done
			if next.err != nil {
				return next.err
			}
			if err := finish(next.result); err != nil {
				return err
			}
		}
		return produceErr
	})
	return group.Wait()
}
