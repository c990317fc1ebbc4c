package staleness

import (
	"path"
	"slices"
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
	patterns := p.ignorePatterns()
	matcher, found := gitignore.NewMatcher(patterns), map[string]bool{}
	for _, name := range names {
		parts := strings.Split(name, "/")
		for i := range parts { // No "!" brings back a file from an ignored folder.
			found[name] = found[name] || matcher.Match(parts[:i+1], true)
		}
		// As git is asked, "dist/*" ignores the folder too, unless a pattern speaks of the name itself.
		if !slices.ContainsFunc(patterns, func(pattern gitignore.Pattern) bool { return pattern.Match(parts, false) != gitignore.NoMatch }) {
			found[name] = found[name] || matcher.Match(append(parts, ""), true)
		}
	}
	return found
}

// ignorePatterns reads the clone's own list and all .gitignore files, deeper ones last, since those win.
func (p *project) ignorePatterns() (patterns []gitignore.Pattern) {
	files := p.source.FS(p.root)
	add := func(name string, folder []string) {
		text, _ := textfile.ReadFS(files, name, memory.MaxBytes) // git, too, passes over one that it cannot read.
		for line := range strings.SplitSeq(text, "\n") {
			if strings.TrimSpace(line) != "" && line[0] != '#' {
				patterns = append(patterns, gitignore.ParsePattern(line, folder))
			}
		}
	}
	add(".git/info/exclude", nil)
	for _, dir := range append([]string{"."}, p.tree.Dirs...) {
		if name := path.Join(dir, ".gitignore"); p.has(name) {
			steps := strings.Split(name, "/")
			add(name, steps[:len(steps)-1])
		}
	}
	return patterns
}
