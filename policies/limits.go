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
	// suiteLimit is for all the tests of a folder, each of which has timeLimit.
	suiteLimit = 10 * time.Minute
	// memoryLimit matters because a policy can fill the machine well within its time.
	memoryLimit = 2_000_000_000
)

// withLimits returns a context that ends, with the reason as its cause, when time is up or the heap
// has grown by more than bytes. It guards against a runaway policy: OPA has no limit on memory.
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
					cancel(fmt.Errorf("it took more than %v", duration))
				} else if heapBytes() > ceiling {
					cancel(fmt.Errorf("it took more than %s of memory", text.Size(bytes)))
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

// within returns what work does, or the cause of the context's end. It does not wait
// then, since OPA's compiler and some of its built-in functions cannot be stopped.
func within[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
