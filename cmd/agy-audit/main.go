// Command agy-audit audits what coding agents remember.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// cleanUpTime is how long an interrupted run may take to stop by itself. A parser cannot be interrupted, so after that the process is ended.
const cleanUpTime = 5 * time.Second

func main() {
	paceCollector()
	os.Exit(runProcess(time.Now))
}

// runProcess returns rather than exits, so that deferred clean-up runs, after Ctrl-C too.
func runProcess(now func() time.Time) int {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // under nohup, the run is meant to outlast its terminal
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	defer stop()
	outliveClosedPipes()
	context.AfterFunc(ctx, func() {
		signal.Ignore(syscall.SIGHUP) // a closing terminal and its shell each send one
		stop()                        // a second Ctrl-C ends the process at once
		time.Sleep(cleanUpTime)
		os.Exit(exitFailure)
	})
	a := &app{stdout: os.Stdout, stderr: os.Stderr, now: now}
	return a.run(ctx, os.Args[1:])
}
