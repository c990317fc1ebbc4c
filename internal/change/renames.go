package change

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
)

// Renames maps the old paths of files to their new ones.
type Renames map[string]string

// Now returns the present path of a file.
func (r Renames) Now(path string) string { return cmp.Or(r[path], path) }

// findRenames pairs the files that are gone with new ones that have at least half of their text.
// It goes by the texts and not by git, which sees neither a draft nor a move that is not staged.
func findRenames(before, after []facts.File) Renames {
	pairs := likePairs(without(before, after), without(after, before))
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.likeness, a.likeness) })
	renames, taken := Renames{}, map[string]bool{}
	for _, p := range pairs {
		if renames[p.from] == "" && !taken[p.to] {
			renames[p.from], taken[p.to] = p.to, true
		}
	}
	return renames
}

func without(files, others []facts.File) []facts.File {
	held := byPath(others)
	return slices.DeleteFunc(slices.Clone(files), func(file facts.File) bool { return held[file.Path] != nil || file.Problem != nil })
}

func byPath(files []facts.File) map[string]*facts.File {
	index := make(map[string]*facts.File, len(files))
	for i := range files {
		index[files[i].Path] = &files[i]
	}
	return index
}

type pair struct {
	from, to string
	likeness float64
}

// mostHolders keeps the work linear: a line that so many files share tells none of them apart.
const mostHolders = 50

func likePairs(gone, added []facts.File) (pairs []pair) {
	holders, sizes := map[string][]int{}, make([]int, len(added))
	for i, file := range added {
		for line := range linesOf(file) {
			holders[line] = append(holders[line], i)
		}
	}
	for line, files := range holders {
		if len(files) > mostHolders {
			continue
		}
		for _, i := range files {
			sizes[i] += len(line)
		}
	}
	for _, file := range gone {
		shared, size := map[int]int{}, 0
		for line := range linesOf(file) {
			if len(holders[line]) > mostHolders {
				continue
			}
			size += len(line)
			for _, i := range holders[line] {
				shared[i] += len(line)
			}
		}
		for _, i := range slices.Sorted(maps.Keys(shared)) {
			if share := float64(shared[i]) / float64(max(size, sizes[i])); share >= 0.5 {
				pairs = append(pairs, pair{file.Path, added[i].Path, share + sameEnding(file.Path, added[i].Path)/100})
			}
		}
	}
	return pairs
}

// linesOf returns a file's distinct lines. One whose text is not in the facts has its digest for a line.
func linesOf(file facts.File) map[string]bool {
	if file.Text == "" {
		return map[string]bool{string(file.Digest[:]): true}
	}
	lines := map[string]bool{}
	for line := range strings.Lines(file.Text) {
		if line = strings.TrimSpace(line); line != "" {
			lines[line] = true
		}
	}
	return lines
}

// sameEnding counts the last names that two paths share, which decides among copies.
func sameEnding(a, b string) (names float64) {
	for ; a != path.Dir(a) && path.Base(a) == path.Base(b); a, b = path.Dir(a), path.Dir(b) {
		names++
	}
	return names
}
