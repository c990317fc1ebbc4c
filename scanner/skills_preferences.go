package scanner

import (
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/preferences"
)

// readPreferences opens each user_prefs.json that a skill or workflow names.
// Any other file of that name is some program's, and none of our business.
func (s *scan) readPreferences() {
	for _, user := range s.store.Documents() {
		if user.Kind == facts.KindSkill || user.Kind == facts.KindWorkflow || user.Kind == facts.KindResource {
			for _, written := range preferences.Mentions(user.Text) {
				s.openPreferences(user, written)
			}
		}
	}
	for _, doc := range s.store.Documents() {
		if doc.Kind == facts.KindPreferences && doc.Problem == nil {
			s.describePreferences(doc)
		}
	}
}

// openPreferences tries a path beside the file that names it, and from each
// folder in which the agent may be working.
func (s *scan) openPreferences(user *memory.Document, written string) {
	rest, inHome := strings.CutPrefix(written, "~/")
	if !filepath.IsLocal(rest) {
		return
	}
	if inHome {
		// A repository must not choose what is read in the home folder.
		if user.Scope == facts.ScopeGlobal {
			s.store.Open(filepath.Join(s.places.Home, rest), facts.ScopeGlobal, facts.KindPreferences)
		}
		return
	}
	beside := filepath.Dir(user.Disk)
	s.store.Open(filepath.Join(beside, written), user.Scope, facts.KindPreferences)
	if s.covers(facts.ScopeWorkspace) {
		for _, dir := range slices.Concat(s.upToRoot(s.places.Start), s.upToRoot(beside)) {
			s.store.Open(filepath.Join(dir, written), facts.ScopeWorkspace, facts.KindPreferences)
		}
	}
}

// upToRoot lists a folder of the repository and those above it.
func (s *scan) upToRoot(dir string) (dirs []string) {
	for name, inside := memory.Below(s.places.Root, dir); inside; name, inside = memory.Below(s.places.Root, dir) {
		if dirs = append(dirs, dir); name == "." {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dirs
}

func (s *scan) inSkillFolder(doc *memory.Document) bool {
	return slices.ContainsFunc(s.store.Documents(), func(skill *memory.Document) bool {
		_, inside := memory.Below(filepath.Dir(skill.Disk), doc.Disk)
		return inside && skill.Kind == facts.KindSkill && filepath.Dir(skill.Disk) != s.places.Root
	})
}

func (s *scan) describePreferences(doc *memory.Document) {
	content, flaw := preferences.Parse(doc.Text)
	if flaw != nil {
		doc.Flaws = append(doc.Flaws, facts.Flaw{Cause: "syntax", Line: doc.Line(flaw.Offset), Detail: flaw.Detail})
		return
	}
	saved := facts.Preferences{Path: doc.Path, Shared: !s.inSkillFolder(doc)}
	for _, key := range content.Keys {
		saved.Keys = append(saved.Keys, facts.PreferenceKey{Name: key.Name, Span: doc.Span(key.Start, key.End), Object: key.Object})
	}
	for _, prefix := range content.Prefixes {
		saved.Prefixes = append(saved.Prefixes, facts.PreferencePrefix{
			Key: prefix.Key, Span: doc.Span(prefix.Start, prefix.End), Text: doc.Text[prefix.Start:prefix.End],
		})
	}
	s.inventory.Preferences = append(s.inventory.Preferences, saved)
}
