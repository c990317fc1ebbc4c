package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/internal/text"
	"agy-audit/internal/textfile"
	"agy-audit/report"
	"agy-audit/scanner"
)

// The exit codes, the same for every command and format.
const (
	exitClean    = 0
	exitFindings = 1
	exitFailure  = 2
)

// errFindings makes a command exit with 1. Its output has already said why.
var errFindings = errors.New("there are findings")

// version is set for a release, with -ldflags "-X main.version=...".
var version string

// app is what the commands know of the world outside.
type app struct {
	stdout, stderr io.Writer
	now            func() time.Time
	engine         *audit.Engine
}

// run carries out one command line and returns its exit code.
func (a *app) run(ctx context.Context, args []string) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(a.stderr, "agy-audit: internal error: %v\n%s", cause, debug.Stack())
			code = exitFailure
		}
	}()
	stdout := &checkedWriter{Writer: a.stdout}
	a.stdout = stdout
	a.engine = audit.New(audit.Host{Now: a.now, Warn: a.warn, Progress: a.startProgress})
	defer a.engine.Close()
	root := newRootCommand(a)
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args in place of nil
	err := root.ExecuteContext(ctx)
	switch {
	case stdout.err != nil && (err == nil || errors.Is(err, errFindings) || errors.Is(err, stdout.err)):
		if !errors.Is(stdout.err, syscall.EPIPE) { // a reader such as head has gone on purpose
			a.warn("cannot write the output: " + textfile.Cause(stdout.err).Error())
		}
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	case ctx.Err() != nil:
		a.warn("interrupted")
	default:
		a.warn(err.Error())
	}
	return exitFailure
}

// warn writes a diagnostic to stderr. It may quote a stranger's file, or a key
// that was pasted in the wrong place, so it is masked and made inert.
func (a *app) warn(message string) {
	fmt.Fprint(a.stderr, "agy-audit: ", safeLines(scanner.Redact(strings.TrimSpace(message)), "  "))
}

// say writes a paragraph to stdout.
func (a *app) say(format string, args ...any) {
	for _, line := range text.Wrap(fmt.Sprintf(format, args...), a.terminal().Width) {
		fmt.Fprintln(a.stdout, line)
	}
}

// sayWhole is say without wrapping, for a line whose path or command must stay whole.
func (a *app) sayWhole(format string, args ...any) {
	fmt.Fprintln(a.stdout, text.Safe(fmt.Sprintf(format, args...)))
}

// safeLines makes each line inert, and indents all but the first.
func safeLines(s, indent string) string {
	lines := strings.Split(strings.ReplaceAll(s, "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = text.Safe(line)
	}
	return strings.Join(lines, "\n"+indent) + "\n"
}

// terminal describes stdout. COLUMNS overrides the width, as it does for other programs.
func (a *app) terminal() report.Terminal {
	width, isTerminal := terminalWidth(a.stdout)
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		width = columns
	}
	forced := os.Getenv("FORCE_COLOR") != "" && os.Getenv("FORCE_COLOR") != "0"
	color := forced || isTerminal && os.Getenv("TERM") != "dumb"
	return report.Terminal{Width: width, Color: color && os.Getenv("NO_COLOR") == ""}
}

func terminalWidth(w io.Writer) (width int, isTerminal bool) {
	const usual = 80
	if checked, ok := w.(*checkedWriter); ok {
		w = checked.Writer
	}
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return usual, false
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width, true
	}
	return usual, true
}

// programVersion is the release's version, or else what the Go toolchain recorded.
func programVersion() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") {
		return strings.TrimPrefix(build.Main.Version, "v")
	}
	return "devel"
}
