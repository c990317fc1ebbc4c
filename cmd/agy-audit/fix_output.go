package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/cmd/agy-audit/internal/fix"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/report"
	"agy-audit/scanner/facts"
)

// fixTally adds up the plans of a run.
type fixTally struct {
	fix.Left
	writes []edit.Write
	steps  []fix.Step
	// enabled holds the rules that are switched on.
	enabled map[string]bool
	// undo says how to take the writes back, once they are made.
	undo string
}

func (t fixTally) amount() string {
	return text.Count(len(t.steps), "fix") + " in " + text.Count(len(t.writes), "file")
}

func (r *fixRun) tally() (t fixTally, err error) {
	t.enabled, t.Refusals = map[string]bool{}, r.failures
	for _, plan := range r.plans {
		left := plan.Left()
		t.steps, t.Hidden, t.TooLong = append(t.steps, plan.Steps...), t.Hidden+left.Hidden, t.TooLong || left.TooLong
		t.Unproven, t.Held, t.Refusals = append(t.Unproven, left.Unproven...), append(t.Held, left.Held...), append(t.Refusals, left.Refusals...)
	}
	for _, step := range t.steps {
		if step.Enables {
			t.enabled[step.Disk] = true
		}
	}
	t.writes, err = r.draft().Writes()
	return t, err
}

func (r *fixRun) summary(t fixTally) string {
	if r.everywhere || !r.Covers(facts.ScopeWorkspace) {
		return t.amount()
	}
	return t.amount() + ", from " + r.fromHome(r.Root)
}

// showPlans prints each file once, under the plan that first changed it, with the fixes that it gets.
func (r *fixRun) showPlans() {
	steps := map[string][]fix.Step{}
	for _, plan := range r.plans {
		for _, step := range plan.Steps {
			steps[step.Disk] = append(steps[step.Disk], step)
		}
	}
	draft, shown := r.draft(), 0
	for _, plan := range r.plans {
		files, left := draft[shown:len(plan.Draft)].Changed(), plan.Left()
		if shown = len(plan.Draft); plan.RepoOnly && len(files)+len(left.Held) > 0 {
			r.app.sayWhole("In %s:", r.fromHome(plan.Target.Root))
		}
		slices.SortStableFunc(files, func(a, b edit.File) int { return cmp.Compare(a.OldName, b.OldName) })
		for _, file := range files {
			r.showSteps(steps[cmp.Or(file.From, file.Path)])
			r.app.showDiff(file)
		}
		for _, f := range left.Revealed {
			r.app.say("This brings to light %s at %s: %s", f.Policy, fix.Place(f), f.Message)
		}
		for _, held := range left.Held {
			r.app.say("Held back at %s: %s (%s). Reason: %s.", fix.Place(held.Finding), held.Remedy().Description, held.Policy, held.Reason)
		}
		if len(left.Revealed)+len(left.Held) > 0 {
			r.app.sayWhole("")
		}
	}
}

func (r *fixRun) showSteps(steps []fix.Step) {
	enabled := false
	for _, step := range steps {
		if step.Uncovered {
			r.app.say("Uncovered by an earlier fix:")
		}
		r.app.sayWhole("%s: %s (%s)", fix.Place(step.Finding), step.Description, step.Finding.Policy)
		if step.Enables && !enabled {
			r.app.say("This switches on a rule that was being ignored.")
			enabled = true
		}
	}
}

func (a *app) showDiff(file edit.File) {
	fmt.Fprintln(a.stdout, report.PaintDiff(file.Diff(), a.terminal()))
}

func (r *fixRun) conclude(t fixTally) (err error) {
	if r.format == "prompt" {
		err = r.showPrompt(t)
	} else {
		r.showTally(t)
	}
	for _, refusal := range t.Refusals {
		r.app.warn(refusal.Error())
	}
	if err == nil && (r.write && len(t.Refusals) > 0 || len(r.failures) > 0) {
		return errors.New("some fixes were not made")
	}
	return err
}

func (r *fixRun) showTally(t fixTally) {
	say := r.app.say
	switch {
	case len(t.writes) == 0 && len(t.Refusals)+len(t.Held) > 0:
		say("Nothing was changed.")
	case len(t.writes) == 0:
		say("Nothing to fix.")
	case r.write:
		say("Made %s. %s", t.amount(), t.undo)
	default:
		say("Nothing was changed. Add --write to make %s.", t.amount())
	}
	if len(t.enabled) > 0 {
		say("That switches on %s: read what the agent will now follow.", text.Count(len(t.enabled), "ignored rule"))
	}
	if len(t.Held) > 0 {
		say("%s would make things worse, and must wait.", text.Count(len(t.Held), "fix"))
	}
	if len(t.Unproven) > 0 {
		say(`There is no proven fix for %s: see "agy-audit scan".`, text.Count(len(t.Unproven), "finding"))
	}
	if t.TooLong && !r.fit {
		say("Add --fit to load on demand what is cut or over the budget.")
	}
	if len(t.Unproven)+len(t.Held) > 0 && !r.interactive {
		say("Add --interactive to choose, or --format prompt to ask your agent.")
	}
	if t.Hidden > 0 {
		say("A baseline or waiver holds back %s.", text.Count(t.Hidden, "fix"))
	}
}

// showPrompt hands on what has no proven fix, at the lines that it has on disk.
func (r *fixRun) showPrompt(t fixTally) error {
	plan := r.plans[0]
	result, mended := plan.Now, map[[2]string]bool{}
	if !r.write {
		result = plan.First
		for _, step := range t.steps {
			mended[[2]string{step.Finding.Policy, step.Finding.Fingerprint}] = true
		}
	}
	if len(t.writes) > 0 && r.write {
		r.app.warn(fmt.Sprintf("made %s. %s", t.amount(), t.undo))
	} else if len(t.writes) > 0 {
		r.app.warn(fmt.Sprintf("the prompt leaves out %s, which --write makes", t.amount()))
	}
	open := slices.DeleteFunc(slices.Clone(result.Outcome.Active), func(f finding.Finding) bool { return mended[[2]string{f.Policy, f.Fingerprint}] })
	scan := report.Scan{Inventory: result.Inventory, Outcome: finding.Outcome{Active: open, Loosened: result.Outcome.Loosened}, Policies: result.Policies}
	return writePrompt(r.app.stdout, scan)
}
