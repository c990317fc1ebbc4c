package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/triage"
	"agy-audit/internal/change"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner"
)

// These word the ways in which one check is looser than another, a sentence each.

func loosenedSettings(before, after check) (sentences []string) {
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	if was, is := before.FailOn(), after.FailOn(); slices.ContainsFunc(finding.Severities(), func(s finding.Severity) bool { return s.AtLeast(was) && !s.AtLeast(is) }) {
		say("fail-on goes from %s to %s.", was, is)
	}
	for _, pattern := range after.Scanner.RepoExclude {
		if !slices.Contains(before.Scanner.RepoExclude, pattern) {
			say("%q is excluded.", pattern)
		}
	}
	was, is := before.Scanner.RepoAgents, after.Scanner.RepoAgents
	if len(is) > 0 && (len(was) == 0 || slices.ContainsFunc(was, func(agent string) bool { return !slices.Contains(is, agent) })) {
		say("The repository is audited only for %s.", text.List(is))
	}
	defaults := scanner.Limits()
	for _, agent := range config.Agents() {
		for _, name := range slices.Sorted(maps.Keys(defaults[agent])) {
			limit := func(c check) int { return cmp.Or(c.Scanner.RepoLimits[agent][name], defaults[agent][name]) }
			if limit(after) > limit(before) {
				say("The limit %s.%s goes from %s to %s.", agent, name, text.Number(limit(before)), text.Number(limit(after)))
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(before.Enforced.Policies)) {
		if !after.Enforced.Policies[id] {
			say("%s is no longer enforced.", id)
		}
	}
	return sentences
}

// loosenedPolicies names every change of a parameter or of Rego, since which way it works is not known.
func loosenedPolicies(before, after check) (sentences []string) {
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	for _, was := range before.policies {
		at := slices.IndexFunc(after.policies, func(p finding.Policy) bool { return p.ID == was.ID })
		if was = tuned(was, before.tuning.Repo); was.Severity == config.Off {
			continue
		}
		if at < 0 {
			say("The policy %s is removed.", was.ID)
			continue
		}
		is := tuned(after.policies[at], after.tuning.Repo)
		if config.IsWeaker(is.Severity, was.Severity) {
			say("%s goes from %s to %s.", was.ID, was.Severity, is.Severity)
		}
		for _, name := range slices.Sorted(maps.Keys(was.Params)) {
			if from, to := spell(was.Params[name]), spell(is.Params[name]); from != to {
				say("The parameter %s of %s goes from %s to %s.", name, was.ID, from, to)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(before.rego)) {
		if now, kept := after.rego[name]; kept && now != before.rego[name] {
			say("The policy file %s is edited.", name)
		}
	}
	return sentences
}

func spell(value any) string {
	spelt, _ := json.Marshal(value) // A parameter holds only what JSON can.
	return string(spelt)
}

func addedWaivers(before, after check, renamed change.Renames) (sentences []string) {
	for _, w := range after.tuning.Waivers {
		covers := func(old triage.Waiver) bool {
			lasts := old.Until == "" || w.Until != "" && w.Until <= old.Until
			return lasts && old.Policy == w.Policy && old.Fingerprint == w.Fingerprint && (old.Path == w.Path || renamed.Now(old.Path) == w.Path)
		}
		if slices.ContainsFunc(before.tuning.Waivers, covers) {
			continue
		}
		what := cmp.Or(w.Policy, "The finding "+w.Fingerprint) + " is waived"
		if w.Path != "" {
			what += " in " + w.Path
		}
		if w.Until != "" {
			what += " until " + w.Until
		}
		sentences = append(sentences, fmt.Sprintf("%s (%s): %q.", what, w.Source, w.Reason))
	}
	return sentences
}

// grownBaseline counts the entries that are new or larger. One that follows its file to another name is neither.
func grownBaseline(before, after check, renamed change.Renames) []string {
	accepted := map[[2]string][]int{}
	for _, entry := range before.baseline.Entries {
		key := [2]string{entry.Policy, entry.Fingerprint}
		if moved := renamed[entry.Path]; moved != "" {
			key[1] = moved
		}
		accepted[key] = append(accepted[key], entry.Measure)
	}
	counts, total := map[string]int{}, 0
	for _, entry := range after.baseline.Entries {
		key := [2]string{entry.Policy, entry.Fingerprint}
		if accepted[key] == nil {
			key[1] = entry.Path
		}
		if at := slices.IndexFunc(accepted[key], func(measure int) bool { return measure >= entry.Measure }); at >= 0 {
			accepted[key] = slices.Delete(accepted[key], at, at+1)
		} else {
			counts[entry.Policy]++
			total++
		}
	}
	if total == 0 {
		return nil
	}
	var parts []string
	for _, policy := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, text.Number(counts[policy])+" "+policy)
	}
	return []string{"The baseline accepts " + text.Count(total, "new or larger finding") + ": " + text.List(parts) + "."}
}
