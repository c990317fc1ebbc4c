package agents

import (
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

var (
	documentPath = lazy.Regexp(`(?i)^(\.\.?/|~/).*\.\w+$|^[^/].*\.(md|mdc|mdx|txt)$`)
	webAddress   = lazy.Regexp(`^[a-z][a-z+.-]+:`)
)

// location is where a directive leads. info is nil when nothing is there, and path is empty for a web address.
type location struct {
	path string
	info fs.FileInfo
}

// locate resolves a target as a person means it: from the including file, under its link's name or its own.
func (s *site) locate(written, from string, doc *memory.Document) location {
	written = strings.TrimPrefix(written, "file://")
	if webAddress().MatchString(written) {
		return location{}
	}
	withoutAnchor, _, _ := strings.Cut(written, "#")
	decoded, err := url.PathUnescape(withoutAnchor)
	if err != nil {
		decoded = withoutAnchor
	}
	dirs := slices.Compact([]string{filepath.Dir(doc.Disk), filepath.Dir(from)})
	var at location
	for _, name := range slices.Compact([]string{written, decoded}) {
		for _, dir := range dirs {
			at.path = memory.Join(dir, filepath.FromSlash(name))
			if inHome, ok := strings.CutPrefix(name, "~/"); ok {
				at.path = filepath.Join(s.Store.Home, inHome)
			}
			if at.info = s.stat(at.path); at.info != nil {
				return at
			}
		}
	}
	return at
}

// isMeantBy says whether a directive asks for a file. Most bare @words that name none are
// a package, a person, a decorator or a pattern with a blank to fill in.
func (at location) isMeantBy(d markdown.Directive) bool {
	switch {
	case at.path == "" || d.Linked:
		return at.path != ""
	case at.info != nil:
		return !at.info.IsDir()
	}
	return strings.Contains(d.Target, ".") && documentPath().MatchString(d.Target) && !strings.ContainsAny(d.Target, "{$")
}
