package edit

import (
	"io/fs"
	"os"
	"syscall"
)

// canStandIn says whether the draft may take the file's place, which it may if the file has one name.
func canStandIn(_, path string, _ fs.FileInfo) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var about syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &about) == nil && about.NumberOfLinks == 1
}

// syncFolder does nothing, as Windows cannot sync a folder.
func syncFolder(string) {}

// CanWrite cannot tell beforehand on Windows.
func CanWrite(string) error { return nil }
