package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/cmd/agy-audit/internal/fix"
	"agy-audit/internal/text"
	"agy-audit/report"
	"agy-audit/scanner/facts"
)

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
		RunE: a.onPath(config.Request{}, func(ctx context.Context, j *job) error {
			if j.Options.Scopes = j.Settings.Chosen(facts.ScopeWorkspace, facts.ScopeGlobal); len(j.Options.Scopes) == 0 {
				return errors.New("fix never changes a conversation: use --scope workspace or --scope global")
			}
			printer := &fixPrinter{app: a, write: write, files: map[string]bool{}, enabled: map[string]bool{}}
			if err := a.settleJournal(ctx, j.Options.Home, write); err != nil {
				return err
			}
			var apply func([]edit.Write) error
			if write {
				apply = func(writes []edit.Write) error {
					_, err := a.apply(ctx, j.Options.Home, edit.Work{Command: "fix", Summary: text.Count(len(writes), "file")}, writes)
					return err
				}
			}
			left, err := fix.Run(ctx, j.Target, apply, printer.show)
			if err != nil {
				return err
			}
			return printer.conclude(left)
		}),
	}
	addPlaceFlags(cmd)
	addPolicyFlag(cmd)
	addScopeFlag(cmd, "fix only this `LIST` of", "workspace", "global")
	cmd.Flags().String("baseline", "", "leave alone the findings recorded in `FILE`")
	cmd.Flags().BoolVar(&write, "write", false, "change the files")
	return cmd
}

// fixPrinter shows one run of fix, and keeps its tally.
type fixPrinter struct {
	*app
	write bool
	fixes int
	// files holds the paths that change, and enabled those of the rules that are switched on.
	files, enabled map[string]bool
}

func (p *fixPrinter) show(step fix.Step) {
	if step.Uncovered {
		p.say("Uncovered by an earlier fix:")
	}
	for _, found := range step.Applied {
		p.sayWhole("%s:%d: %s (%s)", found.Path, found.Fix.Line, found.Fix.Description, found.Policy)
		if found.Fix.Enables && !p.enabled[found.Path] {
			p.say("This switches on a rule that was being ignored.")
			p.enabled[found.Path] = true
		}
		p.files[found.Path] = true
		p.fixes++
	}
	fmt.Fprintln(p.stdout, report.PaintDiff(step.Diff(), p.terminal()))
}

func (p *fixPrinter) conclude(left fix.Summary) error {
	switch amount := text.Count(p.fixes, "fix") + " in " + text.Count(len(p.files), "file"); {
	case p.fixes == 0 && len(left.Refusals) > 0:
		p.say("Nothing was changed.")
	case p.fixes == 0:
		p.say("Nothing to fix.")
	case p.write:
		p.say("Made %s.", amount)
	default:
		p.say("Nothing was changed. Add --write to make %s.", amount)
	}
	if len(p.enabled) > 0 {
		p.say("That switches on %s: read what the agent will now follow.", text.Count(len(p.enabled), "ignored rule"))
		if !p.write {
			p.say("A rule that loads is checked further, so --write may make and show more fixes.")
		}
	}
	if left.Unproven > 0 {
		p.say(`There is no proven fix for %s: see "agy-audit scan".`, text.Count(left.Unproven, "finding"))
	}
	if left.HeldBack > 0 {
		p.say("A baseline or waiver holds back %s.", text.Count(left.HeldBack, "fix"))
	}
	for _, refusal := range left.Refusals {
		p.warn(refusal.Error())
	}
	if p.write && len(left.Refusals) > 0 {
		return errors.New("some fixes were not made")
	}
	return nil
}
