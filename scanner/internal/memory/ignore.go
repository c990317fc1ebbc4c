package memory

import (
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"agy-audit/internal/textfile"
)

// IgnoreFiles returns a test of whether the .gitignore files under root match a path, as a file or as a folder.
// It runs no git, and so also speaks for drafts, commits and unpacked archives.
func (s Source) IgnoreFiles(root string) (ignores func(name string) bool) {
	files, byFolder := s.FS(root), map[string][]gitignore.Pattern{}
	patternsIn := func(folder []string) []gitignore.Pattern {
		name := path.Join(path.Join(folder...), ".gitignore")
		if _, read := byFolder[name]; !read {
			byFolder[name] = nil
			text, _ := textfile.ReadFS(files, name, MaxBytes) // git, too, passes over one that it cannot read.
			for line := range strings.SplitSeq(text, "\n") {
				if strings.TrimSpace(line) != "" && line[0] != '#' {
					byFolder[name] = append(byFolder[name], gitignore.ParsePattern(strings.TrimSuffix(line, "\r"), slices.Clone(folder)))
				}
			}
		}
		return byFolder[name]
	}
	return func(name string) bool {
		var patterns []gitignore.Pattern
		parts := strings.Split(name, "/")
		for i := range parts { // No "!" brings back a file from an ignored folder.
			if patterns = append(patterns, patternsIn(parts[:i])...); gitignore.NewMatcher(patterns).Match(parts[:i+1], true) {
				return true
			}
		}
		return false
	}
}
