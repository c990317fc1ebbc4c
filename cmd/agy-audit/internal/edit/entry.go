package edit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"agy-audit/internal/textfile"
)

// formatVersion is that of an entry and its archive. testdata holds a frozen sample of each version.
const formatVersion = 1

// State says how far an entry's work has come.
type State string

// The states. An entry that is found Writing or Undoing under the lock was interrupted.
const (
	Writing State = "writing"
	Done    State = "done"
	Undoing State = "undoing"
	Undone  State = "undone"
	// Final work has no copies to go back to.
	Final State = "final"
)

// Entry is the record of one command's writes.
type Entry struct {
	Version int       `json:"version"`
	ID      int       `json:"id"`
	Time    time.Time `json:"time"`
	Work
	State State `json:"state"`
	// Trash is true if the archive is all that is left of the files. No bound then drops it.
	Trash bool `json:"trash,omitempty"`
	// NoBackup marks work that can be finished but not taken back.
	NoBackup bool   `json:"no_backup,omitempty"`
	Steps    []Step `json:"steps,omitempty"`
	// Folders are those made for new files, the deepest last.
	Folders []Path `json:"folders,omitempty"`

	// Archive is the tar file that holds the copies: plain, or compressed with zstd in the trash.
	Archive string `json:"-"`
}

// Work names what a command does. None of it may hold a secret.
type Work struct {
	Command string `json:"command"`
	// Summary is a phrase for "undo --list", such as "3 fixes in ~/shop".
	Summary string `json:"summary"`
	// Arguments make the command finish work that has no backup.
	Arguments []string `json:"arguments,omitempty"`
	// Secrets counts those that went into the trash.
	Secrets int `json:"secrets,omitempty"`
}

// Step is what became of one file. Before is nil if it was made, and After if it was removed.
type Step struct {
	Path Path `json:"path"`
	// From is its earlier name, if it was renamed.
	From   Path      `json:"from,omitempty"`
	Before *Snapshot `json:"before,omitempty"`
	After  *Snapshot `json:"after,omitempty"`
	// IsDatabase marks a file that is masked through SQLite.
	IsDatabase bool `json:"database,omitempty"`
}

// Snapshot describes a file, link or folder at one time.
type Snapshot struct {
	Mode     fs.FileMode `json:"mode"`
	Modified time.Time   `json:"modified,omitzero"`
	Size     int64       `json:"size,omitempty"`
	SHA256   string      `json:"sha256,omitempty"`
	Link     Path        `json:"link,omitempty"`
	// Copy is its name in the archive.
	Copy string `json:"copy,omitempty"`
}

// Path is a file's name, which JSON would spoil if it is not UTF-8.
type Path string

// MarshalText quotes such a name as Go does.
func (p Path) MarshalText() ([]byte, error) {
	if !utf8.ValidString(string(p)) || strings.HasPrefix(string(p), `"`) {
		return strconv.AppendQuote(nil, string(p)), nil
	}
	return []byte(p), nil
}

// UnmarshalText undoes MarshalText.
func (p *Path) UnmarshalText(text []byte) (err error) {
	name := string(text)
	if strings.HasPrefix(name, `"`) {
		name, err = strconv.Unquote(name)
	}
	*p = Path(name)
	return err
}

// Interrupted says whether the entry's command has not ended: it was stopped, or is still running.
func (e *Entry) Interrupted() bool { return e.State == Writing || e.State == Undoing }

func stateDir(home string) string { return filepath.Join(home, ".local", "state", "agy-audit") }

func recordPath(dir string, id int) string {
	return filepath.Join(dir, "journal", strconv.Itoa(id)+".json")
}

func (e *Entry) placeArchive(dir string) {
	if e.Archive = filepath.Join(dir, "journal", strconv.Itoa(e.ID)+".tar"); e.Trash {
		e.Archive = filepath.Join(dir, "trash", strconv.Itoa(e.ID)+".tar.zst")
	}
}

// Entries reads the journal of a home folder, oldest first. It takes no lock and changes nothing.
func Entries(home string) (entries []*Entry, err error) {
	dir := stateDir(home)
	files, err := os.ReadDir(filepath.Join(dir, "journal"))
	if err != nil && !isAbsent(err) {
		return nil, fmt.Errorf("cannot read the journal: %w", err)
	}
	for _, file := range files {
		id, err := strconv.Atoi(strings.TrimSuffix(file.Name(), ".json"))
		if err != nil {
			continue
		}
		switch e, err := readEntry(dir, id); {
		case err == nil:
			entries = append(entries, e)
		case !isAbsent(err): // else another run has just dropped it
			return nil, fmt.Errorf("cannot read %s: %w", recordPath(dir, id), textfile.Cause(err))
		}
	}
	slices.SortFunc(entries, func(a, b *Entry) int { return a.ID - b.ID })
	return entries, nil
}

func readEntry(dir string, id int) (*Entry, error) {
	data, err := os.ReadFile(recordPath(dir, id))
	if err != nil {
		return nil, err
	}
	var head struct{ Version int }
	if json.Unmarshal(data, &head) == nil && head.Version > formatVersion {
		return nil, fmt.Errorf("it has version %d, and this program knows version %d: upgrade agy-audit", head.Version, formatVersion)
	}
	e := &Entry{}
	if json.Unmarshal(data, e) != nil || e.Version < 1 || e.ID != id || slices.ContainsFunc(e.Steps, func(s Step) bool { return !filepath.IsAbs(string(s.Path)) }) {
		return nil, errors.New("it is damaged: move it out of that folder to go on without it")
	}
	e.placeArchive(dir)
	return e, nil
}
