package config

import (
	"cmp"
	"fmt"
	"path/filepath"

	"agy-audit/cmd/agy-audit/internal/triage"
	"agy-audit/policies/finding"
)

// Enforcement is what --enforce asks: policies that the repository can tighten and not loosen.
type Enforcement struct {
	// File is the config's path, as messages show it.
	File     string
	Policies map[string]bool
}

// addEnforced reads --enforce as the strongest of the trusted files. It is trusted
// even in the repository, since CI can check another one out nowhere else.
func (s *Settings) addEnforced(chosen value, trusted []*file) ([]*file, error) {
	disk := s.absolute(chosen)
	if disk == "" {
		return trusted, nil
	}
	path, err := s.classify(disk)
	if err != nil || !path.exists() {
		path = Path{Name: s.name(disk), Disk: disk}
	}
	f := &file{name: path.Name, dir: filepath.Dir(disk), owner: triage.OwnerRun}
	if err := f.read(path, chosen.problems); err != nil {
		return nil, err
	}
	s.Enforced = Enforcement{File: f.name, Policies: map[string]bool{}}
	for id := range f.keys["policies"].mapping(func(string) error { return nil }) { // Tune checks the IDs.
		s.Enforced.Policies[id] = true
	}
	if len(s.Enforced.Policies) == 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf(`%s enforces nothing: name the policies under "policies"`, f.name))
	}
	return append(trusted, f), nil
}

// restore takes back each severity that the repository has lowered.
func (e Enforcement) restore(inRepo, outside Overrides, policies []finding.Policy) {
	for _, policy := range policies {
		least := cmp.Or(outside.Severities[policy.ID], policy.Severity)
		if !e.Policies[policy.ID] || !IsWeaker(cmp.Or(inRepo.Severities[policy.ID], least), least) {
			continue
		}
		if inRepo.Severities[policy.ID] = least; outside.Severities[policy.ID] == "" {
			delete(inRepo.Severities, policy.ID) // the policy may then lower some of its findings, as usual
		}
	}
}

// IsWeaker compares two severities, of which Off is the weakest.
func IsWeaker(a, b finding.Severity) bool { return b != Off && (a == Off || !a.AtLeast(b)) }
