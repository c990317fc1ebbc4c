package scanner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"agy-audit/internal/glob"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/revisions"
	"agy-audit/scanner/internal/secrets"
)

// formerMemory holds the names of memory files, by which those that are gone are found in git.
var formerMemory = []string{
	"AGENTS.md", "AGENTS.override.md", "GEMINI.md", "CLAUDE.md", "CLAUDE.local.md", "learning_proposal.md",
	".cursorrules", ".windsurfrules", ".github/copilot-instructions.md", ".github/instructions/**", ".github/skills/**",
	"[._]agent/rules/**", "[._]agent/skills/**", "[._]agent/workflows/**",
	"[._]agents/rules/**", "[._]agents/skills/**", "[._]agents/workflows/**", "[._]agents/plugins/**/*.md",
	".claude/rules/**", ".claude/skills/**", ".claude/commands/**", ".codex/skills/**", ".gemini/skills/**",
	".cursor/rules/**", ".cursor/skills/**", ".windsurf/rules/**", ".windsurf/skills/**", ".windsurf/workflows/**", ".devin/rules/**",
}

// committed is a secret in one revision of a memory file.
type committed struct {
	revisions.Revision
	match   secrets.Match
	line    int
	context []byte
}

// placeCommittedSecrets adds, for each value and memory file, the first commit that holds it.
func (s *scan) placeCommittedSecrets(ctx context.Context) {
	found, err := s.searchRevisions(ctx)
	var pushed map[string]string
	if len(found) > 0 && err == nil {
		pushed, err = revisions.Pushed(ctx, s.places.Root)
	}
	if err != nil {
		s.lackEvidence("git-revisions", "Git could not give the earlier versions of the memory files, so a secret that was removed from one may go unseen.")
	}
	// What was pushed matters more than what came first.
	slices.SortStableFunc(found, func(a, b committed) int { return falseFirst(pushed[a.Commit] == "", pushed[b.Commit] == "") })
	seen := ordinals{}
	for _, c := range found {
		if st := s.secrets.stories[c.match.Value]; st != nil && st.files[holderPath{facts.HolderCommit, c.Path}] != nil {
			continue
		}
		const abbreviated = 10
		p := place{at: c.At, Secret: facts.Secret{
			Holder: facts.HolderCommit, Path: c.Path, Scope: facts.ScopeWorkspace, Line: c.line,
			Date:   c.At.In(s.options.Now.Location()).Format(time.DateOnly),
			Commit: &facts.SecretCommit{ID: c.Commit[:abbreviated], Remote: pushed[c.Commit]},
		}}
		s.secrets.addPlace(c.match, p, func(fact facts.Secret) string { return seen.fingerprint(fact, c.context) })
	}
}

// searchRevisions returns the secrets in all versions of the repository's memory files, oldest first.
func (s *scan) searchRevisions(ctx context.Context) (found []committed, err error) {
	current, pathspecs := s.memoryPathspecs()
	if len(pathspecs) == 0 {
		return nil, nil
	}
	all, err := revisions.List(ctx, s.places.Root, pathspecs)
	all = slices.DeleteFunc(all, func(r revisions.Revision) bool { return !current[r.Path] && !s.isFormerMemory(r.Path) })
	if err != nil || len(all) == 0 {
		return nil, err
	}
	blobs := make([]string, len(all))
	for i, r := range all {
		blobs[i] = r.Blob
	}
	var missing error
	err = revisions.Read(ctx, s.places.Root, blobs, memory.MaxBytes, func(i int, content []byte, unread error) {
		switch {
		case errors.Is(unread, revisions.ErrTooLarge):
			s.addGap(all[i].Path, "too large", "a version of it in git is larger than 4 MiB")
		case unread != nil:
			missing = unread
		default:
			found = append(found, s.searchRevision(all[i], content)...)
		}
	})
	// A later "gitleaks:allow" speaks for the earlier versions too.
	return slices.DeleteFunc(found, func(c committed) bool { return s.secrets.excused[c.match.Value] }), cmp.Or(err, missing)
}

func (s *scan) searchRevision(revision revisions.Revision, content []byte) (found []committed) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return nil // a picture or the like, beside a skill
	}
	matches, capped := s.findSecrets(revision.Path, text)
	if capped {
		s.addSecretsGap(revision.Path)
	}
	line, counted := 1, 0
	for i, m := range matches {
		s.secrets.hide(text, m)
		line, counted = line+bytes.Count(text[counted:m.Start], []byte("\n")), m.Start
		if m.Excused {
			s.secrets.excused[m.Value] = true
		} else {
			found = append(found, committed{revision, m, line, secrets.Context(text, matches, i)})
		}
	}
	return found
}

// memoryPathspecs returns the repository's memory files, and git pathspecs for them and
// for those that are gone. It returns none where git can add nothing.
func (s *scan) memoryPathspecs() (current map[string]bool, pathspecs []string) {
	if s.inventory.Workspace == nil || !s.inventory.Workspace.Git || s.options.Review {
		return nil, nil
	}
	var globs []string
	if s.only == "" {
		for _, name := range formerMemory {
			globs, pathspecs = append(globs, "**/"+name), append(pathspecs, ":(glob)**/"+name)
		}
	}
	current = map[string]bool{}
	for _, doc := range s.store.Documents() {
		// A file that is judged alone needs git only for the trail of a secret that it holds.
		wanted := s.only == "" || doc.Path == s.inventory.Only && len(s.secrets.masked[doc].secrets) > 0
		if !wanted || doc.Scope != facts.ScopeWorkspace || doc.Kind == facts.KindSettings || doc.Problem != nil {
			continue
		}
		if current[doc.Path] = true; !glob.MatchAny(globs, doc.Path) && !strings.Contains(doc.Path, "\n") {
			pathspecs = append(pathspecs, ":(literal)"+doc.Path)
		}
	}
	return current, pathspecs
}

// isFormerMemory says whether a path in git is gone, and would be audited if it were not.
func (s *scan) isFormerMemory(path string) bool {
	file := filepath.Join(s.places.Root, path)
	if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
		return false
	}
	folder := agents.StartFor(s.places.Root, file)
	_, below := memory.Below(s.places.Start, folder)
	_, above := memory.Below(folder, s.places.Start)
	return (below || above) && !memory.InDependency(path) && !s.excluded(path, facts.ScopeWorkspace)
}
