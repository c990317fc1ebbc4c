package main

import (
	"context"
	"fmt"
	"strings"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/fix"
	"agy-audit/internal/text"
)

func (r *fixRun) places(ctx context.Context, plan *fix.Plan) fix.Places {
	places := fix.Places{Destination: func(path string) (*audit.Target, string, error) {
		return r.app.destination(ctx, r.cmd, plan.Target, plan.Target.Root, path)
	}}
	places.Config, _ = r.cmd.Flags().GetString("config")
	return places
}

// ask walks through what a plan leaves open. It returns false once the user has had enough.
func (r *fixRun) ask(ctx context.Context, plan *fix.Plan) (goOn bool, err error) {
	places := r.places(ctx, plan)
	for goOn = true; goOn && err == nil; {
		var q *fix.Question
		if q, err = plan.Next(ctx, places); q == nil {
			break
		}
		if plan.RepoOnly {
			r.app.sayWhole("In %s:", r.fromHome(plan.Target.Root))
		}
		goOn, err = r.settle(ctx, plan, q)
		r.app.sayWhole("")
	}
	return goOn, err
}

// settle asks one question until its answer does no harm.
func (r *fixRun) settle(ctx context.Context, plan *fix.Plan, q *fix.Question) (goOn bool, err error) {
	r.app.sayWhole("%s: %s (%s)", fix.Place(q.Finding), q.Severity, q.Policy)
	r.app.say("%s", q.Message)
	if quote := text.Flatten(q.Quote); quote != "" && quote != "---" {
		r.app.sayWhole("  > %s", text.Shorten(quote, r.app.terminal().Width-4))
	}
	for _, barred := range q.Barred {
		r.app.say("%s", barred)
	}
	labels, prompter := []string{"Leave it for now"}, r.app.prompter()
	for _, option := range q.Options {
		labels = append(labels, text.Safe(fmt.Sprintf("%s%s (%s)", strings.ToUpper(option.Label[:1]), option.Label[1:], option.Cost)))
	}
	labels = append(labels, "Stop asking")
	for {
		chosen, err := prompter.choose(ctx, "What shall be done?", labels)
		if err != nil || chosen == 0 || chosen == len(labels)-1 {
			return chosen == 0 && !prompter.input.ended, err
		}
		option, answer := q.Options[chosen-1], ""
		if option.Ask != "" {
			if answer, err = prompter.write(ctx, option.Ask, option.Suggestion); err != nil {
				return false, err
			} else if answer == "" {
				continue
			}
		}
		harm, err := plan.Choose(ctx, q, option, answer)
		if err != nil {
			return false, err
		} else if harm == "" {
			r.app.say("Planned: %s.", option.Label)
			return true, nil
		}
		r.app.say("That cannot be done: %s.", harm)
	}
}
