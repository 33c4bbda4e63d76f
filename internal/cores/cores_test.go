package cores

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// countDown does five pieces of work, of which each later one ends sooner. Those from failing on fail.
func countDown(ctx context.Context, failing int) (finished []int, err error) {
	produce := func(_ context.Context, start func(func() (int, error)) error) (err error) {
		for i := 0; err == nil && i < 5; i++ {
			err = start(func() (int, error) {
				time.Sleep(time.Duration(5-i) * time.Second)
				if i >= failing {
					return 0, fmt.Errorf("work %d", i)
				}
				return i, nil
			})
		}
		return errors.Join(err, errors.New("the end"))
	}
	err = InOrder(ctx, 3, produce, func(i int) error {
		finished = append(finished, i)
		return nil
	})
	return finished, err
}

func TestResultsAndErrorsComeInOrder(t *testing.T) {
	for failing, want := range map[int]string{0: "work 0", 2: "work 2", 5: "the end"} {
		synctest.Test(t, func(t *testing.T) {
			finished, err := countDown(t.Context(), failing)
			if err == nil || err.Error() != want || !slices.Equal(finished, []int{0, 1, 2, 3, 4}[:failing]) {
				t.Errorf("got %v and the error %v, want %q", finished, err, want)
			}
		})
	}
}
