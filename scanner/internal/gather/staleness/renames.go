package staleness

import (
	"path"
	"strings"

	"agy-audit/scanner/facts"
)

const (
	mostRenames = 8
	// closeSimilarity is the share, in percent, from which a file of another name is surely the same.
	closeSimilarity = 70
)

var renameOptions = []string{"-r", "-z", "--raw", "--no-abbrev", "--find-renames", "-l300", "--no-ext-diff", "--no-textconv"}

// removalOf returns what took a missing path away, if git knows, with the commit if there is one.
func (p *Project) removalOf(name string) (*facts.Removal, *commit) {
	p.history.readAll()
	switch c := p.history.removals[name]; {
	case p.index().has(name):
		return &facts.Removal{State: "unstaged"}, nil
	case p.objects.at(p.history.head(), name) != "":
		return &facts.Removal{State: "staged"}, nil
	case c != nil:
		return c.removal(), c
	}
	return nil, nil
}

// renamed follows a missing path to where it is now. sure is false if a step leaves doubt.
func (p *Project) renamed(name string) (to string, sure bool) {
	sure = true
	for range mostRenames {
		removal, c := p.removalOf(name)
		if removal == nil || removal.State == "unstaged" {
			break
		}
		next, certain := successor(name, p.diff(c))
		if next == "" {
			break
		}
		if name, sure = next, sure && certain; p.has(name) {
			return name, sure
		}
	}
	return "", false
}

// diff returns a commit's changes with renames paired, or the staged changes for nil.
func (p *Project) diff(c *commit) []change {
	found, ok := p.diffs[c]
	switch {
	case ok:
	case c == nil:
		staged := start(p.ctx, p.root, append(append([]string{"diff-index", "--cached"}, renameOptions...), "HEAD", "--")...)
		found = staged.changes()
		staged.close()
	default:
		if p.differ == nil {
			p.differ = start(p.ctx, p.root, append([]string{"diff-tree", "--stdin", "--no-commit-id"}, renameOptions...)...)
		}
		p.differ.ask(c.id + "\nend") // git echoes a line that names no commit.
		found = p.differ.changes()
	}
	p.diffs[c] = found
	return found
}

// successor returns the new name of a file, or of a folder whose files mostly went to one place.
func successor(name string, changes []change) (to string, sure bool) {
	votes, left := map[string]int{}, 0
	for _, c := range changes {
		if c.from == name {
			return fileSuccessor(c, changes)
		}
		if c.status == 'D' && strings.HasPrefix(c.path, name+"/") {
			left++
		} else if strings.HasPrefix(c.from, name+"/") {
			left++
			if folder, ok := strings.CutSuffix(c.path, c.from[len(name):]); ok {
				votes[folder]++
			}
		}
	}
	for folder, moved := range votes {
		if moved*2 > left {
			return folder, len(votes) == 1
		}
	}
	return "", false
}

// fileSuccessor distrusts a pair that git picked among files of equal content.
func fileSuccessor(rename change, changes []change) (to string, sure bool) {
	sameName := path.Base(rename.from) == path.Base(rename.path)
	sure = sameName || rename.similarity >= closeSimilarity
	for _, other := range changes {
		if other != rename && other.status != 'M' && (other.before == rename.before || other.after == rename.after) {
			if !sameName {
				return "", false
			}
			sure = sure && path.Base(other.path) != path.Base(rename.path)
		}
	}
	return rename.path, sure
}
