package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"charm.land/huh/v2"
	"golang.org/x/term"

	"agy-audit/internal/text"
)

// prompter asks the user: with menus on a terminal, and else with numbered lists and a line for each answer.
type prompter struct {
	output io.Writer
	input  *lineInput
	menus  bool
}

func (a *app) prompter() prompter {
	_, isTerminal := terminalWidth(a.stdout)
	if isTerminal && term.IsTerminal(int(os.Stdin.Fd())) && os.Getenv("TERM") != "dumb" {
		return prompter{output: os.Stdout, input: &lineInput{}, menus: true}
	}
	return prompter{output: a.stdout, input: &lineInput{}}
}

// lineInput reads stdin a byte at a time, as each prompt drops what it has read ahead. After the end, each answer is empty.
type lineInput struct{ ended bool }

func (in *lineInput) Read(p []byte) (int, error) {
	if n, _ := os.Stdin.Read(p[:1]); n == 0 {
		in.ended, p[0] = true, '\n'
	}
	return 1, nil
}

func (p prompter) run(ctx context.Context, field huh.Field) error {
	form := huh.NewForm(huh.NewGroup(field)).WithOutput(p.output).WithAccessible(!p.menus).WithTheme(huh.ThemeFunc(huh.ThemeBase))
	if !p.menus {
		form = form.WithInput(p.input)
	}
	err := form.RunWithContext(ctx)
	if errors.Is(err, huh.ErrUserAborted) {
		return errors.New("stopped: nothing was changed")
	}
	return err
}

// choose returns the index of a label. The first is the default.
func (p prompter) choose(ctx context.Context, title string, labels []string) (chosen int, err error) {
	options := make([]huh.Option[int], len(labels))
	for i, label := range labels {
		options[i] = huh.NewOption(label, i)
	}
	err = p.run(ctx, huh.NewSelect[int]().Title(title).Options(options...).Value(&chosen))
	return chosen, err
}

func (p prompter) write(ctx context.Context, title, suggestion string) (string, error) {
	answer := text.Line(suggestion)
	err := p.run(ctx, huh.NewInput().Title(title).Value(&answer))
	return strings.TrimSpace(answer), err
}

// confirm is false unless the user says yes.
func (p prompter) confirm(ctx context.Context, title string) (yes bool) {
	return p.run(ctx, huh.NewConfirm().Title(title).Value(&yes)) == nil && yes
}
