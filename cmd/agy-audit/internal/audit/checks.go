package audit

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/triage"
	"agy-audit/internal/text"
	"agy-audit/internal/textfile"
	"agy-audit/policies/finding"
	"agy-audit/scanner"
)

// check is all that a repository can change about how it is judged.
type check struct {
	*config.Settings
	*policySet
	baseline triage.Baseline
	// rego holds the texts of the repository's policies, by path.
	rego map[string]string
}

func (t *Target) check() (c check, err error) {
	c = check{Settings: t.Settings, rego: map[string]string{}}
	if c.policySet, err = t.policySet(); err != nil {
		return c, err
	}
	for _, dir := range t.Settings.RepoPolicies {
		if err := readRego(t.Root, dir, c.rego); err != nil {
			return c, err
		}
	}
	c.baseline, err = t.baseline()
	return c, err
}

func readRego(root string, dir config.Path, texts map[string]string) error {
	const largest = 1 << 20
	fsys, closeDir, err := dir.Open(root)
	if err != nil {
		return err
	}
	defer closeDir()
	return fs.WalkDir(fsys, ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".rego" && !strings.HasSuffix(name, "_test.rego") {
			texts[path.Join(dir.Name, name)], _ = textfile.ReadFS(fsys, name, largest) // Loading the policies has refused one that cannot be read.
		}
		return err
	})
}

// compareChecks says how a change loosens the check itself. If it may, it runs the check as the base had it, to show what that hides.
func (r *Result) compareChecks(ctx context.Context, commit string, files fs.FS) error {
	t, request := &r.target, r.target.request
	request.Committed = files
	former, err := t.engine.open(t.Root, t.Options.Path, request)
	if err != nil {
		return err
	}
	before, beforeErr := former.check()
	after, afterErr := t.check()
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return err
	}
	renamed := r.Comparison.Renamed
	for _, sentence := range slices.Concat(
		loosenedSettings(before, after), loosenedPolicies(before, after), addedWaivers(before, after, renamed), grownBaseline(before, after, renamed),
	) {
		r.Comparison.Loosened = append(r.Comparison.Loosened, scanner.Redact(text.Flatten(sentence))) // it may quote the config
	}
	if len(r.Comparison.Loosened) == 0 && maps.Equal(before.rego, after.rego) && slices.Equal(before.baseline.Entries, after.baseline.Entries) {
		return nil
	}
	former.Options = t.Options
	former.Options.Scopes = t.fileScopes()
	repoOptionsOf(former.Settings.Scanner).applyTo(&former.Options)
	formerly, err := former.compare(ctx, func() (Target, error) { return former.at(commit, files), nil })
	if err == nil {
		r.Comparison.Silenced = r.silenced(formerly)
	}
	return err
}

// silenced returns the findings of the former check that this one lacks, or does not fail on.
func (r *Result) silenced(formerly *Result) []finding.Finding {
	fails := map[[2]string]bool{}
	for _, f := range r.Outcome.Active {
		fails[[2]string{f.Policy, f.Fingerprint}] = r.target.Settings.Fails(f)
	}
	return slices.DeleteFunc(formerly.Outcome.Active, func(f finding.Finding) bool {
		failsNow, active := fails[[2]string{f.Policy, f.Fingerprint}]
		return !f.InRepo() || active && (failsNow || !formerly.target.Settings.Fails(f))
	})
}
