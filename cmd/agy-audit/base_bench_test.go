package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkBase times "scan --base" and a plain scan by turns, after a commit that edits one rule and adds another.
func BenchmarkBase(b *testing.B) {
	program := buildProgram(b)
	for _, rules := range []int{5, 50, 500} {
		b.Run(fmt.Sprintf("%d-rules", rules), func(b *testing.B) {
			w := newWorld(b)
			for i := range rules {
				w.write(fmt.Sprintf("src/part%d.ts", i), "export {}\n")
				w.write(fmt.Sprintf(".agents/rules/rule%d.md", i), benchmarkRule(i))
			}
			w.commit(10)
			w.write(".agents/rules/rule0.md", benchmarkRule(0)+"Be brief.\n")
			w.write(".agents/rules/new.md", soundRule)
			w.commit(1)
			var wall, cpu [2][]time.Duration
			for b.Loop() {
				for i, flags := range [][]string{nil, {"--base", "HEAD~1"}} {
					command := exec.Command(program, append([]string{"scan", "--home", w.home, "--format", "json"}, flags...)...) //nolint:gosec // The program is our own.
					start := time.Now()
					if out, err := command.Output(); strings.Contains(string(out), `"started_loading"`) != (flags != nil) || len(out) == 0 {
						b.Fatalf("%q: %v: %s", flags, err, out)
					}
					wall[i], cpu[i] = append(wall[i], time.Since(start)), append(cpu[i], command.ProcessState.UserTime()+command.ProcessState.SystemTime())
				}
			}
			median := func(times []time.Duration) float64 {
				return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
			}
			b.ReportMetric(median(wall[0]), "plain-ms")
			b.ReportMetric(median(wall[1])/median(wall[0]), "ratio")
			b.ReportMetric(median(cpu[1])/median(cpu[0]), "cpu-ratio")
			b.ReportMetric(0, "ns/op")
		})
	}
}
