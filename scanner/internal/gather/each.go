package gather

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for all the items side by side, and returns the results in the items' order.
func Each[Item, Result any](ctx context.Context, items []Item, work func(Item) Result) ([]Result, error) {
	results := make([]Result, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(items) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				results[i] = work(items[i])
			}
		})
	}
	workers.Wait()
	return results, ctx.Err()
}
