// Package revisions reads every committed version of some files, in a fixed number of git calls.
package revisions

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"agy-audit/scanner/internal/git"
)

// Revision is a file as one commit changed it.
type Revision struct {
	Path, Commit, Blob string
	At                 time.Time
}

// List returns the revisions of the wanted regular files on all branches and tags, oldest
// first. Only the given paths are looked at, or all if there are none: git takes twenty
// times as long to match a few dozen globs as to list everything.
func List(ctx context.Context, root string, paths []string, wanted func(path string) bool) (revisions []Revision, err error) {
	args := []string{
		"log", "--ignore-missing", "HEAD", "--branches", "--remotes", "--tags", "--full-history", "--date-order", "--reverse",
		"--root", "-c", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-textconv", "--no-ext-diff", "--no-notes", "--no-color",
		"--format=%H %ct", "--",
	}
	for _, path := range paths {
		args = append(args, ":(literal)"+path)
	}
	err = stream(git.Command(ctx, root, args...), func(log *bufio.Reader) error {
		revisions = parseLog(log, wanted)
		return nil
	})
	return revisions, err
}

// stream runs a command while read takes its output.
func stream(cmd *exec.Cmd, read func(*bufio.Reader) error) error {
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	err = read(bufio.NewReaderSize(stdout, 64<<10))
	_ = stdout.Close() // so that git does not wait for a reader that has stopped
	return errors.Join(err, cmd.Wait())
}

// parseLog reads "commit time" headers, each followed by pairs of ":modes blobs status" and a path.
func parseLog(log *bufio.Reader, wanted func(path string) bool) (revisions []Revision) {
	next := func() (string, bool) {
		entry, err := log.ReadString(0)
		return strings.TrimSuffix(entry, "\x00"), err == nil
	}
	var commit Revision
	for entry, ok := next(); ok; entry, ok = next() {
		change, isChange := strings.CutPrefix(strings.TrimSpace(entry), ":")
		if !isChange {
			if id, at, found := strings.Cut(change, " "); found {
				seconds, _ := strconv.ParseInt(at, 10, 64)
				commit = Revision{Commit: id, At: time.Unix(seconds, 0)}
			}
			continue
		}
		if commit.Path, ok = next(); !ok || !wanted(commit.Path) {
			continue
		}
		// A mode and a blob for each parent, and last for the result.
		fields := strings.Fields(change)
		if sides := len(fields) / 2; sides > 1 && strings.HasPrefix(fields[sides-1], "100") {
			commit.Blob = fields[2*sides-1]
			revisions = append(revisions, commit)
		}
	}
	return revisions
}

// The reasons for which a blob is not read.
var (
	ErrMissing  = errors.New("it is not in this clone")
	ErrTooLarge = errors.New("it is too large")
)

// Read calls visit with the content of each blob in turn, or with the reason why there is none.
// The content is valid only during the call.
func Read(ctx context.Context, root string, blobs []string, limit int, visit func(i int, content []byte, err error)) error {
	cmd := git.Command(ctx, root, "cat-file", "--batch", "--buffer")
	cmd.Stdin = strings.NewReader(strings.Join(blobs, "\n") + "\n")
	return stream(cmd, func(batch *bufio.Reader) error { return readBatch(batch, len(blobs), limit, visit) })
}

func readBatch(batch *bufio.Reader, count, limit int, visit func(int, []byte, error)) error {
	var content bytes.Buffer
	for i := range count {
		header, err := batch.ReadString('\n')
		if err != nil {
			return fmt.Errorf("git cat-file: %w", err)
		}
		var id string
		var size int
		if _, err := fmt.Sscanf(header, "%s blob %d", &id, &size); err != nil {
			visit(i, nil, ErrMissing)
			continue
		}
		if size > limit {
			visit(i, nil, ErrTooLarge)
			_, err = batch.Discard(size + 1)
		} else {
			content.Reset()
			if _, err = io.CopyN(&content, batch, int64(size+1)); err == nil {
				visit(i, content.Bytes()[:size], nil)
			}
		}
		if err != nil {
			return fmt.Errorf("git cat-file: %w", err)
		}
	}
	return nil
}

// Pushed maps each commit that is on a remote branch, as of the last fetch, to one such branch.
func Pushed(ctx context.Context, root string) (map[string]string, error) {
	out, err := git.Output(ctx, root, nil, "log", "--exclude=*/HEAD", "--remotes", "--source", "--no-notes", "--no-color", "--format=%H %S")
	branches := map[string]string{}
	for line := range strings.Lines(string(out)) {
		commit, branch, _ := strings.Cut(strings.TrimSpace(line), " ")
		branches[commit] = strings.TrimPrefix(branch, "refs/remotes/")
	}
	return branches, err
}
