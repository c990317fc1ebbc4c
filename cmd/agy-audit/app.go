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
	"time"

	"golang.org/x/term"

	"agy-audit/report"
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
}

// run carries out one command line and returns its exit code.
func (a *app) run(ctx context.Context, args []string) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(a.stderr, "agy-audit: internal error: %v\n%s", cause, debug.Stack())
			code = exitFailure
		}
	}()
	root := newRootCommand(a)
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args in place of nil
	err := root.ExecuteContext(ctx)
	switch {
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

// warn writes a diagnostic to stderr.
func (a *app) warn(message string) {
	fmt.Fprintf(a.stderr, "agy-audit: %s\n", strings.TrimSpace(message))
}

// terminal describes stdout. COLUMNS overrides the width, as it does for other programs.
func (a *app) terminal() report.Terminal {
	width, isTerminal := terminalWidth(a.stdout)
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		width = columns
	}
	return report.Terminal{Width: width, Color: isTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

func terminalWidth(w io.Writer) (width int, isTerminal bool) {
	const usual = 80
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
