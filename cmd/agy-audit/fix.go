package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/cmd/agy-audit/internal/fix"
	"agy-audit/internal/nearest"
	"agy-audit/scanner/facts"
)

var fixFormats = []string{"diff", "prompt"}

// fixRun is one run of fix. Its job is the first place that it looks at.
type fixRun struct {
	*job
	cmd                                 *cobra.Command
	write, interactive, everywhere, fit bool
	format                              string
	// plans build on one another, so the last has the whole draft.
	plans []*fix.Plan
	// failures are those of single projects.
	failures []error
}

func newFixCommand(a *app) *cobra.Command {
	run := &fixRun{}
	cmd := &cobra.Command{
		Use:   "fix [PATH]",
		Short: "Show the proven fixes as a diff; --write applies them",
		Long: `Show, as a diff, the edits that the evidence proves, such as a rename that git
recorded, a misspelt trigger or a misnamed file. A fix that would make things
worse is held back. Nothing is written without --write, and "undo" takes it
back. Conversations and proposals are never touched.`,
		Example: `  agy-audit fix
  agy-audit fix --write
  agy-audit fix --interactive --write
  agy-audit fix --all-workspaces --fit --write
  agy-audit fix --format prompt`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var request config.Request
			if run.cmd = cmd; run.everywhere {
				request.Scopes = audit.HomeScopes
			}
			if err := nearest.Check("format", run.format, fixFormats); err != nil {
				return fmt.Errorf("--format: %w", err)
			}
			if run.job, err = a.newJob(cmd, pathArgument(args), request); err != nil {
				return err
			}
			return run.carryOut(cmd.Context(), append(args, "")[0])
		},
	}
	addPlaceFlags(cmd)
	addPolicyFlag(cmd)
	addScopeFlag(cmd, "fix only this `LIST` of", "workspace", "global")
	flags := cmd.Flags()
	flags.String("baseline", "", "leave alone the findings recorded in `FILE`")
	flags.BoolVar(&run.write, "write", false, "change the files")
	flags.BoolVar(&run.interactive, "interactive", false, "ask where the evidence does not decide")
	flags.BoolVar(&run.fit, "fit", false, "load on demand what is cut or over the budget")
	flags.BoolVar(&run.everywhere, "all-workspaces", false, "fix every project that a conversation names")
	flags.StringVar(&run.format, "format", fixFormats[0], "print `F`: a diff, or a prompt for your agent")
	complete(cmd, "format", fixFormats)
	return cmd
}

func (r *fixRun) carryOut(ctx context.Context, path string) error {
	if len(r.Settings.Chosen(facts.ScopeWorkspace, facts.ScopeGlobal)) == 0 {
		return errors.New("fix never changes a conversation: use --scope workspace or --scope global")
	}
	if r.format == "prompt" && (r.interactive || r.everywhere) {
		return errors.New("--format prompt is for your agent, in one project: leave out --interactive and --all-workspaces")
	}
	if err := r.app.settleJournal(ctx, r.Options.Home, r.write); err != nil {
		return err
	}
	if err := r.plan(ctx, path); err != nil {
		return err
	}
	tally, err := r.tally()
	if err != nil {
		return err
	}
	if r.format == "diff" {
		r.showPlans()
	}
	if r.interactive && !r.write && len(tally.writes) > 0 {
		r.write = r.app.prompter().confirm(ctx, "Write these changes?")
	}
	if r.write && len(tally.writes) > 0 {
		if tally.undo, err = r.app.apply(ctx, r.Options.Home, edit.Work{Command: "fix", Summary: r.summary(tally)}, tally.writes); err != nil {
			return err
		}
	}
	return r.conclude(tally)
}

func (r *fixRun) plan(ctx context.Context, path string) error {
	scopes, err := r.scopes(ctx, path)
	if err != nil {
		return err
	}
	asking := r.interactive
	for _, scope := range scopes {
		plan, err := fix.New(ctx, scope, r.draft())
		if err != nil && scope.RepoOnly && ctx.Err() == nil {
			r.failures = append(r.failures, fmt.Errorf("cannot fix %s: %w", r.fromHome(scope.Target.Root), err))
			continue
		}
		if err == nil && r.fit {
			err = plan.Fit(ctx, r.places(ctx, plan))
		}
		if err == nil && asking {
			asking, err = r.ask(ctx, plan)
		}
		if err != nil {
			return err
		}
		r.plans = append(r.plans, plan)
	}
	return nil
}

func (r *fixRun) draft() edit.Draft {
	if len(r.plans) == 0 {
		return nil
	}
	return r.plans[len(r.plans)-1].Draft
}

// scopes gives the one place to fix or else the home, whose files must suit every project, and then each project.
func (r *fixRun) scopes(ctx context.Context, path string) (scopes []fix.Scope, err error) {
	chosen := r.Settings.Chosen(facts.ScopeWorkspace, facts.ScopeGlobal)
	if !r.everywhere {
		r.Options.Scopes = chosen
		return []fix.Scope{{Target: r.Target}}, nil
	}
	roots, err := r.Projects(ctx, path)
	if err != nil {
		return nil, err
	}
	home := fix.Scope{Target: r.Target}
	for _, root := range roots {
		if _, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		project, err := r.app.newJob(r.cmd, root, config.Request{Scopes: chosen})
		if err != nil {
			r.failures = append(r.failures, fmt.Errorf("cannot fix %s: %w", r.fromHome(root), err))
			continue
		}
		scopes, home.Neighbours = append(scopes, fix.Scope{Target: project.Target, RepoOnly: true}), append(home.Neighbours, project.Target)
	}
	if r.Options.Scopes = r.Settings.Chosen(facts.ScopeGlobal); len(r.Options.Scopes) > 0 {
		scopes = slices.Insert(scopes, 0, home)
	}
	return scopes, nil
}
