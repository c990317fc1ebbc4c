package fix

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/internal/estimate"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// Question is a finding that evidence cannot mend, with the ways to settle it.
type Question struct {
	finding.Finding
	// Quote is the line that it is about, with secrets masked.
	Quote   string
	Options []Option
	// Barred says, a sentence each, which ways would do harm.
	Barred []string
}

// Option is one way to settle a finding.
type Option struct {
	// Label is in the imperative, and Cost is in tokens.
	Label, Cost string
	// Ask, if set, says what the user must type, and Suggestion is a start.
	Ask, Suggestion string

	draft           func(answer string) (edit.Draft, error)
	enables, waives bool
	// whenUsed is the tokens of a rule that is not always on.
	whenUsed int
}

// Places finds what the options need of the world outside a plan.
type Places struct {
	// Destination resolves the PATH of a move.
	Destination func(path string) (*audit.Target, string, error)
	// Config is the file that --config names, if any.
	Config string
}

// Next returns a finding that the user has not been asked about, or nil.
func (p *Plan) Next(ctx context.Context, places Places) (*Question, error) {
	files := filesOf(p.Now.Inventory)
	for _, f := range p.Now.Outcome.Active {
		if _, asked := p.settled[idOf(f)]; asked || !p.counts(f) || p.isSecret(f) {
			continue
		}
		p.settled[idOf(f)] = false
		q, file := &Question{Finding: f}, files[f.Path]
		if lines := strings.Split(file.Text, "\n"); f.Line > 0 && f.Line <= len(lines) {
			q.Quote = lines[f.Line-1]
		}
		for _, option := range slices.Concat(p.triggers(f, file), p.moves(ctx, f, file, places), p.deletions(f, file), []Option{p.waiver(f, places.Config)}) {
			if err := p.price(ctx, q, option); err != nil {
				return nil, err
			}
		}
		return q, nil
	}
	return nil, nil
}

func (p *Plan) isSecret(f finding.Finding) bool {
	return slices.ContainsFunc(p.Now.Policies, func(policy finding.Policy) bool { return policy.ID == f.Policy && policy.Secret })
}

// price tries an option, and adds it to the question with its cost, or with the harm that bars it.
func (p *Plan) price(ctx context.Context, q *Question, option Option) error {
	draft, failure := option.draft(cmp.Or(option.Suggestion, "anything"))
	if failure != nil {
		reason, _, _ := strings.Cut(failure.Error(), "\n")
		q.Barred = append(q.Barred, fmt.Sprintf("Cannot %s: %s.", option.Label, reason))
		return ctx.Err()
	}
	s, err := shiftOf(ctx, p.Target, p.Draft, draft)
	if err != nil {
		return err
	}
	if option.Cost = s.cost(); option.whenUsed > 0 {
		option.Cost += ", " + text.Number(option.whenUsed) + " when used"
	}
	if harm := s.harm(p.Draft, draft); harm != "" {
		q.Barred = append(q.Barred, fmt.Sprintf("Cannot %s (%s): %s.", option.Label, option.Cost, harm))
	} else {
		q.Options = append(q.Options, option)
	}
	return nil
}

// Choose adds an option to the plan, with the fixes that it uncovers. If that would do harm, it says so and the plan stays as it is.
func (p *Plan) Choose(ctx context.Context, q *Question, option Option, answer string) (harm string, err error) {
	draft, err := option.draft(strings.TrimSpace(answer))
	if err != nil {
		return err.Error(), ctx.Err()
	}
	step := Step{Finding: q.Finding, Disk: origin(p.Draft, filesOf(p.Now.Inventory)[q.Path].Disk), Description: option.Label, Enables: option.enables}
	next := state{Draft: draft, Steps: append(slices.Clone(p.Steps), step), Now: p.Now}
	if option.waives {
		p.settled[idOf(q.Finding)], next.Steps[len(p.Steps)].Disk = true, ""
	} else if next, harm, err = p.try(ctx, next, false); harm != "" || err != nil {
		return harm, err
	}
	p.state = next
	// What was held back may fit now.
	if !option.waives && len(p.held) > 0 {
		clear(p.held)
		err = p.attempt(ctx, p.offered(p.state))
	}
	return "", err
}

// triggers offers the ways in which a rule could load, if it has none or is too large for the one that it has.
func (p *Plan) triggers(f finding.Finding, file facts.File) (options []Option) {
	at := slices.IndexFunc(file.Readings, func(r facts.Reading) bool { return len(r.Expects.Triggers) > 0 })
	if at < 0 || file.Frontmatter.State == "invalid" {
		return nil
	}
	reading := file.Readings[at]
	lacksOne := reading.Obstacle != nil && slices.Contains([]string{"no-trigger", "unknown-trigger", "no-globs"}, reading.Obstacle.Cause)
	isAboutHeader, isDemoted := lacksOne && f.Line < max(file.BodyLine, 2) && len(f.Agents) > 0, f.Move != nil && f.Line == 0
	if !isAboutHeader && !isDemoted {
		return nil
	}
	for _, way := range []struct {
		activation        facts.Activation
		label, needs, ask string
	}{
		{facts.Always, "load it always", "", ""},
		{facts.OnDemand, "load it when the model asks", "description", "When should the agent read it?"},
		{facts.OnGlob, "load it for certain files", "globs", "For which files? Separate patterns with commas."},
		{facts.Manual, "load it only when mentioned", "", ""},
	} {
		option := Option{Label: way.label, enables: lacksOne}
		for _, context := range p.Now.Inventory.Contexts {
			if context.Agent == reading.Agent && way.activation != facts.Always {
				option.whenUsed = estimate.Tokens(reading.Bytes, context.BytesPerToken)
			}
		}
		if way.needs != "" && file.Frontmatter.Fields[way.needs] == nil {
			option.Ask = way.ask
		}
		if whole, err := findPassage(file, firstLine(file), 0); err == nil && way.needs == "description" {
			option.Suggestion = whole.description()
		}
		option.draft = func(answer string) (edit.Draft, error) {
			return p.setTrigger(file, Loading{Activation: way.activation, Description: answer, Globs: []string{answer}}, option.Ask != "")
		}
		if way.activation != reading.Activation {
			options = append(options, option)
		}
	}
	return options
}

