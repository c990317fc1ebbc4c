//go:build !linux

package git

import "io"

// widen does nothing, since only Linux can resize a pipe.
func widen(io.Reader) {}
