package cluster

import (
	"context"
	"time"
)

// Sleep waits for so long, unless ctx ends first, and then returns ctx's error.
func Sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Signal wakes the receiver of a channel of capacity 1, and never blocks.
func Signal(changed chan<- struct{}) {
	select {
	case changed <- struct{}{}:
	default:
	}
}
