package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/internal/text"
)

func newUndoCommand(a *app) *cobra.Command {
	var write, list bool
	cmd := &cobra.Command{
		Use:   "undo [ID]",
		Short: "Take back the last fix, move or clean",
		Long: `Take back the last fix, move or clean, or the one with this ID. Each file gets
back its bytes, name and date. If one has changed since, nothing is touched.
Nothing is written without --write.`,
		Example: `  agy-audit undo
  agy-audit undo --write
  agy-audit undo --list
  agy-audit undo 3 --write`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			j, err := a.newJob(cmd, ".", config.Request{Scopes: audit.HomeScopes})
			if err != nil {
				return err
			}
			entries, err := edit.Entries(j.Options.Home)
			switch {
			case err != nil:
				return err
			case list && (write || len(args) > 0):
				return usageError(cmd, errors.New("--list takes no ID and no --write"))
			case list:
				a.listEntries(entries)
				return nil
			case write && len(entries) > 0:
				return j.undo(cmd.Context(), args)
			}
			return j.previewUndo(entries, args)
		},
	}
	addConfigFlags(cmd)
	cmd.Flags().BoolVar(&write, "write", false, "change the files")
	cmd.Flags().BoolVar(&list, "list", false, "list what the journal holds")
	return cmd
}

func (a *app) listEntries(entries []*edit.Entry) {
	if len(entries) == 0 {
		a.say("The journal is empty.")
		return
	}
	notes := map[edit.State]string{edit.Writing: " (not ended)", edit.Undoing: " (partly undone)", edit.Undone: " (undone)", edit.Final: " (no copy is kept)"}
	a.sayWhole("%4s  %-16s  %s", "ID", "When", "What")
	for _, e := range slices.Backward(entries) {
		a.sayWhole("%4d  %s  %s: %s%s", e.ID, e.Time.In(a.now().Location()).Format(time.DateOnly+" 15:04"), e.Command, e.Summary, notes[e.State])
	}
}

// chooseEntry returns the entry that args name, or else the last fix, move or clean that stands. That may be nil.
func chooseEntry(entries []*edit.Entry, args []string) (*edit.Entry, error) {
	for _, e := range slices.Backward(entries) {
		stands := !e.NoBackup && !strings.HasPrefix(e.Command, "hook ") && (e.State == edit.Done || e.Interrupted())
		if len(args) > 0 && args[0] == strconv.Itoa(e.ID) || len(args) == 0 && stands {
			return e, nil
		}
	}
	if len(args) > 0 {
		return nil, fmt.Errorf(`the journal has no entry %q: see "agy-audit undo --list"`, args[0])
	}
	return nil, nil
}

func (j *job) previewUndo(entries []*edit.Entry, args []string) error {
	e, err := chooseEntry(entries, args)
	if e == nil {
		if err == nil {
			j.app.say("Nothing to undo.")
		}
		return err
	}
	if err := e.CanUndo(); err != nil && !e.Interrupted() {
		return cannotUndo(e, err)
	}
	j.showUndo(e)
	j.app.say("Nothing was changed. Add --write to take that back.")
	return nil
}

func (j *job) undo(ctx context.Context, args []string) error {
	return j.app.withJournal(ctx, j.Options.Home, func(journal *edit.Journal) error {
		e, err := chooseEntry(journal.Entries, args)
		switch {
		case err != nil:
			return err
		case journal.Recovered && (len(args) == 0 || e.State == edit.Undone): // that was the last one, and the one before was not asked for
			j.app.say("The interrupted run is settled. Nothing else was undone.")
			return nil
		case e == nil:
			j.app.say("Nothing to undo.")
			return nil
		}
		shown := *e
		update, end := j.app.progressOf("Restoring")
		err = journal.Undo(e, update)
		if end(); err != nil {
			return cannotUndo(e, err)
		}
		j.showUndo(&shown)
		j.app.say("Took that back.")
		return nil
	})
}

func cannotUndo(e *edit.Entry, reason error) error {
	return fmt.Errorf("cannot undo %d (%s: %s): %w", e.ID, e.Command, e.Summary, reason)
}

func (j *job) showUndo(e *edit.Entry) {
	const mostLines = 20
	j.app.say("Entry %d, %s: %s", e.ID, e.Command, e.Summary)
	steps := slices.DeleteFunc(slices.Clone(e.Steps), func(step edit.Step) bool { return step.Before != nil && step.Before.Mode.IsDir() })
	for _, step := range steps[:min(len(steps), mostLines)] {
		switch name := j.nameOf(string(step.Path)); {
		case step.From != "":
			j.app.sayWhole("  rename   %s to %s", name, j.nameOf(string(step.From)))
		case step.Before == nil:
			j.app.sayWhole("  remove   %s", name)
		default:
			j.app.sayWhole("  restore  %s", name)
		}
	}
	if len(steps) > mostLines {
		j.app.sayWhole("  and %s", text.Count(len(steps)-mostLines, "more file"))
	}
}

// nameOf writes an absolute path from the working folder or, if it is not below that, from the home.
func (j *job) nameOf(path string) string {
	if name, ok := config.Below(config.ResolveLinks(j.Settings.Absolute(".")), path); ok && name != "." {
		return name
	}
	return j.fromHome(path)
}

func (j *job) fromHome(path string) string {
	if name, ok := config.Below(config.ResolveLinks(j.Options.Home), path); ok {
		return "~/" + name
	}
	return path
}
