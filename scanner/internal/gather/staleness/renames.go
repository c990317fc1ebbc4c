package staleness

import (
	"path"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/git"
)

const (
	mostRenames = 8
	// closeSimilarity is the share, in percent, from which a file of another name is surely the same.
	closeSimilarity = 70
)

// removalOf returns what took a missing path away, if git knows, with the commit if there is one.
func (p *project) removalOf(name string) (*facts.Removal, *commit) {
	p.history.readAll()
	switch c := p.history.removals[name]; {
	case p.index().has(name):
		return &facts.Removal{State: "unstaged"}, nil
	case p.history.atHead(name) != "":
		return &facts.Removal{State: "staged"}, nil
	case c != nil:
		return c.removal(), c
	}
	return nil, nil
}

// renamed follows a missing path to where it is now. sure is false if a step leaves doubt.
func (p *project) renamed(name string) (to string, sure bool) {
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
func (p *project) diff(c *commit) []git.Change {
	found, ok := p.renames[c]
	var err error
	switch {
	case ok:
	case c == nil:
		found, err = p.stagedChanges()
	default:
		found, err = p.repository.Renames(c.id)
	}
	p.history.note(err)
	p.renames[c] = found
	return found
}

// successor returns the new name of a file, or of a folder whose files mostly went to one place.
func successor(name string, changes []git.Change) (to string, sure bool) {
	votes, left := map[string]int{}, 0
	for _, c := range changes {
		if c.From == name {
			return fileSuccessor(c, changes)
		}
		if c.Status == 'D' && strings.HasPrefix(c.Path, name+"/") {
			left++
		} else if strings.HasPrefix(c.From, name+"/") {
			left++
			if folder, ok := strings.CutSuffix(c.Path, c.From[len(name):]); ok {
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
func fileSuccessor(rename git.Change, changes []git.Change) (to string, sure bool) {
	sameName := path.Base(rename.From) == path.Base(rename.Path)
	sure = sameName || rename.Similarity >= closeSimilarity
	for _, other := range changes {
		if other != rename && other.Status != 'M' && (other.Before == rename.Before || other.After == rename.After) {
			if !sameName {
				return "", false
			}
			sure = sure && path.Base(other.Path) != path.Base(rename.Path)
		}
	}
	return rename.Path, sure
}
