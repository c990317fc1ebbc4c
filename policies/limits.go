package policies

import (
	"context"
	"fmt"
	"runtime/metrics"
	"time"

	"agy-audit/internal/text"
)

const (
	timeLimit = 30 * time.Second
	// memoryLimit matters because a policy can fill the machine well within its time.
	memoryLimit = 2_000_000_000
)

// withLimits returns a context that ends, with the reason as its cause, when
// time is up or the heap has grown by more than bytes.
func withLimits(ctx context.Context, duration time.Duration, bytes int64) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	deadline, ceiling := time.Now().Add(duration), heapBytes()+bytes
	go func() {
		ticker := time.NewTicker(20 * time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case now := <-ticker.C:
				if now.After(deadline) {
					cancel(fmt.Errorf("evaluation took more than %v", duration))
				} else if heapBytes() > ceiling {
					cancel(fmt.Errorf("evaluation took more than %s of memory", text.Size(bytes)))
				}
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

func heapBytes() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64()) //nolint:gosec // No heap is that large.
}
