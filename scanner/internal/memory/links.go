package memory

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/internal/textfile"
	"agy-audit/scanner/facts"
)

// longestLink bounds the size of a file that is taken for a link which git checked out as text.
const longestLink = 512

// NoteBrokenLinks marks the links that lead nowhere, among the files that were opened and the folders that were asked for.
func (s *Store) NoteBrokenLinks() {
	for _, key := range slices.Sorted(maps.Keys(s.listings)) {
		for _, scope := range []facts.Scope{facts.ScopeWorkspace, facts.ScopeGlobal} {
			if dir, inScope := strings.CutPrefix(key, string(scope)); inScope {
				s.openFormerFolders(dir, s.listings[key], scope)
			}
		}
	}
	for path, doc := range s.byTarget {
		switch {
		case doc.Problem != nil && doc.Problem.Cause == "broken-link":
			written, _ := s.Source.Readlink(path)
			target := Join(s.Source.Resolved(filepath.Dir(path)), written)
			name, inRepo := s.InRepo(target)
			doc.Link = &facts.BrokenLink{State: "dead", Target: s.Name(target, doc.Scope)}
			doc.Link.Installed = inRepo && (s.Ignores(name) || InDependency(name) || s.inSubmodule(name))
		case doc.Problem == nil && mayBeLink(doc, path):
			if target := s.spelledTarget(path, doc.Text); target != "" {
				doc.Link = &facts.BrokenLink{State: "text", Target: s.Name(target, doc.Scope)}
			}
		}
	}
}

// mayBeLink leaves out notes and a skill's own files, which may well hold only a path.
func mayBeLink(doc *Document, path string) bool {
	return Instructs(doc.Kind) && doc.Kind != facts.KindAutoMemory || doc.Kind == facts.KindFolder || filepath.Base(filepath.Dir(path)) == "skills"
}

// openFormerFolders opens what should be a link to a folder and is none: dir itself, or a skill in it.
func (s *Store) openFormerFolders(dir string, entries []Entry, scope facts.Scope) {
	if entries == nil {
		entries = []Entry{{Path: dir}}
	} else if filepath.Base(dir) != "skills" {
		return
	}
	for _, entry := range entries {
		if entry.IsDir || strings.HasPrefix(entry.Name, ".") || s.byTarget[entry.Path] != nil {
			continue
		}
		info, err := s.Source.Lstat(entry.Path)
		switch {
		case err != nil:
		case info.Mode()&fs.ModeSymlink != 0:
			if _, err := s.Source.Stat(entry.Path); err != nil {
				s.Open(entry.Path, scope, facts.KindFolder)
			}
		case info.Mode().IsRegular() && info.Size() <= longestLink && !s.Leaves(entry.Path, scope):
			data, _ := s.Source.ReadFile(entry.Path) // what cannot be read is not known to be a link
			if text, _ := textfile.Decode(data); s.spelledTarget(entry.Path, text) != "" {
				s.Open(entry.Path, scope, facts.KindFolder)
			}
		}
	}
}

// spelledTarget returns what a file's text names, if that is all its text and exists.
func (s *Store) spelledTarget(path, text string) string {
	text = strings.TrimSpace(text)
	if len(text) > longestLink || strings.Contains(text, "\n") || !strings.ContainsAny(text, "./") || strings.Trim(text, "./") == "" {
		return ""
	}
	target := filepath.Join(filepath.Dir(path), filepath.FromSlash(text))
	if _, err := s.Source.Stat(target); err != nil || target == path {
		return ""
	}
	return target
}

func (s *Store) inSubmodule(name string) bool {
	text, _ := textfile.ReadFS(s.Source.FS(s.Root), ".gitmodules", MaxBytes)
	for line := range strings.Lines(text) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "path" && strings.HasPrefix(name+"/", strings.TrimSpace(value)+"/") {
			return true
		}
	}
	return false
}
