//go:build unix

package edit

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// canStandIn gives the draft the file's owner, and says whether it may then take the file's place.
func canStandIn(draft, _ string, info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink == 1 && os.Chown(draft, int(stat.Uid), int(stat.Gid)) == nil
}

// syncFolder makes the names in a folder outlast a power cut, where the file system can.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_, _ = Sync(folder), folder.Close()
	}
}

// CanWrite says what would keep a file from being written, so that a plan can leave it out.
func CanWrite(path string) error {
	const writable = 2
	if info, err := os.Lstat(path); err == nil {
		if stat, ok := info.Sys().(*syscall.Stat_t); ok && (stat.Nlink > 1 || int(stat.Uid) != os.Geteuid()) {
			if err := syscall.Access(path, writable); err != nil {
				return err
			}
		}
	}
	for {
		path = filepath.Dir(path)
		if err := syscall.Access(path, writable); !os.IsNotExist(err) {
			return err
		}
	}
}
