// Package fix plans changes to memory files: the fixes that an audit proves, those that need a choice, and moves.
// It tries each on a draft, and writes nothing.
package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// mostRounds bounds how often one fix may uncover the next.
const mostRounds = 5

// Plan is the changes to one target, so far.
type Plan struct {
	state
	// First is the audit before any of them.
	First *audit.Result

	Scope
	// held and refused give the reason for each fix that is not made.
	held    map[id]string
	refused map[id]error
	// unmoved holds the moves that Fit could not make.
	unmoved []Held
	// settled holds the findings that the user has waived or been asked about, and whether they are waived.
	settled map[id]bool
}

// Scope is where a plan acts.
type Scope struct {
	Target *audit.Target
	// Neighbours are the other places where no file may stop loading.
	Neighbours []*audit.Target
	// RepoOnly leaves the global files to another plan.
	RepoOnly bool
}

func (s Scope) counts(f finding.Finding) bool { return !s.RepoOnly || f.InRepo() }

// state is a draft, with what it does and the audit that sees it.
type state struct {
	Draft edit.Draft
	Steps []Step
	Now   *audit.Result
}

// Step is one fix.
type Step struct {
	// Finding is as it stood when the fix was planned, and Disk is its file before any.
	Finding finding.Finding
	Disk    string
	// Description is in the imperative.
	Description string
	// Enables is true if it switches a rule on, and Uncovered if an earlier fix brought it to light.
	Enables, Uncovered bool
}

// id finds a finding again in a later audit.
type id struct{ policy, fingerprint string }

func idOf(f finding.Finding) id { return id{f.Policy, f.Fingerprint} }

// New plans, on top of a draft, each proven fix that makes nothing worse for the target or its neighbours.
func New(ctx context.Context, scope Scope, draft edit.Draft) (p *Plan, err error) {
	target := scope.Target
	p = &Plan{Scope: scope, held: map[id]string{}, refused: map[id]error{}, settled: map[id]bool{}}
	if target.Covers(facts.ScopeWorkspace) && resolved(target, target.Options.Path) != target.Root {
		p.Neighbours = append(slices.Clone(p.Neighbours), at(target, target.Root))
	}
	if p.First, err = over(target, draft).Audit(ctx); err != nil {
		return nil, err
	}
	p.Draft, p.Now = draft, p.First
	return p, p.attempt(ctx, p.offered(p.state))
}

// at returns a target that starts elsewhere in the same project.
func at(target *audit.Target, path string) *audit.Target {
	moved := *target
	moved.Options.Path = path
	return &moved
}

// over returns a target that sees a draft, and follows a named file that the draft renames or removes.
func over(target *audit.Target, draft edit.Draft) *audit.Target {
	drafted, named := *target, resolved(target, target.Options.Path)
	drafted.Options.Drafts = draft.Overlay()
	for _, file := range draft {
		if file.From == named {
			drafted.Options.Path = file.Path
		} else if file.Path == named && file.After == nil {
			drafted.Options.Drafts[named] = []byte{}
		}
	}
	return &drafted
}