func (p *Plan) setTrigger(file facts.File, loading Loading, withAnswer bool) (edit.Draft, error) {
	text, err := p.Draft.Open(file)
	if err != nil {
		return nil, err
	}
	for _, header := range loading.headers() {
		if len(header) > 0 && strings.HasPrefix(header[0], "trigger:") {
			if !withAnswer {
				header = header[:1]
			}
			setKeys(text, file, header)
		}
	}
	return p.Draft.With(text)
}

// firstLine is the first of a file's body that is not blank.
func firstLine(file facts.File) int {
	lines, line := strings.Split(file.Text, "\n"), max(file.BodyLine, 1)
	for line < len(lines) && strings.TrimSpace(lines[line-1]) == "" {
		line++
	}
	return line
}

// isTooLong says whether a finding's move takes the end off a file that is cut or demoted.
func isTooLong(f finding.Finding, file facts.File) bool {
	return f.Move != nil && f.Measure > 0 && len(file.Breaks) > 0
}

// Fit makes the moves that the hints print for such files, one at a time, since each may be enough. A file gets one.
func (p *Plan) Fit(ctx context.Context, places Places) error {
	for tried := map[string]bool{}; ; {
		files := filesOf(p.Now.Inventory)
		at := slices.IndexFunc(p.Now.Outcome.Active, func(f finding.Finding) bool {
			return isTooLong(f, files[f.Path]) && p.counts(f) && !tried[f.Policy+" "+f.Path]
		})
		if at < 0 {
			return nil
		}
		f := p.Now.Outcome.Active[at]
		tried[f.Policy+" "+f.Path] = true
		option := p.moves(ctx, f, files[f.Path], places)[0]
		harm, err := p.Choose(ctx, &Question{Finding: f}, option, "")
		if err != nil {
			return err
		} else if reason, _, _ := strings.Cut(harm, "\n"); reason != "" {
			f.Repair = &finding.Repair{Description: option.Label}
			p.unmoved = append(p.unmoved, Held{f, reason})
		}
	}
}

// moves offers the move that a hint prints, or the place where a stray file would load.
func (p *Plan) moves(ctx context.Context, f finding.Finding, file facts.File, places Places) (options []Option) {
	if f.Move != nil {
		label := "move it to the rules of " + f.Move.To
		if isTooLong(f, file) {
			label = fmt.Sprintf("load line %d onwards on demand", f.Move.Line)
			if end, err := findPassage(file, f.Move.Line, f.Move.Through); err == nil && end.withTitle().isWholeRule() {
				label = "load all of it on demand"
			}
		}
		options = append(options, Option{Label: label, draft: func(string) (edit.Draft, error) {
			to, path, err := places.Destination(f.Move.To)
			if err != nil {
				return nil, err
			}
			moved, err := Move{From: p.Target, To: to, File: file, Line: f.Move.Line, Through: f.Move.Through, Path: path}.Plan(ctx, p.Draft)
			if err != nil {
				return nil, err
			}
			return moved.Draft, nil
		}})
	}
	at := slices.IndexFunc(file.Readings, func(r facts.Reading) bool {
		return r.Obstacle != nil && r.Obstacle.Instead != "" && slices.Contains([]string{"subfolder", "file-name", "folder"}, r.Obstacle.Cause)
	})
	if at >= 0 && f.Line == 0 && file.Kind != facts.KindSkill {
		to := file.Readings[at].Obstacle.Instead
		options = append(options, Option{Label: "move it to " + to, enables: true, draft: func(string) (edit.Draft, error) {
			b := newBatch(p.Target, p.state)
			err := b.make(file.Path, finding.Repair{Rename: to})
			return b.draft, err
		}})
	}
	return options
}

// deletions offers the passage that a finding is about or, if it is about a whole rule, the file.
func (p *Plan) deletions(f finding.Finding, file facts.File) []Option {
	if file.Text == "" && file.Kind != facts.KindRule || len(file.Breaks) > 0 && f.Move != nil {
		return nil
	}
	line, through := f.Line, 0
	if f.Move != nil {
		line, through = f.Move.Line, f.Move.Through
	}
	passage, err := findPassage(file, line, through)
	whole := err != nil || f.Line == 1 && f.Column == 0 && len(f.Agents) > 0 || passage.isWholeRule()
	option := Option{Label: "delete the file"}
	switch {
	case whole && (file.Kind != facts.KindRule || entryOf(p.Target, file.Path) != file.Disk || len(file.Aliases) > 0):
		return nil
	case !whole:
		option.Label = fmt.Sprintf("delete %s from line %d", text.Count(passage.EndLine-passage.Line+1, "line"), passage.Line)
	}
	option.draft = func(string) (edit.Draft, error) {
		text, err := p.Draft.Open(file)
		if err != nil {
			return nil, err
		} else if whole {
			return p.Draft.Without(text), nil
		}
		passage.cut(text, nil)
		return p.Draft.With(text)
	}
	return []Option{option}
}
