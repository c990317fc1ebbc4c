package cleanup

import (
	"cmp"
	"slices"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// key names something within a repository, or within the home folder. Paths and
// fingerprints mean nothing without that: every repository has an AGENTS.md.
type key struct{ repository, name string }

func (f Finding) identity() key { return key{f.Repository, f.Fingerprint} }

func (f Finding) file() key { return key{f.Repository, f.Path} }

// identity is the home folder's if the trail passes through it, since its story is then named after that place.
func (s Secret) identity() key {
	if slices.ContainsFunc(s.Trail, func(place Sighting) bool { return place.Repository == "" }) {
		return key{"", s.Story}
	}
	return key{s.Trail[0].Repository, s.Story}
}

// id identifies a repository from one report to the next.
func (r Repository) id() string { return cmp.Or(r.Path, r.Name) }

// secretsByStory finds a secret by the repository and story of any of its findings.
func (r *Report) secretsByStory() map[key]*Secret {
	secrets := map[key]*Secret{}
	for i, secret := range r.Secrets {
		for _, place := range secret.Trail {
			secrets[key{place.Repository, secret.Story}] = &r.Secrets[i]
		}
	}
	return secrets
}

// spansScopes says whether it takes both a repository's files and global ones to see the fault.
func (f Finding) spansScopes() bool {
	if f.Story != "" || f.Scope == facts.ScopeHistory {
		return false // a secret is a fault in each of its places alone
	}
	otherSide := func(r finding.Related) bool { return r.InRepo() != f.InRepo() }
	return f.aboutContext() || slices.ContainsFunc(f.Related, otherSide)
}
