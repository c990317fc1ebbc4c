package cleanup

import (
	"cmp"
	"slices"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// Exposure is how far a secret has gone.
type Exposure string

// The exposures, worst first.
const (
	Pushed         Exposure = "pushed"
	Committed      Exposure = "committed"
	InFile         Exposure = "file"
	InConversation Exposure = "conversation"
)

var exposures = []Exposure{Pushed, Committed, InFile, InConversation}

func (s Sighting) exposure() Exposure {
	switch {
	case s.Remote != "":
		return Pushed
	case s.Holder == facts.HolderCommit:
		return Committed
	case s.Holder == facts.HolderConversation:
		return InConversation
	}
	return InFile
}

func (e Exposure) compare(other Exposure) int {
	return slices.Index(exposures, e) - slices.Index(exposures, other)
}

// worstPlace is the first of the trail's most exposed places.
func (s Secret) worstPlace() Sighting {
	return slices.MinFunc(s.Trail, func(a, b Sighting) int { return a.exposure().compare(b.exposure()) })
}

func (s Secret) isIn(holder facts.Holder) bool {
	return slices.ContainsFunc(s.Trail, func(place Sighting) bool { return place.Holder == holder })
}

// repository is the first that the trail passes through, if any.
func (s Secret) repository() string {
	for _, place := range s.Trail {
		if place.Repository != "" {
			return place.Repository
		}
	}
	return ""
}

// urgency orders by exposure, and then by severity. A note, such as on an expired key, comes last wherever it lies.
func urgency(exposure Exposure, severity finding.Severity) int {
	const severities = 3
	step := slices.Index(exposures, cmp.Or(exposure, InFile))
	if severity == finding.Note {
		step += len(exposures)
	}
	return step*severities + Rank(severity)
}

// orderSecrets puts the most exposed first, among the findings of one severity too, and counts each repository's.
func (r *Report) orderSecrets() {
	held, pushed := map[string]int{}, map[string]int{}
	for i, s := range r.Secrets {
		r.Secrets[i].Exposure = s.worstPlace().exposure()
		isPushed := map[string]bool{}
		for _, place := range s.Trail {
			isPushed[place.Repository] = isPushed[place.Repository] || place.Remote != ""
		}
		for name, yes := range isPushed {
			if held[name]++; yes {
				pushed[name]++
			}
		}
	}
	slices.SortStableFunc(r.Secrets, func(a, b Secret) int { return urgency(a.Exposure, a.Severity) - urgency(b.Exposure, b.Severity) })
	secrets := r.secretsByStory()
	order := func(f Finding) int {
		if s := secrets[key{f.Repository, f.Story}]; s != nil {
			return slices.Index(exposures, s.Exposure)
		}
		return len(exposures)
	}
	if len(secrets) > 0 {
		slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Or(Rank(a.Severity)-Rank(b.Severity), order(a)-order(b)) })
	}
	for i, repo := range r.Repositories {
		r.Repositories[i].Secrets, r.Repositories[i].Pushed = held[repo.Name], pushed[repo.Name]
	}
}

// rotateKeys names the most exposed secrets, each by the finding that is nearest to its worst place.
func (r *Report) rotateKeys(findings []Finding, home site) Action {
	type candidate struct {
		Finding
		exposure          Exposure
		urgency, distance int
	}
	secrets, candidates := r.secretsByStory(), make([]candidate, len(findings))
	for i, f := range findings {
		candidates[i] = candidate{Finding: f, urgency: urgency("", f.Severity)}
		if s := secrets[key{f.Repository, f.Story}]; s != nil {
			worst := s.worstPlace()
			candidates[i].exposure, candidates[i].urgency = worst.exposure(), urgency(worst.exposure(), s.Severity)
			if f.file() != (key{worst.Repository, worst.Path}) {
				candidates[i].distance = 1
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(a.urgency-b.urgency, a.distance-b.distance) })
	candidates = distinct(candidates, func(c candidate) key {
		if s := secrets[key{c.Repository, c.Story}]; s != nil {
			return s.identity()
		}
		return key{c.Repository, cmp.Or(c.Story, c.Fingerprint)}
	})
	action := Action{Kind: RotateKeys, Count: len(candidates), Fixable: fixable(findings)}
	for i, c := range candidates {
		if c.exposure == Pushed {
			action.Pushed++
		}
		if task := c.task(); i < firstTasks {
			task.Exposure = c.exposure
			action.First = append(action.First, task)
		}
	}
	if slices.ContainsFunc(findings, func(f Finding) bool { return f.inHistory() && f.Severity == finding.Error }) {
		action.Commands = []Command{home.command("Preview overwriting their copies in conversations", "redact", "--all")}
	}
	return action
}
