package main

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkWorkspace times the whole program on generated repositories. See docs/performance.md.
func BenchmarkWorkspace(b *testing.B) {
	program := buildProgram(b)
	b.Run("version", func(b *testing.B) { timeProgram(b, program, "--version") })
	for _, size := range []struct {
		name             string
		rules, unrelated int
	}{
		{"50-rules", 50, 0},
		{"500-rules", 500, 0},
		{"100000-other-files", 1, 100_000},
	} {
		b.Run(size.name, func(b *testing.B) {
			w := newWorld(b)
			for i := range size.rules {
				w.write(fmt.Sprintf("src/part%d.ts", i), "export {}\n")
				w.write(fmt.Sprintf(".agents/rules/rule%d.md", i), benchmarkRule(i))
			}
			for i := range size.unrelated {
				w.write(fmt.Sprintf("data/%d/%d/%d.txt", i%10, i%1000, i), "")
			}
			w.commit(10)
			report := timeProgram(b, program, "scan", "--home", w.home, "--format", "json")
			if !strings.Contains(report, fmt.Sprintf(`"files": %d,`, size.rules)) {
				b.Fatalf("not all %d rules were read", size.rules)
			}
		})
	}
}

// benchmarkRule is an always-on rule of 4 KB with a path, a command and words that wake the secret rules.
func benchmarkRule(i int) string {
	text := alwaysOn + fmt.Sprintf("# Part %[1]d\n\nThe API key is read in `src/part%[1]d.ts`; never log a token.\nRun `npm test`.\n\n", i)
	return text + filler(text, 4096-len(text))
}
