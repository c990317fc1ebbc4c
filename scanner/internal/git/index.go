package git

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Staged is a path in the index.
type Staged struct {
	Path string
	// OffDisk is true for a submodule, and for a file that a sparse checkout leaves out.
	OffDisk bool
}

// Index returns what is staged, sorted. Callers share the list.
func (r *Repository) Index() ([]Staged, error) { return r.index() }

func (r *Repository) readIndex() (files []Staged, err error) {
	if !r.Usable() {
		return nil, r.state().err
	}
	out, err := r.run("", "ls-files", "--stage", "-t", "-z")
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	for entry := range strings.SplitSeq(out, "\x00") {
		if about, name, ok := strings.Cut(entry, "\t"); ok {
			files = append(files, Staged{name, strings.HasPrefix(about, "S") || strings.Contains(about, " 160000 ")})
		}
	}
	return files, nil
}

// Sizes returns the size that each file had on disk when it was staged. One of another size has been edited since.
// To ask git for the edited files would run the repository's filters.
func (r *Repository) Sizes() map[string]int64 {
	out, _ := r.run("", "ls-files", "--debug", "-z") // Index reports the damage.
	sizes := map[string]int64{}
	for out != "" {
		var name, line string
		name, out, _ = strings.Cut(out, "\x00")
		_, out, _ = strings.Cut(out, "  size: ")
		line, out, _ = strings.Cut(out, "\n")
		digits, _, _ := strings.Cut(line, "\t")
		if size, err := strconv.ParseInt(digits, 10, 64); err == nil {
			sizes[name] = size
		}
	}
	return sizes
}

// Ignored says which of the paths the ignore files on disk match, as a file or as a folder.
func (r *Repository) Ignored(names []string) map[string]bool {
	var question strings.Builder
	for _, name := range names {
		question.WriteString("./" + name + "\x00./" + name + "/\x00")
	}
	// The exit code is 1 when none is ignored.
	out, _ := r.run(question.String(), "check-ignore", "--no-index", "--stdin", "--verbose", "-z")
	const fields = 4 // source, line, pattern and path
	ignored := map[string]bool{}
	for match := range slices.Chunk(strings.Split(out, "\x00"), fields) {
		// Git takes a blank line that ends in CR for an empty pattern, which matches whatever ends in a slash.
		if len(match) < fields || match[2] == "" {
			continue
		}
		// The answer for the file stands, since "*" matches whatever ends in a slash, even after a "!".
		name := path.Clean(match[3])
		if _, answered := ignored[name]; !answered {
			ignored[name] = match[2][0] != '!'
		}
	}
	return ignored
}
