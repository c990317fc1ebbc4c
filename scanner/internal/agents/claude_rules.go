package agents

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"agy-audit/internal/glob"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

// claudeRules adds rules that are always on unless "paths" limits them. Those start at the folder base.
func (s *site) claudeRules(dir, base string) {
	for _, file := range s.files(dir, ".md") {
		if !strings.HasSuffix(file.Name, ".md") {
			s.misplace(file.Path, facts.KindRule, "file-name", "its name does not end in .md", stem(file.Path)+".md")
		} else if it := s.addReadable(file.Path, facts.KindRule, facts.Always); it != nil {
			s.claudeRule(it, base)
		}
	}
}

func (s *site) claudeRule(it *item, base string) {
	h, obstacle := claudeHeader(it)
	it.Expects.List = true
	switch {
	case obstacle != nil && (obstacle.Cause == "frontmatter" || it.doc.Frontmatter.Fields["paths"] != nil):
		it.Obstacle = obstacle
	case s.claudePaths(it, h, base):
		it.Activation = facts.OnGlob
	case h.Fields["globs"] != nil || it.field("trigger") != "" && it.field("trigger") != triggers[0]:
		it.why = `only "paths" would limit it`
	}
	s.expand(it, it.doc.BodyStart)
	for _, doc := range it.inlined {
		if it.Activation == facts.OnGlob && doc.Frontmatter.Fields["paths"] == nil {
			s.items = append(s.items, &item{
				Reading: facts.Reading{Agent: s.agent.ID, Kind: facts.KindInclude, Activation: facts.Always, Bytes: len(doc.Body())},
				doc:     doc, path: doc.Disk, folder: s.folder, expansion: expansion{text: doc.Body()},
				why: "the paths of " + filepath.Base(it.path) + " do not limit what it imports",
			})
		}
	}
}

// claudePaths gives an item its patterns, and says whether they limit it. They are read as in a .gitignore, in any case.
func (s *site) claudePaths(it *item, h header, base string) bool {
	written, isText := h.text("paths")
	patterns := markdown.List(h.Fields["paths"])
	isAll := func(pattern string) bool { return slices.Contains([]string{"**", "/**", "**/**"}, pattern) }
	if !isText && !is[[]any](h.Fields["paths"]) || !slices.ContainsFunc(patterns, func(p string) bool { return !isAll(p) }) {
		return false
	}
	// A list that is not YAML has been quoted, brackets and all.
	bracketed := strings.HasPrefix(written, "[") && strings.Index(written, "]") == len(written)-1
	folder, _ := memory.Below(s.Store.Root, base)
	for _, pattern := range patterns {
		entry := facts.Glob{Pattern: pattern, Key: "paths", Bracketed: bracketed}
		switch {
		case bracketed:
			entry.Matches = new(false)
		case !glob.IsTractable(pattern):
			s.addGap(it.doc.Path, "too complex", "a pattern has too many alternatives to be tried")
		case s.scope == facts.ScopeWorkspace && pattern[0] != '!':
			entry.Matches, entry.Instead = s.ignoreMatches(pattern, folder)
		}
		it.Globs = append(it.Globs, entry)
	}
	file, inBase := memory.Below(base, s.abs(s.ForFile))
	it.forFile = s.ForFile != "" && inBase && !bracketed && isIgnored(patterns, file)
	return true
}

// ignoreMatches says whether a pattern matches a file below a folder, and if not, which other spelling of it would.
func (s *site) ignoreMatches(pattern, folder string) (matches *bool, instead string) {
	formsOf := func(pattern string) (forms []string) {
		for _, each := range withoutBraces(pattern) {
			form, foldersOnly := ignoreForm(each)
			if folder != "." {
				form = escapeGlob(folder) + "/" + form
			}
			if forms = append(forms, form+"/**/*"); !foldersOnly {
				forms = append(forms, form)
			}
		}
		return forms
	}
	forms := formsOf(pattern)
	if matches = s.matchesAny(forms); matches == nil || *matches {
		return matches, ""
	}
	if slices.ContainsFunc(forms, func(form string) bool { return s.inLowerCase().matchesFile(strings.ToLower(form)) }) {
		return new(true), ""
	}
	rooted := pattern
	if rest, found := strings.CutPrefix(pattern, "./"); found {
		rooted = "/" + rest
	}
	for _, other := range []string{rooted, escapeBrackets(rooted), strings.TrimPrefix(pattern, folder+"/"), strings.ReplaceAll(pattern, `\`, "/")} {
		if other != pattern && slices.ContainsFunc(formsOf(other), s.matchesFile) {
			return matches, other
		}
	}
	return matches, ""
}

// ignoreForm turns a line of a .gitignore into a doublestar pattern.
func ignoreForm(pattern string) (form string, foldersOnly bool) {
	form, foldersOnly = strings.CutSuffix(strings.TrimSuffix(pattern, "/**"), "/")
	if !strings.Contains(form, "/") {
		form = "**/" + form
	}
	return strings.ReplaceAll(strings.TrimPrefix(form, "/"), "[!", `[\!`), foldersOnly
}

// isIgnored says whether the last pattern to match a file, or one of the folders above it, has no "!".
func isIgnored(patterns []string, file string) bool {
	file = strings.ToLower(file)
	for name := file; name != "."; name = path.Dir(name) {
		ignored := false
		for _, pattern := range patterns {
			pattern, negated := strings.CutPrefix(strings.ToLower(pattern), "!")
			for _, each := range withoutBraces(pattern) {
				if form, foldersOnly := ignoreForm(each); (name != file || !foldersOnly) && doublestar.MatchUnvalidated(form, name) {
					ignored = !negated
				}
			}
		}
		if ignored {
			return true
		}
	}
	return false
}

// withoutBraces lists a pattern's alternatives, of which each may start at the top or not. It gives none if there are too many.
func withoutBraces(pattern string) (all []string) {
	if !glob.IsTractable(pattern) {
		return nil
	}
	before, after, closed := strings.Cut(pattern, "}")
	open := strings.LastIndexByte(before, '{')
	if !closed || open < 0 || len(pattern) > 1024 {
		return []string{pattern}
	}
	for choice := range strings.SplitSeq(before[open+1:], ",") {
		all = append(all, withoutBraces(before[:open]+choice+after)...)
	}
	return all
}
