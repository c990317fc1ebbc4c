package audit

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"agy-audit/internal/change"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// added returns the active findings that a comparison found to be new, larger or more severe. It leaves out the old secrets.
func (r *Result) added() []finding.Finding {
	return slices.DeleteFunc(slices.Clone(r.Outcome.Active), func(f finding.Finding) bool { return !r.adds(f) })
}

// Added compares two audits that were run apart, and returns the findings that are new, larger or more severe.
func Added(before, after *Result) []finding.Finding {
	compared := *after
	compared.difference = change.Diff(before.side(), after.side(), after.Policies)
	return compared.added()
}

func (r *Result) side() change.Side {
	return change.Side{Files: cmp.Or(r.unbent, r.Inventory).Files, Findings: r.found}
}

func (r *Result) adds(f finding.Finding) bool {
	return r.difference.Adds(f) && (r.compared == nil || r.compared(f))
}

// compare judges both sides by the present settings, so that a stricter config does not make old faults new.
// What was there before is hidden, but for secrets. The later side is scanned while findEarlier runs.
func (t *Target) compare(ctx context.Context, findEarlier func() (Target, error)) (*Result, error) {
	baseline, err := t.baseline()
	if err != nil {
		return nil, err
	}
	var before, after *Result
	err = together(ctx,
		func(ctx context.Context) (err error) { after, err = t.gather(ctx); return err },
		func(ctx context.Context) error {
			earlier, err := findEarlier()
			if earlier.Options.Before = true; err == nil {
				before, err = earlier.gather(ctx)
			}
			return err
		})
	if err != nil {
		return nil, err
	}
	after.target.ranBefore = map[string]bool{}
	for _, run := range slices.Concat(before.Inventory.AutoRuns, cmp.Or(before.unbent, before.Inventory).AutoRuns) {
		after.target.ranBefore[run.Key] = true
	}
	if err := together(ctx, after.judge, before.judge); err != nil {
		return nil, err
	}
	after.difference, after.compared = change.Diff(before.side(), after.side(), after.Policies), after.alsoSeenBy(before)
	after.settle(baseline, after.adds)
	after.hideOld()
	after.noteEnforced()
	after.Comparison = &change.Comparison{Renamed: after.difference.Renamed, Fixed: after.fixed(before), Commands: after.newCommands()}
	after.Comparison.Contexts, err = changedContexts(ctx, before, after)
	return after, err
}

func together(ctx context.Context, jobs ...func(context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, job := range jobs {
		group.Go(func() error { return job(ctx) })
	}
	return group.Wait()
}

// markNew tells the policies what newly runs by itself. Only a draft can change what is in the home.
func (t *Target) markNew(inventory *facts.Inventory) {
	for i, run := range inventory.AutoRuns {
		mayChange := run.Scope == facts.ScopeWorkspace || t.Options.Drafts != nil && t.Covers(run.Scope)
		inventory.AutoRuns[i].New = t.ranBefore != nil && !t.ranBefore[run.Key] && mayChange
	}
}

func (r *Result) newCommands() (commands []change.Command) {
	for _, run := range cmp.Or(r.unbent, r.Inventory).AutoRuns {
		if run.New {
			commands = append(commands, change.Command{
				Agent: run.Agent, Kind: run.Kind, Name: run.Name, Place: finding.Place{Path: run.Path, Line: run.Line},
				Command: cmp.Or(run.Command, run.URL, run.Grants),
			})
		}
	}
	return commands
}

// alsoSeenBy tells the findings that the earlier scan could have had too. It reads no conversations, which no change touches.
func (r *Result) alsoSeenBy(before *Result) func(finding.Finding) bool {
	seen := map[string]bool{}
	for _, file := range r.Inventory.Files {
		seen[file.Path] = before.target.Covers(file.Scope)
	}
	return func(f finding.Finding) bool { return f.InRepo() || seen[f.Path] }
}

func (r *Result) isSecret(f finding.Finding) bool {
	return slices.ContainsFunc(r.Policies, func(p finding.Policy) bool { return p.Secret && p.ID == f.Policy })
}

func (r *Result) hideOld() {
	var active []finding.Finding
	if slices.ContainsFunc(r.Outcome.Active, func(f finding.Finding) bool { return r.isSecret(f) && !r.adds(f) }) {
		r.Outcome.Notices = append(r.Outcome.Notices, "A secret is listed even if it was there before this change.")
	}
	for _, f := range r.Outcome.Active {
		if r.adds(f) || r.isSecret(f) {
			active = append(active, f)
		} else {
			f.HiddenBy = finding.ByBase
			r.Outcome.Hidden = append(r.Outcome.Hidden, f)
		}
	}
	r.Outcome.Active = active
	finding.Sort(r.Outcome.Hidden, r.Policies)
}

// fixed returns the findings that are gone. One that was waived was no fault, and one in a file that cannot be read now may remain.
func (r *Result) fixed(before *Result) []finding.Finding {
	present := map[string]bool{}
	for _, file := range r.Inventory.Files {
		present[file.Path] = true
	}
	isWider := before.target.Options.Path != r.target.Options.Path
	gone := r.triage.Apply(r.difference.Gone)
	return slices.DeleteFunc(append(append([]finding.Finding{}, gone.Active...), gone.Hidden...), func(f finding.Finding) bool {
		path := r.difference.Renamed.Now(f.Path)
		return cmp.Or(f.HiddenBy, finding.ByBaseline) != finding.ByBaseline || r.triage.Coverage.Skipped(path) || isWider && (!present[path] || !r.isNamed(path))
	})
}

// changedContexts compares for the agents that either side detects: one that loses its last file still loads the shared ones.
func changedContexts(ctx context.Context, before, after *Result) ([]change.Context, error) {
	agents := agentIDs(slices.Concat(before.Inventory.Agents, after.Inventory.Agents))
	agents = slices.Compact(slices.Sorted(slices.Values(agents)))
	var sides []facts.Memory
	for _, side := range []*Result{before, after} {
		inventory := side.Inventory
		if len(inventory.Agents) < len(agents) {
			options := side.target.Options
			options.Agents, options.LoadingOnly = agents, true
			var err error
			if inventory, err = side.target.engine.session.Scan(ctx, options); err != nil {
				return nil, err
			}
		}
		sides = append(sides, inventory.Memory)
	}
	return change.Contexts(sides[0], sides[1], after.difference.Renamed), nil
}
