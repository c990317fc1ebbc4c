// Command agy-audit audits what coding agents remember.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	paceCollector()
	os.Exit(runProcess(time.Now))
}

// runProcess returns rather than exits, so that deferred clean-up runs, after Ctrl-C too.
func runProcess(now func() time.Time) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	a := &app{stdout: os.Stdout, stderr: os.Stderr, now: now}
	return a.run(ctx, os.Args[1:])
}
