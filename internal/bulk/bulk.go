// Package bulk works on lists of thousands of findings or conversations.
package bulk

import (
	"cmp"
	"slices"
	"sync"
)

// batchSize is enough items to pay for a goroutine.
const batchSize = 500

// Each calls do with every index below count, on all cores if there are many.
func Each(count int, do func(i int)) {
	batch := func(start int) {
		for i := start; i < min(start+batchSize, count); i++ {
			do(i)
		}
	}
	var others sync.WaitGroup
	for start := batchSize; start < count; start += batchSize {
		others.Go(func() { batch(start) })
	}
	batch(0)
	others.Wait()
}

// SortStable is slices.SortStableFunc for items that are costly to copy. It sorts their indexes, and then moves each once.
func SortStable[T any](items []T, compare func(a, b *T) int) {
	from := make([]int, len(items))
	for i := range from {
		from[i] = i
	}
	slices.SortFunc(from, func(a, b int) int { return cmp.Or(compare(&items[a], &items[b]), a-b) })
	for start := range from {
		if from[start] == start {
			continue
		}
		first, to := items[start], start
		for from[to] != start {
			next := from[to]
			items[to], from[to], to = items[next], to, next
		}
		items[to], from[to] = first, to
	}
}
