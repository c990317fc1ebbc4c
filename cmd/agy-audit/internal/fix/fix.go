// Package fix plans the fixes that an audit proves, and has edit make them.
package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
)

// mostRounds bounds how often one fix may uncover the next.
const mostRounds = 5

// Step is a change to one file that was made or, without writing, would be.
type Step struct {
	*edit.Change
	// Uncovered is true if an earlier fix brought it to light.
	Uncovered bool
}

// Summary is what the last audit of a run left undone.
type Summary struct {
	// Unproven counts the active findings that have no fix, and HeldBack the fixes of hidden findings.
	Unproven, HeldBack int
	// Refusals say which fixes cannot be made, and why.
	Refusals []error
}

// Run hands each step to show. With write, it makes the step first, and
// audits again after each round, so that it leaves nothing for a second run.
func Run(ctx context.Context, target *audit.Target, write func([]edit.Write) error, show func(Step)) (Summary, error) {
	for round := 1; ; round++ {
		result, err := target.Audit(ctx)
		if err != nil {
			return Summary{}, err
		}
		changes, refusals := plan(result)
		written := write != nil && len(changes) > 0 && round <= mostRounds
		if written {
			var writes []edit.Write
			for _, change := range changes {
				writes = append(writes, change.Write())
			}
			if err := write(writes); err != nil {
				return Summary{}, err
			}
		}
		for _, change := range changes {
			var err error
			if round > mostRounds {
				err = errors.New("each fix calls for another: edit it by hand")
			}
			if err != nil {
				refusals = append(refusals, refusal(change.File.Path, err))
				continue
			}
			show(Step{Change: change, Uncovered: round > 1})
		}
		if outcome := result.Outcome; !written {
			return Summary{Unproven: len(outcome.Active) - len(fixable(outcome.Active)), HeldBack: len(fixable(outcome.Hidden)), Refusals: refusals}, nil
		}
	}
}

// plan returns a change for each file that has a fix to make, in the order of the paths.
func plan(result *audit.Result) (changes []*edit.Change, refusals []error) {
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
			refusals = append(refusals, refusal(file.Path, err))
			continue
		}
		for _, refused := range change.Refused {
			refusals = append(refusals, refusal(fmt.Sprintf("%s:%d", file.Path, refused.Finding.Fix.Line), refused.Reason))
		}
		if len(change.Applied) > 0 {
			changes = append(changes, change)
		}
	}
	return changes, refusals
}

func refusal(where string, reason error) error {
	return fmt.Errorf("cannot fix %s: %w", text.Visible(where), reason)
}

// fixable returns the findings that carry a fix, by line. Only built-in policies can give one.
func fixable(findings []finding.Finding) []finding.Finding {
	found := slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Fix == nil })
	slices.SortStableFunc(found, func(a, b finding.Finding) int { return a.Fix.Line - b.Fix.Line })
	return found
}
