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

func (s *site) copilotRules(dir, ending string) {
	for _, file := range s.files(dir, ".md") {
		name, _ := memory.Below(dir, file.Path)
		switch folder := filepath.Dir(file.Path); {
		case strings.Contains("/"+name, "/."), isReadme(file.Name) && !hasEnding(name, []string{ending}):
			s.resource(file.Path)
		case !hasEnding(name, []string{ending}):
			s.misplace(file.Path, facts.KindRule, "file-name", "its name does not end in "+ending, filepath.Join(folder, stem(file.Name)+ending))
		case folder != dir && s.Store.Source.Resolved(folder) != filepath.Join(s.Store.Source.Resolved(dir), filepath.Dir(name)):
			if it := s.addReadable(file.Path, facts.KindRule, facts.Never); it != nil {
				it.block("link", "its folder is a link", "")
			}
		default:
			s.copilotRule(file.Path)
		}
	}
}

// copilotRule adds a rule that is always on unless applyTo or paths limits it. A header that is not YAML is read line by line.
func (s *site) copilotRule(path string) {
	it := s.addReadable(path, facts.KindRule, facts.Always)
	if it == nil {
		return
	}
	it.verbatim, it.Expects.List = true, true
	h, obstacle := it.yamlHeader(nil)
	if _, frame := it.headerText(); obstacle != nil && frame == nil {
		h = header{facts.Frontmatter{Fields: map[string]any{}}}
		for _, key := range it.doc.Frontmatter.Keys {
			h.Fields[key.Name] = key.Raw
		}
	}
	for _, key := range []string{"applyTo", "paths"} {
		patterns := markdown.List(h.Fields[key])
		if _, isText := h.text(key); len(patterns) == 0 || !isText && !is[[]any](h.Fields[key]) {
			continue
		}
		if len(patterns) > 1 || !slices.Contains([]string{"*", "**", "**/*"}, patterns[0]) {
			// Whether any file matches is asked in every plausible reading, since an editor's differs.
			s.addGlobs(it, key)
			written, _ := h.text(key)
			it.Activation = facts.OnGlob
			it.forFile = s.ForFile != "" && !strings.HasPrefix(written, "[") && slices.ContainsFunc(patterns, func(p string) bool { return copilotMatches(p, s.ForFile) })
		}
		break
	}
	if slices.ContainsFunc(markdown.List(h.Fields["excludeAgent"]), func(name string) bool { return name == "coding-agent" || name == "cloud-agent" }) {
		it.block("excluded", "excludeAgent names the coding agent", "")
	}
	s.expand(it, it.doc.BodyStart)
}

// copilotMatches takes a pattern with no slash for a file's name, and any other for its whole path from the root.
func copilotMatches(pattern, file string) bool {
	pattern, negated := strings.CutPrefix(pattern, "!")
	if !strings.Contains(pattern, "/") {
		file = path.Base(file)
	}
	pattern = strings.TrimPrefix(pattern, "./")
	if strings.HasSuffix(pattern, "/**") {
		pattern += "/*"
	}
	return glob.IsTractable(pattern) && doublestar.MatchUnvalidated(pattern, file) != negated
}
