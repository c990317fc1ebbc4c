package sqlite

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agy-audit/scanner/internal/process"
)

const (
	// A copy lies in a folder named copyPrefix, the ID of its process, "-" and a random number.
	// Earlier releases left out the ID.
	copyPrefix = "agy-audit-"
	copyName   = "copy.db"
	// longestCopy is the age at which a folder is left over, whoever has its process ID by now.
	longestCopy = time.Hour
)

func newCopyFolder() (string, error) {
	return os.MkdirTemp("", copyPrefix+strconv.Itoa(os.Getpid())+"-") // for this user only
}

// RemoveLeftovers deletes the copies that a killed run could not.
func RemoveLeftovers() {
	temp, err := os.Open(os.TempDir())
	if err != nil {
		return
	}
	defer temp.Close()
	names, _ := temp.Readdirnames(0)
	for _, name := range names {
		if dir := filepath.Join(temp.Name(), name); strings.HasPrefix(name, copyPrefix) && isLeftOver(dir) {
			// Only what a copy consists of goes, in case the folder is someone's own.
			for _, suffix := range append(parts[:], "-shm") {
				_ = os.Remove(filepath.Join(dir, copyName+suffix))
			}
			_ = os.Remove(dir)
		}
	}
}

func isLeftOver(dir string) bool {
	number, _, hasID := strings.Cut(strings.TrimPrefix(filepath.Base(dir), copyPrefix), "-")
	pid, err := strconv.Atoi(number)
	if err != nil {
		return false
	}
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && (hasID && !process.Runs(pid) || time.Since(info.ModTime()) > longestCopy)
}
