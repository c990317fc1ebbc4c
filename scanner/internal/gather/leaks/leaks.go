// Package leaks is the stage that joins the sightings of each secret, in
// conversations, memory files and commits, into one trail.
package leaks

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/secrets"
	"agy-audit/scanner/internal/secrets/sightings"
)

// Request is what the stage needs. It changes none of it.
type Request struct {
	Plan       memory.Plan
	Masker     *secrets.Masker
	Dismissals *secrets.Dismissals
	// Documents are all that the scan has read, with their kinds settled.
	Documents []*memory.Document
	// Repository is nil where git is not to be asked.
	Repository *git.Repository
	// InConversations are the secrets in this scan's conversations. InEarlierScan stands in for them in a scan
	// that read none: those add to the trails of this scan's secrets, and are not reported by themselves.
	InConversations, InEarlierScan *sightings.Set
}

// Result is what the stage found.
type Result struct {
	facts.Privacy
	gather.Omissions
	// Values gives the secret of each story, for dismissing it.
	Values map[string]secrets.Match
	// Spellings are the strings that Scrub must keep out of the facts.
	Spellings map[string]bool
}

// stage is one run of Trace.
type stage struct {
	Request
	Result
	sighted *sightings.Set
	// excused holds the values that a file of the repository is allowed to hold.
	excused map[string]bool
}

// Trace returns the trail of each secret, and the personal data in the documents.
func Trace(ctx context.Context, request Request) Result {
	s := &stage{Request: request, sighted: sightings.NewSet(), excused: map[string]bool{}}
	s.InEarlierScan = cmp.Or(s.InEarlierScan, sightings.NewSet())
	if s.InConversations != nil {
		s.sighted.Merge(s.InConversations)
	}
	s.addFiles()
	s.addCommits(ctx)
	s.sighted.DropCutStarts()

	var trails [][]facts.Secret
	s.Values, s.Spellings = map[string]secrets.Match{}, s.sighted.Spellings
	maps.Copy(s.Spellings, s.InEarlierScan.Spellings)
	for value, trail := range s.sighted.Trails {
		if earlier := s.InEarlierScan.Trails[value]; earlier != nil {
			trail.Join(earlier)
		}
		places := trail.Facts(s.Dismissals, s.Plan.Now)
		trails, s.Values[places[0].Story] = append(trails, places), trail.Best
	}
	trails = s.keepWorst(trails, mostTrails)
	slices.SortFunc(trails, byFirstPlace)
	s.Secrets = slices.Concat(trails...)
	return s.Result
}

// mostTrails keeps a log full of session tokens from running the policies out of time, which would lose the whole scan.
const mostTrails = 10_000

// keepWorst keeps the trails that matter most, and lists the files of the others as gaps.
func (s *stage) keepWorst(trails [][]facts.Secret, most int) [][]facts.Secret {
	if len(trails) <= most {
		return trails
	}
	isElsewhere := func(trail []facts.Secret) bool {
		return !slices.ContainsFunc(trail, func(p facts.Secret) bool { return p.Chat == nil || p.Chat.Here })
	}
	slices.SortFunc(trails, func(a, b []facts.Secret) int {
		return cmp.Or(
			sightings.FalseFirst(a[0].Dismissed, b[0].Dismissed), sightings.FalseFirst(a[0].Generic, b[0].Generic),
			sightings.FalseFirst(isElsewhere(a), isElsewhere(b)), byFirstPlace(a, b))
	})
	for _, trail := range trails[most:] {
		if !trail[0].Dismissed {
			s.AddGap(trail[0].Path, sightings.CappedReason, "the scan found more secrets than it lists")
		}
	}
	return trails[:most]
}

func byFirstPlace(a, b []facts.Secret) int {
	return cmp.Or(cmp.Compare(a[0].Path, b[0].Path), cmp.Compare(a[0].Line, b[0].Line), cmp.Compare(a[0].Story, b[0].Story))
}
