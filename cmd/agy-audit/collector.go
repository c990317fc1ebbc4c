package main

import "os"

// headroom is never written, so it takes no memory, but the collector counts it as live
// and so waits until a scan has allocated this much. A large heap is paced as usual.
// That saves an eighth of the CPU time on BenchmarkWorkspace's 50 rules, against GOGC=100.
var headroom []byte //nolint:unused // Being reachable is its use.

// paceCollector spares a short run its first few collections. A user's own setting wins.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		adviseHugePages()
		headroom = make([]byte, 24<<20)
	}
}
