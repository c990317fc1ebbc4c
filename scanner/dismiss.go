package scanner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/secrets"
)

// Dismiss is Session.Dismiss in a session of its own.
func Dismiss(ctx context.Context, options Options, fingerprints []string, reason string) ([]facts.Secret, error) {
	session := NewSession()
	defer session.Close()
	return session.Dismiss(ctx, options, fingerprints, reason)
}

// Dismiss marks the secrets that have a place with one of the fingerprints as rotated
// or false, in options.DismissalsFile. A fingerprint says nothing of a value, so it
// scans to find them. It returns their places as they were before, and changes
// nothing unless every fingerprint is found.
func (s *Session) Dismiss(ctx context.Context, options Options, fingerprints []string, reason string) ([]facts.Secret, error) {
	if options.DismissalsFile == "" {
		return nil, errors.New("there is no file to keep dismissed secrets in")
	}
	inventory, values, err := s.scan(ctx, options)
	if err != nil {
		return nil, err
	}
	for _, m := range values {
		reason = strings.ReplaceAll(reason, m.Value, "…")
	}
	var stories []string
	for _, fingerprint := range fingerprints {
		at := slices.IndexFunc(inventory.Secrets, func(place facts.Secret) bool { return place.Fingerprint == fingerprint })
		if at < 0 {
			return nil, fmt.Errorf("no secret has the fingerprint %s: run dismiss in the folder and with the flags of the scan that showed it", fingerprint)
		}
		stories = append(stories, inventory.Secrets[at].Story)
	}
	places := slices.DeleteFunc(inventory.Secrets, func(place facts.Secret) bool { return !slices.Contains(stories, place.Story) })
	return places, secrets.UpdateDismissals(ctx, options.DismissalsFile, func(dismissals *secrets.Dismissals) {
		for _, story := range stories {
			dismissals.Add(values[story], options.Now.Format(time.DateOnly), reason)
		}
	})
}
