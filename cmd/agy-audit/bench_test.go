package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// buildProgram builds the real binary, so that a benchmark pays for start-up as a user does.
func buildProgram(b *testing.B) string {
	b.Helper()
	program := filepath.Join(b.TempDir(), "agy-audit.exe")
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil { //nolint:gosec // The path is the test's own.
		b.Fatalf("%v: %s", err, out)
	}
	return program
}

// timeProgram is a benchmark's loop: it reports the median wall and processor time of a command line, and returns its output.
func timeProgram(b *testing.B, program string, args ...string) (stdout string) {
	b.Helper()
	var wall, cpu []time.Duration
	for b.Loop() {
		out, elapsed, used := runTimed(b, program, args...)
		stdout, wall, cpu = out, append(wall, elapsed), append(cpu, used)
	}
	b.ReportMetric(medianMilliseconds(wall), "median-ms")
	b.ReportMetric(medianMilliseconds(cpu), "median-cpu-ms")
	b.ReportMetric(0, "ns/op") // a mean says less than the medians
	return stdout
}

func runTimed(b *testing.B, program string, args ...string) (stdout string, wall, cpu time.Duration) {
	b.Helper()
	command, start := exec.Command(program, args...), time.Now() //nolint:gosec // As above.
	out, err := command.Output()
	state := command.ProcessState
	if state == nil || state.ExitCode() == exitFailure {
		b.Fatalf("%q: %v", args, err)
	}
	return string(out), time.Since(start), state.UserTime() + state.SystemTime()
}

func medianMilliseconds(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
