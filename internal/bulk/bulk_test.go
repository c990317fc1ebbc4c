package bulk

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEachVisitsEveryIndexOnce(t *testing.T) {
	for _, count := range []int{0, 1, batchSize - 1, batchSize, batchSize + 1, 3*batchSize + 7} {
		visits := make([]int, count)
		Each(count, func(i int) { visits[i]++ })
		if i := slices.IndexFunc(visits, func(n int) bool { return n != 1 }); i >= 0 {
			t.Errorf("of %d, index %d was visited %d times", count, i, visits[i])
		}
	}
}

func TestSortStableAgreesWithTheStandardLibrary(t *testing.T) {
	type item struct{ key, place int }
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Seeded, so that a failure repeats.
	for size := range 200 {
		got := make([]item, size)
		for i := range got {
			got[i] = item{random.IntN(10), i}
		}
		want := slices.SortedStableFunc(slices.Values(got), func(a, b item) int { return a.key - b.key })
		if SortStable(got, func(a, b *item) int { return a.key - b.key }); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
