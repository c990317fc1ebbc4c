package git

import (
	"bufio"
	"errors"
	"slices"
	"strconv"
	"strings"
)

var (
	diffOptions   = []string{"-r", "-z", "--raw", "--no-abbrev", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"}
	renameOptions = slices.Concat(diffOptions, []string{"--find-renames", "-l300"})
)

// Change is what a commit did to one file.
type Change struct {
	// From is the old path of a rename.
	Path, From string
	// Before and After are object IDs, or "" for a side that is not there.
	Before, After string
	// Status is A, D, M, T or R.
	Status byte
	// Regular is true if the change leaves a plain file.
	Regular bool
	// Similarity is that of a rename, in percent.
	Similarity int
}

// endMark names no commit, so diff-tree echoes it, which shows where an answer ends.
const endMark = "end"

var errFormat = errors.New("git's output is not in the expected format")

// readChanges reads records of git's raw format until the output ends or a line of another kind comes.
func readChanges(out *bufio.Reader) (changes []Change, err error) {
	field := func() string {
		text, readErr := out.ReadString(0)
		if readErr != nil {
			err = errFormat
		}
		return strings.TrimSuffix(text, "\x00")
	}
	about := make([]string, 0, 5)
	for next, _ := out.Peek(1); string(next) == ":"; next, _ = out.Peek(1) {
		// A mode for each parent and one for the result, then as many IDs, then the status.
		about = slices.AppendSeq(about[:0], strings.SplitSeq(field(), " "))
		sides := len(about) / 2
		if sides < 2 || len(about)%2 == 0 || about[2*sides] == "" {
			return nil, errFormat
		}
		status := about[2*sides]
		c := Change{
			Before: objectID(about[sides]), After: objectID(about[2*sides-1]),
			Status: status[0], Regular: strings.HasPrefix(about[sides-1], "100"),
		}
		if c.Status == 'R' {
			c.Similarity, _ = strconv.Atoi(status[1:])
			c.From = field()
		}
		if c.Path = field(); err != nil {
			return nil, err
		}
		changes = append(changes, c)
	}
	return changes, nil
}

// objectID turns the zeros that stand for no object into "".
func objectID(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// Renames returns a commit's changes with renames paired, which the log does not pay for.
func (r *Repository) Renames(commit string) (changes []Change, err error) {
	err = r.renames.ask(r.ctx, r.root, commit+"\n"+endMark, func(out *bufio.Reader) (err error) {
		if changes, err = readChanges(out); err == nil {
			_, err = out.ReadString('\n')
		}
		return err
	})
	if err != nil {
		return nil, r.lost(err)
	}
	return changes, nil
}

// StagedRenames is Renames for the changes that are staged.
func (r *Repository) StagedRenames() ([]Change, error) {
	out, err := r.run("", slices.Concat([]string{"diff-index", "--cached"}, renameOptions, []string{r.state().head, "--"})...)
	if err != nil {
		return nil, r.lost(err)
	}
	return readChanges(bufio.NewReader(strings.NewReader(out)))
}
