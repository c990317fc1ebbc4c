package agents

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"agy-audit/internal/glob"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

// addGlobs gives an item the patterns under the keys, and says whether there are any.
func (s *site) addGlobs(it *item, keys ...string) bool {
	for _, key := range keys {
		for _, pattern := range markdown.List(it.doc.Frontmatter.Fields[key]) {
			it.Globs = append(it.Globs, facts.Glob{Pattern: pattern, Key: key})
			if !glob.IsTractable(pattern) {
				s.addGap(it.doc.Path, "too complex", "a pattern has too many alternatives to be tried")
				continue
			}
			forms := rootedForms(pattern, s.folder)
			if s.scope == facts.ScopeWorkspace {
				it.Globs[len(it.Globs)-1].Matches = s.matchesAny(forms)
			}
			it.forFile = it.forFile || s.ForFile != "" && slices.ContainsFunc(forms, func(form string) bool {
				return doublestar.MatchUnvalidated(form, s.ForFile)
			})
		}
	}
	return len(it.Globs) > 0
}

// rootedForms lists what a pattern may mean from the repository's root. The agents do not
// document every form, so each plausible reading counts as a match.
func rootedForms(pattern, folder string) []string {
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	forms := []string{pattern}
	// Brackets name real folders in several web frameworks.
	if literal := escapeBrackets(pattern); literal != pattern {
		forms = append(forms, literal)
	}
	if folder != "." && folder != "" {
		for _, form := range forms {
			forms = append(forms, path.Join(escapeGlob(folder), form))
		}
	}
	return forms
}

func escapeBrackets(pattern string) string {
	return strings.NewReplacer("[", `\[`, "]", `\]`).Replace(pattern)
}

func escapeGlob(name string) string {
	return strings.NewReplacer("[", `\[`, "{", `\{`, "*", `\*`, "?", `\?`).Replace(name)
}

// inLowerCase returns a layout of the same files with their names in lower case, for matching alone.
func (l *layout) inLowerCase() *layout {
	if l.lowered == nil {
		tree := &memory.Tree{}
		for _, name := range l.Tree.Files {
			tree.Files = append(tree.Files, strings.ToLower(name))
		}
		slices.Sort(tree.Files)
		l.lowered = &layout{Request: Request{Tree: tree}, matches: map[string]bool{}}
	}
	return l.lowered
}

// matchesAny is nil when the answer lies in a folder that was not listed, or the pattern is an exclusion.
func (l *layout) matchesAny(forms []string) *bool {
	if slices.ContainsFunc(forms, l.matchesFile) {
		return new(true)
	}
	for _, form := range forms {
		base, _ := doublestar.SplitPattern(form)
		unlisted := slices.ContainsFunc(l.Tree.Closed, func(closed string) bool { return within(base, closed) })
		if unlisted || l.Tree.Partial || strings.HasPrefix(strings.TrimPrefix(form, "**/"), "!") {
			return nil
		}
	}
	return new(false)
}

func (l *layout) matchesFile(pattern string) bool {
	if found, known := l.matches[pattern]; known {
		return found
	}
	// The literal start and end rule out most of a large tree without the cost of matching.
	const meta = `*?[]{}\`
	prefix := pattern[:strings.IndexAny(pattern+"*", meta)]
	suffix := strings.TrimPrefix(pattern[strings.LastIndexAny(pattern, meta)+1:], "/")
	first, _ := slices.BinarySearch(l.Tree.Files, prefix)
	folder := strings.ReplaceAll(pattern, `\`, "")
	_, found := slices.BinarySearch(l.Tree.Dirs, folder)
	found = found && doublestar.MatchUnvalidated(pattern, folder)
	for _, name := range l.Tree.Files[first:] {
		if found || !strings.HasPrefix(name, prefix) {
			break
		}
		found = strings.HasSuffix(name, suffix) && doublestar.MatchUnvalidated(pattern, name)
	}
	l.matches[pattern] = found
	return found
}
