package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkHook times the hook and its yardstick by turns: --version, or for a rule "scan FILE" with that rule saved.
func BenchmarkHook(b *testing.B) {
	program := buildProgram(b)
	for _, rules := range []int{5, 50} { // 50 are over the budget, so that other files have findings too
		b.Run(fmt.Sprintf("%d-rules", rules), func(b *testing.B) { benchmarkHook(b, program, rules) })
	}
}

func benchmarkHook(b *testing.B, program string, rules int) {
	b.Helper()
	w := newHookWorld(b)
	for i := range rules {
		w.write(fmt.Sprintf("src/part%d.ts", i), "export {}\n")
		w.write(fmt.Sprintf(".agents/rules/rule%d.md", i), benchmarkRule(i))
	}
	w.write(".agents/rules/broken.md", ruleWithoutTrigger)
	w.commit(10)
	if got := w.run("hook", "install", "--agent", "claude"); got.code != exitClean {
		b.Fatal(got)
	}
	write := func(name, content string) string {
		return w.hookInput("claude", "Write", arguments{"file_path": w.path(name), "content": content}, "")
	}
	version, scanSound, scanBroken := []string{"--version"}, []string{"scan", ".agents/rules/rule1.md"}, []string{"scan", ".agents/rules/broken.md"}
	for _, c := range []struct {
		name, event, input string
		answers            bool
		yardstick          []string
	}{
		{"source", "write", write("src/part1.ts", filler("source", 4000)), false, version},
		{"prompt", "prompt", w.hookInput("claude", "", nil, filler("prompt", 1000)), false, version},
		{"prompt-with-key", "prompt", w.hookInput("claude", "", nil, "deploy with "+fakeKey("github", "bench")), true, version},
		{"sound-rule", "write", write(".agents/rules/rule1.md", strings.TrimSpace(benchmarkRule(1))), false, scanSound},
		{"broken-new-rule", "write", write(".agents/rules/new.md", "Name things well.\n"), true, scanBroken},
		{"broken-by-edit", "write", write(".agents/rules/style.md", "Use tabs.\n"), true, scanBroken},
		{"empty", "write", "", false, version},
		{"torn", "write", write(".agents/rules/new.md", ruleWithoutTrigger)[:60], false, version},
		{"50-MB", "write", write(".agents/rules/new.md", strings.Repeat("Keep ", 10<<20)), false, version},
	} {
		b.Run(c.name, func(b *testing.B) {
			var wall, cpu [2][]time.Duration
			for b.Loop() {
				for i, args := range [][]string{c.yardstick, {"hook", "run", "--agent", "claude", "--event", c.event}} {
					command, start := exec.Command(program, args...), time.Now() //nolint:gosec // The program is our own.
					command.Stdin = strings.NewReader([]string{"", c.input}[i])
					if out, err := command.Output(); (len(out) > 0) != (i == 0 || c.answers) {
						b.Fatalf("%q: %v: %s", args, err, out)
					}
					wall[i], cpu[i] = append(wall[i], time.Since(start)), append(cpu[i], command.ProcessState.UserTime()+command.ProcessState.SystemTime())
				}
			}
			median := func(times []time.Duration) float64 {
				return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
			}
			b.ReportMetric(median(cpu[1]), "median-cpu-ms")
			b.ReportMetric(median(wall[1])/median(wall[0]), "ratio")
			b.ReportMetric(median(cpu[1])/median(cpu[0]), "cpu-ratio")
			b.ReportMetric(0, "ns/op")
		})
	}
}
