// Package process tells whether the process that left a file behind is still there.
package process

import (
	"errors"
	"math"
	"os"
	"syscall"
)

// Runs says whether a process has this ID. It sends no signal.
func Runs(pid int) bool {
	if pid <= 0 || pid > math.MaxInt32 {
		return false
	}
	found, err := os.FindProcess(pid) // only Windows fails here
	if err != nil {
		return errors.Is(err, os.ErrPermission)
	}
	defer func() { _ = found.Release() }()
	return !errors.Is(found.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
