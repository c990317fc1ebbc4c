package scanner

import (
	"context"
	"maps"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather/leaks"
	"agy-audit/scanner/internal/secrets"
	"agy-audit/scanner/internal/secrets/sightings"
)

// SecretOptions tune secret detection.
type SecretOptions struct {
	// RulesFile is the user's gitleaks TOML, which adds rules and allowlists.
	RulesFile string
	// DismissalsFile holds the secrets that the user has dismissed. It need not exist.
	DismissalsFile string
	// Trails, if set, links this scan's secrets to the conversations that earlier scans read.
	Trails *Trails

	// values, if set, gets the secret of each story in the facts. Only Dismiss may know them.
	values map[string]secrets.Match
}

// Trails carries the secrets seen in conversations from one scan to later ones, in
// memory, so that many projects can be traced after one reading. The zero value is
// ready for use, by one scan at a time.
type Trails struct{ sighted *sightings.Set }

// exchange keeps what a scan has sighted in conversations. To a scan that read none, it gives what it kept.
func (t *Trails) exchange(sighted *sightings.Set) (earlier *sightings.Set) {
	switch {
	case t == nil:
	case sighted == nil:
		return t.sighted
	default:
		t.sighted = sighted
	}
	return nil
}

// Redact masks the secrets in a message that may quote a user's file, such as an error.
func Redact(message string) string {
	masker, err := secrets.NewMasker("")
	if err != nil {
		return message
	}
	return masker.RedactSecrets(message)
}

func (s *scan) traceSecrets(ctx context.Context) error {
	request := leaks.Request{
		Plan: s.plan, Masker: s.masker, Dismissals: s.dismissals, Documents: s.store.Documents(),
		InConversations: s.history.Sighted, InEarlierScan: s.options.Trails.exchange(s.history.Sighted),
	}
	if s.plan.InGit && s.plan.Covers(facts.ScopeWorkspace) && !s.plan.Review {
		request.Repository = s.session.repositories.Open(s.plan.Root)
	}
	s.leaks = leaks.Trace(ctx, request)
	s.inventory.Privacy = s.leaks.Privacy
	s.omissions.Add(s.leaks.Omissions)
	if s.options.values != nil {
		maps.Copy(s.options.values, s.leaks.Values)
	}
	return nil
}

func (s *scan) redact(text string) string { return s.masker.Redact(text) }
