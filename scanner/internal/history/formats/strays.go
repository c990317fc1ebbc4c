package formats

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/history"
)

// A folder that holds nothing but conversations is read whole. These are for the folders in which
// an agent also keeps its settings, where a file that we do not know may be a new kind of sign-in.

var (
	// anyText is the format of a file that we know nothing of.
	anyText  = history.SideFile(history.Origin{})
	unopened = history.Unread(history.ReasonUnknownFile, "it may hold conversations or a sign-in, so it was not opened")

	// logName and databaseName also match a backup or a rotated copy.
	logName      = lazy.Regexp(`(?i)\.(jsonl|ndjson|log)([.~_-].*)?$|history.*\.json`)
	databaseName = lazy.Regexp(`(?i)\.(db|sqlite3?)([.~].*|-wal)?$`)
)

// strayFormat reads what is named like a log, and lists a database.
func strayFormat(name string) history.Format {
	switch {
	case logName().MatchString(name):
		return anyText
	case databaseName().MatchString(name):
		return unopened
	}
	return nil
}

// shareStrays takes the logs and databases at the top of a folder that nothing else has taken.
func (l *lister) shareStrays(store, dir string) {
	for _, path := range l.untaken(dir) {
		if format := strayFormat(filepath.Base(path)); format != nil && !isSidecar(path) && !isDir(path) {
			l.share(store, path, format)
		}
	}
}

// shareStrayFolders reads the logs and notes in each subfolder that is not one of the others, and lists the rest.
func (l *lister) shareStrayFolders(store, dir, workspace string, others ...string) {
	for _, path := range l.untaken(dir) {
		if slices.Contains(others, filepath.Base(path)) || isNoFolder(path) {
			continue
		}
		l.shareFolder(store, path, textOrUnopened, workspace)
	}
}

func textOrUnopened(name string) history.Format {
	if logName().MatchString(name) || strings.HasSuffix(name, ".txt") || strings.HasSuffix(name, ".md") {
		return anyText
	}
	return unopened
}

// isNoFolder is false of a broken link, which may have been one.
func isNoFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// untaken returns the paths in a folder that have been neither listed nor looked at.
func (l *lister) untaken(dir string) []string {
	return slices.DeleteFunc(l.matching(dir, "*"), func(path string) bool { return l.taken[path] })
}

// subfolders returns the folders in a folder that should hold no files, and shares those that it has.
func (l *lister) subfolders(store, dir string) (dirs []string) {
	for _, path := range l.matching(dir, "*") {
		if isDir(path) {
			dirs = append(dirs, path)
		} else {
			l.share(store, path, anyText)
		}
	}
	return dirs
}
