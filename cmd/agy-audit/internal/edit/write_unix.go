//go:build unix

package edit

import (
	"io/fs"
	"os"
	"syscall"
)

// canStandIn gives the draft the file's owner, and says whether it may then take the file's place.
func canStandIn(draft, _ string, info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink == 1 && os.Chown(draft, int(stat.Uid), int(stat.Gid)) == nil
}
