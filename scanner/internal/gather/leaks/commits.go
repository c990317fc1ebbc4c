package leaks

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"agy-audit/internal/textfile"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
	"agy-audit/scanner/internal/secrets"
	"agy-audit/scanner/internal/secrets/sightings"
)

// committed is a secret in one version of a memory file.
type committed struct {
	git.Version
	// remote is a remote branch that has the commit, if any does.
	remote     string
	match      secrets.Match
	line       int
	maskedLine []byte
	// order counts up from the oldest.
	order int
}

type valueInFile struct{ value, path string }

// commitSearch keeps, for each value and memory file, the first commit that holds it.
// A pushed commit goes before an earlier one that never left this machine.
type commitSearch struct {
	*stage
	first   map[valueInFile]committed
	matches int
	pushed  func() map[string]string
	// failure is the first reason for which a version could not be read.
	failure error
}

// addCommits adds the secrets in all versions of the repository's memory and config files.
func (s *stage) addCommits(ctx context.Context) {
	current := s.committableFiles()
	if s.Repository == nil || s.Plan.Only != "" && len(current) == 0 {
		return
	}
	search := &commitSearch{stage: s, first: map[valueInFile]committed{}}
	search.pushed = sync.OnceValue(func() map[string]string {
		branches, err := s.Repository.Pushed(ctx)
		search.failure = cmp.Or(search.failure, err)
		return branches
	})
	var versions []git.Version
	versions, search.failure = s.Repository.Versions(ctx, s.memoryFilter(current))
	search.inVersions(ctx, withoutKnownClean(versions, current))
	search.addFound()
	if search.failure != nil {
		cause := "Git could not give the earlier versions of the memory files"
		if errors.Is(search.failure, git.ErrDamaged) {
			cause = "The repository is damaged (see git fsck), and git could not give all earlier versions of the memory files"
		}
		s.LackEvidence("git-revisions", cause+", so a secret that was removed from one may go unseen.")
	}
}

// committableFiles returns the repository's memory and config files by path. A file that
// is judged alone needs git only for the trail of a secret that it holds.
func (s *stage) committableFiles() map[string]*memory.Document {
	files := map[string]*memory.Document{}
	for _, doc := range s.Documents {
		committable := doc.Scope == facts.ScopeWorkspace && doc.Problem == nil && doc.Masked != nil
		if committable && (s.Plan.Only == "" || s.Plan.Judges(doc) && len(doc.Masked.Secrets) > 0) {
			files[doc.Path] = doc
		}
	}
	return files
}

// memoryFilter picks the paths in git that are memory or config files, or were. It judges each path once.
func (s *stage) memoryFilter(current map[string]*memory.Document) func(path string) bool {
	verdicts := map[string]bool{}
	return func(path string) bool {
		wanted, judged := verdicts[path]
		if !judged {
			wanted = current[path] != nil || s.Plan.Only == "" && (registry.IsMemoryPath(path) || registry.IsConfigPath(path)) && s.isFormerMemory(path)
			verdicts[path] = wanted
		}
		return wanted
	}
}

// isFormerMemory says whether a path in git is gone, and would be audited if it were not.
func (s *stage) isFormerMemory(path string) bool {
	file := filepath.Join(s.Plan.Root, path)
	if info, err := s.Plan.Source.Lstat(file); err == nil && info.Mode().IsRegular() {
		return false
	}
	folder := agents.StartFor(s.Plan.Root, file)
	inReach := memory.IsBelow(s.Plan.Start, folder) || memory.IsBelow(folder, s.Plan.Start)
	return inReach && !memory.InDependency(path) && !s.Plan.Excludes(path, facts.ScopeWorkspace)
}

// withoutKnownClean drops the versions that the scan has just searched as a file, and found nothing in.
func withoutKnownClean(versions []git.Version, current map[string]*memory.Document) []git.Version {
	clean := map[string]string{}
	for path, doc := range current {
		if len(doc.Masked.Secrets) == 0 && !doc.Masked.Capped {
			clean[path] = git.BlobID(doc.Text)
		}
	}
	return slices.DeleteFunc(versions, func(v git.Version) bool { return v.Blob == clean[v.Path] })
}

func (s *commitSearch) inVersions(ctx context.Context, versions []git.Version) {
	ids := make([]string, len(versions))
	for i, version := range versions {
		ids[i] = version.Blob
	}
	for content, err := range s.Repository.Contents(ids, memory.MaxBytes) {
		if ctx.Err() != nil {
			return
		}
		s.inVersion(versions[0], content, err)
		versions = versions[1:]
	}
}

func (s *commitSearch) inVersion(version git.Version, content string, err error) {
	if errors.Is(err, git.ErrTooLarge) {
		s.AddGap(version.Path, "too large", "a version of it in git is larger than 4 MiB")
		return
	}
	s.failure = cmp.Or(s.failure, err)
	// Decode would replace invalid bytes, and so change the fingerprints of their lines.
	decoded, err := textfile.DecodeUnchecked(content)
	if err != nil {
		return // a picture or the like, beside a skill
	}
	text := []byte(decoded)
	matches, capped := s.Masker.Find(version.Path, text)
	if capped {
		s.AddGap(version.Path, sightings.CappedReason, sightings.CappedDetail)
	}
	line, counted := 1, 0
	for i, m := range matches {
		s.sighted.Hide(m.Spellings(text))
		line, counted = line+bytes.Count(text[counted:m.Start], []byte("\n")), m.Start
		if m.Excused {
			s.excused[m.Value] = true
			continue
		}
		key, remote := valueInFile{m.Value, version.Path}, s.pushed()[version.Commit]
		if earlier, seen := s.first[key]; !seen || earlier.remote == "" && remote != "" {
			s.matches++
			s.first[key] = committed{version, remote, m, line, secrets.Context(text, matches, i), s.matches}
		}
	}
}

func (s *commitSearch) addFound() {
	const abbreviated = 10
	pushedFirst := func(a, b committed) int {
		return cmp.Or(sightings.FalseFirst(a.remote == "", b.remote == ""), cmp.Compare(a.order, b.order))
	}
	for _, c := range slices.SortedFunc(maps.Values(s.first), pushedFirst) {
		if s.excused[c.match.Value] {
			continue // a later "gitleaks:allow" speaks for the earlier versions too
		}
		s.sighted.Add(c.match, sightings.Sighting{At: c.At, Secret: facts.Secret{
			Holder: facts.HolderCommit, Path: c.Path, Scope: facts.ScopeWorkspace, Line: c.line,
			Date:   c.At.In(s.Plan.Now.Location()).Format(time.DateOnly),
			Commit: &facts.SecretCommit{ID: c.Commit[:abbreviated], Remote: c.remote, Config: registry.IsConfigPath(c.Path)},
		}}, func() []byte { return c.maskedLine })
	}
}