// offered returns the fixes that are still open, those that switch on the most text last.
func (p *Plan) offered(s state) []finding.Finding {
	found := slices.DeleteFunc(slices.Clone(s.Now.Outcome.Active), func(f finding.Finding) bool {
		return f.Remedy() == nil || !p.counts(f) || p.held[idOf(f)] != "" || p.refused[idOf(f)] != nil || p.settled[idOf(f)]
	})
	files := filesOf(s.Now.Inventory)
	weight := func(f finding.Finding) int {
		if f.Remedy().Enables {
			return files[f.Path].Bytes
		}
		return 0
	}
	slices.SortStableFunc(found, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(weight(a), weight(b)), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	return found
}

// attempt takes all the fixes at once if that does no harm, and else each half in turn.
func (p *Plan) attempt(ctx context.Context, fixes []finding.Finding) error {
	// An earlier half may have moved their lines.
	wanted := idsOf(fixes)
	if fixes = slices.DeleteFunc(p.offered(p.state), func(f finding.Finding) bool { return !wanted[idOf(f)] }); len(fixes) == 0 {
		return nil
	}
	next, harm, err := p.try(ctx, p.mend(p.state, fixes, false), true)
	switch {
	case err != nil:
		return err
	case harm == "":
		p.state = next
	case len(fixes) == 1:
		p.held[idOf(fixes[0])] = harm
	default:
		if err := p.attempt(ctx, fixes[:len(fixes)/2]); err != nil {
			return err
		}
		return p.attempt(ctx, fixes[len(fixes)/2:])
	}
	return nil
}

// try audits a changed state, adds the fixes that it uncovers, and says what harm the whole would do.
// Unless strict, only text that stops loading is harm: what else the user chooses to add becomes the next question.
func (p *Plan) try(ctx context.Context, next state, strict bool) (_ state, harm string, err error) {
	known := idsOf(p.Now.Outcome.Active)
	for round, audited := 0, len(p.Steps); len(next.Steps) > audited; round++ {
		if round == mostRounds {
			return next, "each fix calls for another", nil
		}
		// The contexts alone are cheap to work out, and show most harm.
		if harm, err = silenced(ctx, append([]*audit.Target{p.Target}, p.Neighbours...), p.Draft, next.Draft); harm != "" || err != nil {
			return next, harm, err
		}
		if next.Now, err = over(p.Target, next.Draft).Audit(ctx); err != nil {
			return next, "", err
		}
		audited = len(next.Steps)
		next = p.mend(next, slices.DeleteFunc(p.offered(next), func(f finding.Finding) bool { return known[idOf(f)] }), true)
	}
	if strict {
		harm = worsened(p.state, next)
	}
	return next, harm, nil
}

// mend adds fixes to a state's draft, and notes those that cannot be made. The state's audit is then out of date.
func (p *Plan) mend(s state, fixes []finding.Finding, uncovered bool) state {
	b := newBatch(p.Target, s)
	s.Steps = slices.Clone(s.Steps)
	for _, renames := range []bool{false, true} {
		for _, f := range fixes {
			repair := f.Remedy()
			if renames != (repair.Rename != "") {
				continue
			}
			step := Step{Finding: f, Disk: origin(s.Draft, b.files[f.Path].Disk), Description: repair.Description, Enables: repair.Enables, Uncovered: uncovered}
			if err := b.make(f.Path, *repair); errors.As(err, new(unfit)) {
				p.held[idOf(f)] = err.Error()
			} else if err != nil {
				p.refused[idOf(f)] = err
			} else {
				s.Steps = append(s.Steps, step)
			}
		}
	}
	s.Draft = b.draft
	return s
}

// origin returns where a file of the draft is on disk.
func origin(draft edit.Draft, disk string) string {
	for _, file := range draft {
		if file.Path == disk {
			return cmp.Or(file.From, disk)
		}
	}
	return disk
}

func filesOf(inventory *facts.Inventory) map[string]facts.File {
	files := make(map[string]facts.File, len(inventory.Files))
	for _, file := range inventory.Files {
		files[file.Path] = file
	}
	return files
}

func idsOf(findings []finding.Finding) map[id]bool {
	ids := map[id]bool{}
	for _, f := range findings {
		ids[idOf(f)] = true
	}
	return ids
}

// Left is what a plan does not mend.
type Left struct {
	// Unproven are the active findings that have no fix, and Held those whose fix would do harm.
	Unproven []finding.Finding
	Held     []Held
	// Revealed are those of Unproven that show only now that a rule loads.
	Revealed []finding.Finding
	// TooLong is true if Fit has a move for one of Unproven.
	TooLong bool
	// Hidden counts the fixes of findings that a baseline or waiver hides.
	Hidden int
	// Refusals say which fixes cannot be made, and why.
	Refusals []error
}

// Held is a fix that is held back.
type Held struct {
	finding.Finding
	Reason string
}

// Left tells what remains.
func (p *Plan) Left() (left Left) {
	added := idsOf(audit.Added(p.First, p.Now))
	for _, f := range p.Now.Outcome.Active {
		unmoved := slices.IndexFunc(p.unmoved, func(held Held) bool { return idOf(held.Finding) == idOf(f) })
		switch key := idOf(f); {
		case !p.counts(f) || p.settled[key]:
		case unmoved >= 0:
			left.Held = append(left.Held, p.unmoved[unmoved])
		case p.refused[key] != nil:
			left.Refusals = append(left.Refusals, fmt.Errorf("cannot fix %s: %w", text.Visible(Place(f)), p.refused[key]))
		case p.held[key] != "":
			left.Held = append(left.Held, Held{f, p.held[key]})
		case added[key] && f.Severity != finding.Note:
			left.Revealed = append(left.Revealed, f)
			fallthrough
		default:
			left.Unproven = append(left.Unproven, f)
		}
	}
	files := filesOf(p.Now.Inventory)
	left.TooLong = slices.ContainsFunc(left.Unproven, func(f finding.Finding) bool { return isTooLong(f, files[f.Path]) })
	for _, f := range p.Now.Outcome.Hidden {
		if p.counts(f) && f.Remedy() != nil {
			left.Hidden++
		}
	}
	return left
}

// Place is a finding's path, with its line if it has one.
func Place(f finding.Finding) string {
	if f.Line == 0 {
		return f.Path
	}
	return fmt.Sprintf("%s:%d", f.Path, f.Line)
}
