//go:build unix

package edit

import (
	"os"
	"syscall"
)

// IsLocked says whether another process holds a lock on a file, as SQLite does on each database that it has open in WAL mode.
func IsLocked(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	lock := syscall.Flock_t{Type: syscall.F_WRLCK}
	return syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock) == nil && lock.Type != syscall.F_UNLCK
}
