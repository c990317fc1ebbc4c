package skills

import (
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/preferences"
)

// OpenPreferences opens each user_prefs.json that a skill or workflow names, and marks those that do not parse.
// Any other file of that name is some program's, and none of our business.
func OpenPreferences(plan memory.Plan, store *memory.Store) {
	for _, user := range store.Documents() {
		if user.Kind == facts.KindSkill || user.Kind == facts.KindWorkflow || user.Kind == facts.KindResource {
			type key struct{}
			for _, written := range memory.Derive(user, key{}, func() []string { return preferences.Mentions(user.Text) }) {
				openMentioned(plan, store, user, written)
			}
		}
	}
	for _, doc := range store.Documents() {
		if doc.Kind != facts.KindPreferences || doc.Problem != nil {
			continue
		}
		if _, flaw := preferences.Parse(doc.Text); flaw != nil {
			doc.Flaws = append(doc.Flaws, facts.Flaw{Cause: "syntax", Line: doc.Line(flaw.Offset), Detail: flaw.Detail})
		}
	}
}

// openMentioned tries a path beside the file that names it, and from each
// folder in which the agent may be working.
func openMentioned(plan memory.Plan, store *memory.Store, user *memory.Document, written string) {
	rest, inHome := strings.CutPrefix(written, "~/")
	if !filepath.IsLocal(rest) {
		return
	}
	if inHome {
		// A repository must not choose what is read in the home folder.
		if user.Scope == facts.ScopeGlobal {
			store.Open(filepath.Join(plan.Home, rest), facts.ScopeGlobal, facts.KindPreferences)
		}
		return
	}
	beside := filepath.Dir(user.Disk)
	store.Open(filepath.Join(beside, written), user.Scope, facts.KindPreferences)
	if plan.Covers(facts.ScopeWorkspace) {
		for _, dir := range slices.Concat(upToRoot(plan.Root, plan.Start), upToRoot(plan.Root, beside)) {
			store.Open(filepath.Join(dir, written), facts.ScopeWorkspace, facts.KindPreferences)
		}
	}
}

// upToRoot lists a folder of the repository and those above it.
func upToRoot(root, dir string) (dirs []string) {
	for name, inside := memory.Below(root, dir); inside; name, inside = memory.Below(root, dir) {
		if dirs = append(dirs, dir); name == "." {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dirs
}

// preferencesOf returns one fact, or none for a file that does not parse.
func preferencesOf(doc *memory.Document, shared bool) []facts.Preferences {
	content, flaw := preferences.Parse(doc.Text)
	if flaw != nil {
		return nil
	}
	saved := facts.Preferences{Path: doc.Path, Shared: shared}
	for _, key := range content.Keys {
		saved.Keys = append(saved.Keys, facts.PreferenceKey{Name: key.Name, Span: doc.Span(key.Start, key.End), Object: key.Object})
	}
	for _, prefix := range content.Prefixes {
		saved.Prefixes = append(saved.Prefixes, facts.PreferencePrefix{
			Key: prefix.Key, Span: doc.Span(prefix.Start, prefix.End), Text: doc.Text[prefix.Start:prefix.End],
		})
	}
	return []facts.Preferences{saved}
}
