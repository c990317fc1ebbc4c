package memory

import (
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"agy-audit/internal/textfile"
)

// IgnoreFiles returns a test of whether the .gitignore files under root, or the further lists, match a path, as a file or
// as a folder. With a "/" at its end, a folder is ignored too if all in it is, as by "dist/*".
// It runs no git, and so also speaks for drafts, commits and unpacked archives.
func (s Source) IgnoreFiles(root string, lists ...string) (ignores func(name string) bool) {
	files, byFile := s.FS(root), map[string][]gitignore.Pattern{}
	patternsIn := func(name string, folder []string) []gitignore.Pattern {
		if _, read := byFile[name]; !read {
			byFile[name] = nil
			text, _ := textfile.ReadFS(files, name, MaxBytes) // git, too, passes over one that it cannot read.
			for line := range strings.SplitSeq(text, "\n") {
				if strings.TrimSpace(line) != "" && line[0] != '#' {
					byFile[name] = append(byFile[name], gitignore.ParsePattern(strings.TrimSuffix(line, "\r"), slices.Clone(folder)))
				}
			}
		}
		return byFile[name]
	}
	return func(name string) bool {
		var patterns []gitignore.Pattern
		for _, list := range lists {
			patterns = append(patterns, patternsIn(list, nil)...)
		}
		parts := strings.Split(name, "/")
		for i, part := range parts { // No "!" brings back a file from an ignored folder.
			isNamed := func(pattern gitignore.Pattern) bool { return pattern.Match(parts[:i], false) != gitignore.NoMatch }
			if part == "" && slices.ContainsFunc(patterns, isNamed) {
				break // A pattern for the folder itself has let it be.
			}
			patterns = append(patterns, patternsIn(path.Join(path.Join(parts[:i]...), ".gitignore"), parts[:i])...)
			if gitignore.NewMatcher(patterns).Match(parts[:i+1], true) {
				return true
			}
		}
		return false
	}
}
