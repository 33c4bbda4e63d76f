package export

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	// maxRetries counts those in a row that make no part durable. Their delays span about 40 seconds.
	maxRetries = 10
	// maxSilentRetries is lower, since each has already waited for the stall timeout.
	maxSilentRetries = 2
)

// writeParts reads the source into staged parts, and tries again after a fault that may pass.
func (job *Job) writeParts(ctx context.Context, progress *checkpoint) error {
	read := job.readSnapshot
	if job.Chunking != nil {
		read = job.readChunks
	}
	delays := &backoff.ExponentialBackOff{
		InitialInterval: 200 * time.Millisecond, RandomizationFactor: 0.2, Multiplier: 2, MaxInterval: 8 * time.Second,
	}
	for retries := 0; ; retries++ {
		if err := job.rewind(ctx, progress); err != nil {
			return err
		}
		durable := len(progress.Parts)
		err := read(ctx, progress)
		if err == nil && len(progress.Parts) == 0 { // an empty table gives one part
			return job.work(ctx, progress, func(w *worker) error { return w.startPart(ctx) })
		}
		if job.Chunking != nil && len(progress.Parts) > durable {
			retries = 0
			delays.Reset()
		}
		if retries >= allowedRetries(err) || ctx.Err() != nil {
			return err
		}
		delay := delays.NextBackOff()
		job.warn("%v; trying again in %.1fs", err, delay.Seconds())
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func allowedRetries(err error) int {
	if _, transient := errors.AsType[TransientError](err); !transient {
		return 0
	}
	if errors.Is(err, ErrSilent) {
		return maxSilentRetries
	}
	return maxRetries
}
