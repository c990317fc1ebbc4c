package main

import (
	"io"
	"os"
	"os/signal"
	"syscall"
)

// checkedWriter keeps the first error of stdout, so that a command may print freely and still end with exit 2.
type checkedWriter struct {
	io.Writer
	err error
}

func (w *checkedWriter) Write(p []byte) (n int, _ error) {
	if w.err == nil {
		n, w.err = w.Writer.Write(p)
	}
	return n, w.err
}

// outliveClosedPipes turns SIGPIPE into an error of the write. Ignoring it would pass on to git.
func outliveClosedPipes() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }
