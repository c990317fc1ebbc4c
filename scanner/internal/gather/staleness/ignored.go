package staleness

import (
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"agy-audit/internal/textfile"
	"agy-audit/scanner/internal/memory"
)

// ignored says which of the paths the project's ignore files match, as a file or as a folder.
func (p *project) ignored(names []string) map[string]bool {
	if len(names) == 0 {
		return nil
	}
	if p.commit == "" && p.repository.Usable() {
		return p.repository.Ignored(names)
	}
	// git can speak neither for an unpacked archive nor for a commit that is not checked out.
	matcher, found := gitignore.NewMatcher(p.ignorePatterns()), map[string]bool{}
	for _, name := range names {
		parts := strings.Split(name, "/")
		for i := range parts { // No "!" brings back a file from an ignored folder.
			found[name] = found[name] || matcher.Match(parts[:i+1], true)
		}
	}
	return found
}

// ignorePatterns reads all .gitignore files, deeper ones last, since those win.
func (p *project) ignorePatterns() (patterns []gitignore.Pattern) {
	files := p.source.FS(p.root)
	for _, dir := range append([]string{"."}, p.tree.Dirs...) {
		name := path.Join(dir, ".gitignore")
		if !p.has(name) {
			continue
		}
		folder := strings.Split(name, "/")
		text, _ := textfile.ReadFS(files, name, memory.MaxBytes) // git, too, passes over one that it cannot read.
		for line := range strings.SplitSeq(text, "\n") {
			if strings.TrimSpace(line) != "" && line[0] != '#' {
				patterns = append(patterns, gitignore.ParsePattern(line, folder[:len(folder)-1]))
			}
		}
	}
	return patterns
}
