package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/report"
	"agy-audit/scanner/facts"
)

// fixRounds bounds how often one fix may uncover the next.
const fixRounds = 5

var fixScopes = []facts.Scope{facts.ScopeWorkspace, facts.ScopeGlobal}

func newFixCommand(a *app) *cobra.Command {
	var write bool
	cmd := &cobra.Command{
		Use:   "fix [PATH]",
		Short: "Show the proven fixes as a diff; --write applies them",
		Long: `Show, as a diff, the edits that the evidence proves: a rename that git recorded,
a misspelt trigger, alwaysApply, missing quotes and a leftover prefix. Nothing is
written without --write. Conversations and proposals are never touched.`,
		Example: `  agy-audit fix
  agy-audit fix --write
  agy-audit fix --scope workspace --write`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			j, err := a.newJob(cmd, pathArgument(args))
			if err != nil {
				return err
			}
			if j.options.Scopes, err = scopesToFix(j.options.Scopes); err != nil {
				return err
			}
			f := &fixer{job: j, write: write, files: map[string]bool{}}
			return f.run(cmd.Context())
		},
	}
	addPlaceFlags(cmd)
	addPolicyFlag(cmd)
	cmd.Flags().StringSlice("scope", nil, "fix only this `LIST` of: workspace, global")
	completeList(cmd, "scope", config.Scopes()[:len(fixScopes)])
	cmd.Flags().String("baseline", "", "leave alone the findings recorded in `FILE`")
	cmd.Flags().BoolVar(&write, "write", false, "change the files")
	return cmd
}

func scopesToFix(asked []facts.Scope) ([]facts.Scope, error) {
	if len(asked) == 0 {
		return fixScopes, nil
	}
	scopes := slices.DeleteFunc(slices.Clone(asked), func(s facts.Scope) bool { return !slices.Contains(fixScopes, s) })
	if len(scopes) == 0 {
		return nil, errors.New("fix never changes a conversation: use --scope workspace or --scope global")
	}
	return scopes, nil
}

// fixer is one run of fix.
type fixer struct {
	*job
	write bool
	// files, fixes and enabled are the tally so far: enabled holds the rules that were switched on.
	files   map[string]bool
	fixes   int
	enabled []string
	// refusals are those of the latest scan.
	refusals []string
}

// run scans again after writing, so that it leaves nothing for a second run.
func (f *fixer) run(ctx context.Context) error {
	for round := 1; ; round++ {
		result, err := f.audit(ctx)
		if err != nil {
			return err
		}
		before := f.fixes
		f.refusals = nil
		for _, change := range f.plan(result) {
			if round > fixRounds {
				f.refuse(change.File.Path, errors.New("each fix calls for another: edit it by hand"))
			} else {
				f.carryOut(change, round)
			}
		}
		if !f.write || f.fixes == before {
			return f.conclude(result)
		}
	}
}

// plan returns a change for each file that has a fix to make, in the order of the paths.
func (f *fixer) plan(result report.Scan) (changes []*edit.Change) {
	offered := map[string][]finding.Finding{}
	for _, found := range fixable(result.Outcome.Active) {
		offered[found.Path] = append(offered[found.Path], found)
	}
	for _, file := range result.Inventory.Files {
		if len(offered[file.Path]) == 0 {
			continue
		}
		change, err := edit.Plan(file, offered[file.Path])
		if err != nil {
			f.refuse(file.Path, err)
			continue
		}
		for _, refusal := range change.Refused {
			f.refuse(fmt.Sprintf("%s:%d", file.Path, refusal.Finding.Fix.Line), refusal.Reason)
		}
		if len(change.Applied) > 0 {
			changes = append(changes, change)
		}
	}
	return changes
}

func (f *fixer) carryOut(change *edit.Change, round int) {
	if f.write {
		if err := change.Write(); err != nil {
			f.refuse(change.File.Path, err)
			return
		}
	}
	if round > 1 {
		f.app.say("Uncovered by an earlier fix:")
	}
	for _, found := range change.Applied {
		f.app.sayWhole("%s:%d: %s (%s)", found.Path, found.Fix.Line, found.Fix.Description, found.Policy)
		if found.Fix.Enables && !slices.Contains(f.enabled, found.Path) {
			f.app.say("This switches on a rule that was being ignored.")
			f.enabled = append(f.enabled, found.Path)
		}
		f.files[found.Path] = true
		f.fixes++
	}
	fmt.Fprintln(f.app.stdout, report.PaintDiff(change.Diff(), f.app.terminal()))
}

func (f *fixer) refuse(place string, reason error) {
	f.refusals = append(f.refusals, fmt.Sprintf("cannot fix %s: %v", text.Visible(place), reason))
}

// conclude accounts for everything, given the last scan.
func (f *fixer) conclude(result report.Scan) error {
	f.app.say("%s", f.outcome())
	if len(f.enabled) > 0 {
		f.app.say("That switches on %s: read what the agent will now follow.", text.Count(len(f.enabled), "ignored rule"))
		if !f.write {
			f.app.say("A rule that loads is checked further, so --write may make and show more fixes.")
		}
	}
	if n := len(result.Outcome.Active) - len(fixable(result.Outcome.Active)); n > 0 {
		f.app.say(`There is no proven fix for %s: see "agy-audit scan".`, text.Count(n, "finding"))
	}
	if n := len(fixable(result.Outcome.Hidden)); n > 0 {
		f.app.say("A baseline or waiver holds back %s.", text.Count(n, "fix"))
	}
	for _, refusal := range f.refusals {
		f.app.warn(refusal)
	}
	if f.write && len(f.refusals) > 0 {
		return errors.New("some fixes were not made")
	}
	return nil
}

func (f *fixer) outcome() string {
	amount := text.Count(f.fixes, "fix") + " in " + text.Count(len(f.files), "file")
	switch {
	case f.fixes == 0 && len(f.refusals) > 0:
		return "Nothing was changed."
	case f.fixes == 0:
		return "Nothing to fix."
	case f.write:
		return "Made " + amount + "."
	}
	return "Nothing was changed. Add --write to make " + amount + "."
}

// fixable returns the findings that carry a fix, by line. Only built-in policies can give one.
func fixable(findings []finding.Finding) []finding.Finding {
	found := slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Fix == nil })
	slices.SortStableFunc(found, func(a, b finding.Finding) int { return a.Fix.Line - b.Fix.Line })
	return found
}

// sayWhole is say without wrapping, for a line whose path or command must stay whole.
func (a *app) sayWhole(format string, args ...any) {
	fmt.Fprintln(a.stdout, text.Safe(fmt.Sprintf(format, args...)))
}
