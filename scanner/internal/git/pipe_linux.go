package git

import (
	"io"
	"syscall"
)

// widen lets git write on while every core of ours is busy. If the system refuses, the pipe works as it is.
func widen(pipe io.Reader) {
	const size = 512 << 10
	file, ok := pipe.(syscall.Conn)
	if !ok {
		return
	}
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _, _ = syscall.Syscall(syscall.SYS_FCNTL, fd, syscall.F_SETPIPE_SZ, size) })
	}
}
