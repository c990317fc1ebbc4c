//go:build linux

package main

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

var cleaningSize = flag.Int("cleaning-mb", 1000, "the size of BenchmarkCleaning's home, in `megabytes`")

// BenchmarkCleaning scans, redacts and cleans a home with 20 keys, a quarter of it in databases. See docs/cleaning.md.
func BenchmarkCleaning(b *testing.B) {
	const keys, mostMegabytes = 20, 200
	program, sources := buildProgram(b), goSources(b)
	for b.Loop() {
		home := b.TempDir()
		maker := &historyMaker{store: filepath.Join(home, ".gemini", "antigravity-cli"), random: seeded("cleaning"), sources: sources}
		for file := range *cleaningSize {
			steps := make([]string, 200)
			for i := range steps {
				source := sources[maker.random.IntN(len(sources))]
				steps[i] = source[maker.random.IntN(len(source)-5e3):][:5e3]
			}
			if file%9 == 0 || file < keys {
				steps[100] += "\n" + fakeKey([]string{"github", "google", "slack", "anthropic"}[file%4], fmt.Sprint(file%keys)) + "\n"
			}
			write := maker.writeTranscript
			if file%4 == 0 {
				write = maker.writeDatabase
			}
			if err := write(fmt.Sprintf("%08d-0000-4000-8000-000000000000", file), steps); err != nil {
				b.Fatal(err)
			}
		}
		measure := func(expected string, args ...string) (seconds float64) {
			command := exec.Command(program, append(args, "--home", home)...) //nolint:gosec // The benchmark chooses the arguments.
			command.Dir = home
			out, err := command.CombinedOutput()
			usage, _ := command.ProcessState.SysUsage().(*syscall.Rusage)
			seconds = (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
			b.ReportMetric(seconds, args[0]+"-cpu-s")
			if b.ReportMetric(float64(usage.Maxrss)/1e3, args[0]+"-MB"); !strings.Contains(string(out), expected) || usage.Maxrss > mostMegabytes*1e3 {
				b.Errorf("%s took %d kB, and ended with %v: %s", args[0], usage.Maxrss, err, out)
			}
			return seconds
		}
		scan := measure("secret-in-history", "scan", "--scope", "history")
		if redact := measure(" 0 copies left", "redact", "--all", "--write"); redact > 3*scan {
			b.Errorf("redact took %.1f times the scan", redact/scan)
		}
		measure("Packed", "clean", "--older-than", "1h", "--write")
	}
}
