package cleanup

import "slices"

// A fingerprint holds a path, and a report holds nothing of a secret's value.
// So a secret is followed from one report to the next by the places on its trail.

// secretKind is all that a report shows of a value.
type secretKind struct {
	name, prefix string
	length       int
}

func (s Secret) kind() secretKind { return secretKind{s.Name, s.Prefix, s.Length} }

// trace is a place that held a secret of some kind.
type trace struct {
	secretKind
	key
	line, step int
}

func (s Secret) traceAt(place Sighting, repository string) trace {
	t := trace{s.kind(), key{repository, place.Path}, place.Line, -1}
	if place.Commit != "" {
		t.key.name = place.Commit // the file may have another name by now
	}
	if place.Step != nil {
		t.step = *place.Step
	}
	return t
}

// arrival describes a finding that the earlier report did not have.
type arrival struct {
	repository, policy string
	// secret is set if an earlier trail leads to the finding's secret, and else kind is.
	secret *Secret
	kind   secretKind
}

// secretTracker tells which of the findings that are gone were of a secret that is not.
type secretTracker struct {
	old map[key]*Secret
	// today gives each earlier secret whose trail shares a place with a present one.
	today    map[*Secret]*Secret
	arrivals map[arrival][]*Finding
}

// trackSecrets needs the new findings to be marked.
func (c comparison) trackSecrets() secretTracker {
	t := secretTracker{old: c.old.secretsByStory(), today: map[*Secret]*Secret{}, arrivals: map[arrival][]*Finding{}}
	traces, known := map[trace]*Secret{}, map[*Secret]bool{}
	for i, s := range c.now.Secrets {
		for _, place := range s.Trail {
			traces[s.traceAt(place, place.Repository)] = &c.now.Secrets[i]
		}
	}
	for i, s := range c.old.Secrets {
		for _, place := range s.Trail {
			part, compared := c.parts[place.Repository]
			if now := traces[s.traceAt(place, part.name)]; compared && now != nil {
				t.today[&c.old.Secrets[i]], known[now] = now, true
			}
		}
	}
	secrets := c.now.secretsByStory()
	for i, f := range c.now.Findings {
		if s := secrets[key{f.Repository, f.Story}]; s != nil && f.New {
			a := arrival{repository: f.Repository, policy: f.Policy, kind: s.kind()}
			if known[s] {
				a.secret, a.kind = s, secretKind{}
			}
			t.arrivals[a] = append(t.arrivals[a], &c.now.Findings[i])
		}
	}
	return t
}

// remains says whether the secret of a finding that is gone is still somewhere, or may be. repository is
// the present name of its own. A finding that has only taken its place is then no longer marked as new.
func (t secretTracker) remains(gone Finding, repository string) bool {
	secret := t.old[key{gone.Repository, gone.Story}]
	if secret == nil {
		return false
	}
	same := arrival{repository: repository, policy: gone.Policy, secret: t.today[secret]}
	if same.secret != nil {
		if heirs := t.arrivals[same]; len(heirs) > 0 {
			heirs[0].New, t.arrivals[same] = false, heirs[1:]
		}
		return true
	}
	// With no trail to follow, a secret of its kind in another file may be it. At the same line and column, it is taken to be.
	same.kind = secret.kind()
	heirs := t.arrivals[same]
	if i := slices.IndexFunc(heirs, func(f *Finding) bool { return f.Line == gone.Line && f.Column == gone.Column }); i >= 0 {
		heirs[i].New, t.arrivals[same] = false, slices.Delete(slices.Clone(heirs), i, i+1)
	}
	return len(heirs) > 0
}
