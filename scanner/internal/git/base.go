package git

import (
	"errors"
	"fmt"
	"strings"
)

// MergeBase returns the commit at which HEAD parted from a revision. Its errors give the remedy.
func (r *Repository) MergeBase(revision string) (string, error) {
	const deepen = `Run "git fetch --unshallow", or set "fetch-depth: 0" on actions/checkout`
	head, err := r.Head()
	if err != nil {
		return "", err
	}
	other, err := r.Resolve(revision)
	if err != nil {
		remedy := `Check its spelling, or fetch it with "git fetch origin"`
		if _, err := r.Resolve("origin/" + revision); err == nil {
			remedy = fmt.Sprintf("Pass %q, which is there", "origin/"+revision)
		} else if r.Shallow() {
			remedy = `The clone is shallow. Run "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'", or set "fetch-depth: 0" on actions/checkout`
		}
		return "", fmt.Errorf("%w\n%s", err, remedy)
	}
	base, err := r.run("", "merge-base", head, other)
	switch {
	case err == nil:
		return strings.TrimSpace(base), nil
	case r.Shallow():
		return "", errors.New("the clone is too shallow to hold the merge base\n" + deepen)
	}
	return "", errors.New("it shares no history with HEAD\nName the branch that this one started from")
}

// IgnoredOnDisk lists the files and folders of the work tree that git ignores and does not track.
func (r *Repository) IgnoredOnDisk() (names []string) {
	out, _ := r.run("", "ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z") // What is not listed counts as new.
	for name := range strings.SplitSeq(out, "\x00") {
		if name != "" {
			names = append(names, strings.TrimSuffix(name, "/"))
		}
	}
	return names
}
