package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// usualMemory is what the Go runtime may hold while the live data fits in it with room to spare.
const usualMemory = 96 << 20

// reportMemory leaves room for a finding or two on each of thousands of conversations.
const reportMemory = 320 << 20

// neededMemory is set by a command that needs more than usualMemory.
var neededMemory atomic.Int64

// paceCollector collects seldom while the heap is small, which shortens start-up, and
// often once it is large, where the default would double it. A user's own setting wins.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(300)
		raiseMemoryLimit(struct{}{})
	}
}

// raiseMemoryLimit runs again after each collection. A fixed limit would have the
// collector run without pause once the live data had outgrown it.
func raiseMemoryLimit(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	bytes := int64(live[0].Value.Uint64()) //nolint:gosec // No heap is that large.
	debug.SetMemoryLimit(max(usualMemory, neededMemory.Load(), 2*bytes))
	runtime.AddCleanup(new(*byte), raiseMemoryLimit, struct{}{})
}
