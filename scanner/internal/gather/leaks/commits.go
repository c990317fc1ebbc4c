package scanner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/revisions"
	"agy-audit/scanner/internal/secrets"
)

// memoryName matches the paths of memory files, by which those that are gone are found in git.
var memoryName = lazy.Regexp(`(?s)(?:^|/)(?:` + strings.Join([]string{
	`(?:AGENTS|AGENTS\.override|GEMINI|CLAUDE|CLAUDE\.local|learning_proposal|\.github/copilot-instructions)\.md`,
	`\.cursorrules|\.windsurfrules|user_prefs\.json`,
	`[._]agents?/(?:rules|skills|workflows)/.+|[._]agents/plugins/.+\.md`,
	`\.(?:claude|cursor|windsurf|devin)/rules/.+|\.(?:claude|codex|gemini|cursor|windsurf|github)/skills/.+`,
	`\.claude/commands/.+|\.windsurf/workflows/.+|\.github/instructions/.+`,
}, "|") + `)$`)

// isMemoryName spares the pattern most of a large history's paths. A name added there must pass here too.
func isMemoryName(path string) bool {
	likely := strings.HasSuffix(path, ".md") || strings.HasSuffix(path, "user_prefs.json") ||
		strings.Contains("/"+path, "/.") || strings.Contains(path, "_agent")
	return likely && memoryName().MatchString(path)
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
	if s.secrets.revisions == nil {
		return nil, nil
	}
	all, err := s.secrets.revisions()
	current := s.committableMemory()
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

// startRevisions has git list the versions of the memory files while the other stages run.
func (s *scan) startRevisions(ctx context.Context) error {
	if s.inventory.Workspace == nil || !s.inventory.Workspace.Git || s.options.Review {
		return nil
	}
	isMemory := s.committableMemory()
	var paths []string
	if s.only != "" {
		if paths = slices.Collect(maps.Keys(isMemory)); len(paths) == 0 {
			return nil
		}
	}
	s.secrets.revisions = sync.OnceValues(func() ([]revisions.Revision, error) {
		return revisions.List(ctx, s.places.Root, paths, func(path string) bool {
			if _, judged := isMemory[path]; !judged {
				isMemory[path] = isMemoryName(path)
			}
			return isMemory[path]
		})
	})
	go s.secrets.revisions() //nolint:errcheck // searchRevisions gets the same result.
	return nil
}

// committableMemory returns the paths of the repository's memory files that have been read so far.
func (s *scan) committableMemory() map[string]bool {
	paths := map[string]bool{}
	for _, doc := range s.store.Documents() {
		// A file that is judged alone needs git only for the trail of a secret that it holds.
		wanted := s.only == "" || doc.Path == s.inventory.Only && len(s.secrets.masked[doc].secrets) > 0
		if wanted && doc.Scope == facts.ScopeWorkspace && doc.Kind != facts.KindSettings && doc.Problem == nil {
			paths[doc.Path] = true
		}
	}
	return paths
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
