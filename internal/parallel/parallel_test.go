package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestEachTaskRunsOnceOnANumberedThread(t *testing.T) {
	for _, threads := range []int{0, 1, 3, 200} {
		runs, scratch := make([]int, 100), make([]int, max(threads, 1))
		For(threads, len(runs), func(thread, task int) {
			runs[task]++
			scratch[thread]++ // the race detector sees two threads with one number
		})
		if slices.Min(runs) != 1 || slices.Max(runs) != 1 {
			t.Errorf("on %d threads the tasks ran %v times", threads, runs)
		}
	}
}

func TestAFailureStopsTheOthers(t *testing.T) {
	failure := errors.New("failed")
	err := Try(t.Context(), 2, 50, func(ctx context.Context, _, task int) error {
		if task == 1 {
			return failure
		} else if task > 1 {
			t.Errorf("task %d began after the failure", task)
		}
		<-ctx.Done()
		return ctx.Err()
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
