package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"agy-audit/cmd/agy-audit/internal/triage"
	"agy-audit/internal/nearest"
	"agy-audit/policies/finding"
)

// Off is the severity of a policy that does not run.
const Off finding.Severity = "off"

// Tuning is what the settings say of the policies.
type Tuning struct {
	// Repo holds for findings in the repository, and Outside for all others.
	// Only Repo includes the repository's config.
	Repo, Outside Overrides
	Waivers       []triage.Waiver
	// Only, unless nil, holds the IDs of the policies that --only chose.
	Only map[string]bool
	// Warnings are about settings that change nothing.
	Warnings []string
}

// Overrides replace the policies' defaults, by policy ID.
type Overrides struct {
	Severities map[string]finding.Severity
	Params     map[string]map[string]any
}

// Tune reads the settings that depend on which policies there are.
func (s *Settings) Tune(policies []finding.Policy) (Tuning, error) {
	ids, keys := make([]string, len(policies)), slices.Concat(sharedKeys, personalKeys, runKeys, limitKeys())
	for i, policy := range policies {
		ids[i], keys = policy.ID, append(keys, severityKey(policy.ID))
		for name := range policy.Params {
			keys = append(keys, paramKey(policy.ID, name))
		}
	}
	var tuning Tuning
	checkID := func(f *file) func(string) error {
		return func(id string) error {
			err := nearest.Check("policy", id, ids)
			switch {
			case err == nil || s.policiesLeftOut: // the ID may be that of a policy that was left out
			case f.owner == triage.OwnerRepository && !nearest.IsSlip(id, ids):
				tuning.Warnings = append(tuning.Warnings, fmt.Sprintf(
					"%s: no policy %q is loaded, so its settings are not used\nIf CI supplies it, --policy DIR runs it here too", f.name, id))
			default:
				return err
			}
			return nil
		}
	}
	inRepo, outside := s.repo.overrides(policies, checkID), s.outside.overrides(policies, checkID)
	s.Enforced.restore(inRepo, outside, policies)
	tuning.Repo, tuning.Outside = inRepo, outside
	for _, f := range slices.Backward(s.repo.files) {
		for _, item := range f.keys["waivers"].list() {
			waiver := item.waiver(checkID(f))
			tuning.Waivers = append(tuning.Waivers, waiver)
		}
	}
	tuning.Only = s.outside.get("only").policies(policies)
	fileOnly := []string{"version", "policies", "limits", "waivers"}
	keys = slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(fileOnly, key) })
	tuning.Warnings = append(tuning.Warnings, strayVariables(slices.Sorted(slices.Values(keys)))...)
	return tuning, s.repo.problems.err()
}

// policies reads a list of IDs and families as a set of IDs. It is nil if the list is absent.
func (v value) policies(all []finding.Policy) map[string]bool {
	if !v.isSet() {
		return nil
	}
	var names []string
	for _, policy := range all {
		names = append(names, policy.ID, policy.Family)
	}
	chosen, ids := v.choices("policy or family", names), map[string]bool{}
	for _, policy := range all {
		if slices.Contains(chosen, policy.ID) || slices.Contains(chosen, policy.Family) {
			ids[policy.ID] = true
		}
	}
	return ids
}

func severityKey(id string) string    { return "policies." + id + ".severity" }
func paramKey(id, name string) string { return "policies." + id + ".params." + name }

func (l layers) overrides(policies []finding.Policy, checkID func(*file) func(string) error) Overrides {
	for _, f := range l.files {
		entries := f.keys["policies"].mapping(checkID(f))
		for _, policy := range policies {
			l.addPolicy(policy, entries[policy.ID])
		}
	}
	o := Overrides{Severities: map[string]finding.Severity{}, Params: map[string]map[string]any{}}
	for _, policy := range policies {
		if severity := l.get(severityKey(policy.ID)).choice("severity", levels(Off)); severity != "" {
			o.Severities[policy.ID] = finding.Severity(severity)
		}
		o.Params[policy.ID] = map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(policy.Params)) {
			if v := l.get(paramKey(policy.ID, name)); v.isSet() {
				o.Params[policy.ID][name] = v.like(policy.Params[name])
			}
		}
	}
	return o
}

// addPolicy takes one entry under "policies": {severity, params}, or a severity alone.
func (l layers) addPolicy(policy finding.Policy, entry value) {
	if entry.isSet() && entry.node.Kind == yaml.ScalarNode {
		l.add(severityKey(policy.ID), entry)
		return
	}
	fields := entry.fields("key", []string{"severity", "params"})
	l.add(severityKey(policy.ID), fields["severity"])
	for name, v := range fields["params"].fields("parameter", slices.Sorted(maps.Keys(policy.Params))) {
		l.add(paramKey(policy.ID, name), v)
	}
}

// like reads a parameter as the type of its default. Rego would compare a
// string with a number without complaint, and get the wrong answer.
func (v value) like(example any) any {
	switch example := example.(type) {
	case string:
		return v.text()
	case bool:
		return v.boolean()
	case int, int64, uint64, float64:
		return v.number()
	case []any:
		items := []any{}
		for _, item := range v.list() {
			items = append(items, item.like(slices.Concat(example, []any{""})[0]))
		}
		return items
	case map[string]any:
		object := map[string]any{}
		for name, field := range v.mapping(func(string) error { return nil }) {
			object[name] = field.like(example[name])
		}
		return object
	}
	return v.untyped()
}

func (v value) number() any {
	number, err := strconv.ParseFloat(strings.ReplaceAll(v.text(), "_", ""), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		v.expect("a number")
		return 0
	}
	if whole := int(number); float64(whole) == number {
		return whole
	}
	return number
}

// untyped reads a value that has no default to go by, as YAML types it.
func (v value) untyped() any {
	var decoded any
	if !v.check(v.node.Decode(&decoded)) {
		return nil
	}
	if _, err := json.Marshal(decoded); err != nil {
		v.expect("what JSON can hold")
		return nil
	}
	return decoded
}
