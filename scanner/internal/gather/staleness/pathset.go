package staleness

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// pathSet finds paths by their ending. Its keys are last parts in lower case, without extension.
type pathSet map[string][]string

func newPathSet(lists ...[]string) pathSet {
	set := pathSet{}
	for _, list := range lists {
		for _, name := range list {
			key := stemKey(name)
			set[key] = append(set[key], name)
		}
	}
	return set
}

func stemKey(name string) string {
	stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(name), "."), ".")
	return strings.ToLower(stem)
}

func (s pathSet) has(name string) bool { return slices.Contains(s[stemKey(name)], name) }

// endingIn returns the paths that are tail or end in it.
func (s pathSet) endingIn(tail string) (found []string) {
	for _, name := range s[stemKey(tail)] {
		if endsIn(name, tail) {
			found = append(found, name)
		}
	}
	return found
}

// hasModule says whether tail names a file without its extension, as an import does,
// or a symbol in a file or folder, as in pkg/config.Load.
func (s pathSet) hasModule(tail string) bool {
	owner := strings.TrimSuffix(tail, path.Ext(tail))
	return slices.ContainsFunc(s[stemKey(tail)], func(name string) bool {
		stem := strings.TrimSuffix(name, path.Ext(name))
		return endsIn(stem, tail) || endsIn(stem, owner)
	})
}

// namesake returns the only path whose last part is name's, in any case.
func (s pathSet) namesake(name string) (found string) {
	for _, other := range s[stemKey(name)] {
		if strings.EqualFold(path.Base(other), path.Base(name)) {
			if found != "" {
				return ""
			}
			found = other
		}
	}
	return found
}

func endsIn(name, tail string) bool {
	head, ok := strings.CutSuffix(name, tail)
	return ok && (head == "" || head[len(head)-1] == '/')
}

func isUnder(dir, name string) bool { return dir == "." || strings.HasPrefix(name, dir+"/") }

// foldersOf returns the folders above the files, sorted.
func foldersOf(files []string) []string {
	folders := map[string]bool{}
	for _, name := range files {
		for dir := path.Dir(name); dir != "." && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	return slices.Sorted(maps.Keys(folders))
}
