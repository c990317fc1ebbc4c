package cleanup

import (
	"cmp"
	"slices"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// listedChatPlaces bounds a trail: a key that a tool printed can be in hundreds of steps.
const listedChatPlaces = 3

// secrets gives the trail of each secret that has a finding, in the findings' order,
// and gives the findings their story's name in the report.
func (a Audit) secrets(findings []Finding) []Secret {
	places := map[string][]facts.Secret{}
	for _, place := range a.Inventory.Secrets {
		places[place.Story] = append(places[place.Story], place)
	}
	var secrets []Secret
	names := map[string]string{}
	for i, f := range findings {
		if len(places[f.Story]) == 0 {
			continue
		}
		if names[f.Story] == "" {
			secret := a.secret(places[f.Story], f.Severity)
			secrets, names[f.Story] = append(secrets, secret), secret.Story
		}
		findings[i].Story = names[f.Story]
	}
	return secrets
}

func (a Audit) dismissedOnDisk() int {
	stories := map[string]bool{}
	for _, place := range a.Inventory.Secrets {
		if place.Dismissed && (place.Holder == facts.HolderConversation || place.Holder == facts.HolderProposal) {
			stories[place.Story] = true
		}
	}
	return len(stories)
}

// storyName is the fingerprint of a place that the audit of every project sees, if
// there is one. The first place may be a project's own, and would split one secret in many.
func storyName(places []facts.Secret) string {
	i := slices.IndexFunc(places, func(p facts.Secret) bool { return p.Holder == facts.HolderConversation })
	if i < 0 {
		i = slices.IndexFunc(places, func(p facts.Secret) bool { return p.Scope == facts.ScopeGlobal })
	}
	return places[max(i, 0)].Fingerprint
}

func (a Audit) secret(places []facts.Secret, severity finding.Severity) Secret {
	first := places[0]
	secret := Secret{Story: storyName(places), Name: first.Name, Prefix: first.Prefix, Length: first.Length, Severity: severity}
	inChats := 0
	for _, place := range places {
		secret.More += place.More + place.UnlistedPlaces
		if place.Holder == facts.HolderConversation {
			if inChats++; inChats > listedChatPlaces {
				secret.More++
				continue
			}
		}
		secret.Trail = append(secret.Trail, a.sighting(place))
	}
	return secret
}

func (a Audit) sighting(place facts.Secret) Sighting {
	s := Sighting{
		Repository: a.owner(place.Path), Holder: place.Holder, Date: place.Date,
		Place: finding.Place{Path: place.Path, Line: place.Line, Step: place.Step},
	}
	if chat := place.Chat; chat != nil {
		s.Author, s.Title = chat.Author, chat.Title
	}
	if commit := place.Commit; commit != nil {
		s.Commit, s.Remote = commit.ID, commit.Remote
	}
	return s
}

// join adds the places of another report's trail of the same secret.
func (s *Secret) join(other Secret) {
	for _, place := range other.Trail {
		if !slices.ContainsFunc(s.Trail, place.equal) {
			s.Trail = append(s.Trail, place)
		}
	}
	slices.SortStableFunc(s.Trail, func(a, b Sighting) int { return cmp.Compare(a.Date, b.Date) })
	s.More = max(s.More, other.More)
	if Rank(other.Severity) < Rank(s.Severity) {
		s.Severity = other.Severity
	}
}

func (s Sighting) equal(other Sighting) bool {
	sameStep := s.Step == other.Step || s.Step != nil && other.Step != nil && *s.Step == *other.Step
	s.Step, other.Step = nil, nil
	return sameStep && s == other
}
