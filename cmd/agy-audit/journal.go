package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/edit"
)

// withJournal runs write under the journal's lock.
func (a *app) withJournal(ctx context.Context, home string, write func(*edit.Journal) error) error {
	journal, err := edit.Open(ctx, home, a.now(), a.warn)
	if err != nil {
		return err
	}
	defer journal.Close()
	return write(journal)
}

// settleJournal comes before a plan is made, so that none builds on half of an interrupted run. A preview only warns of one.
func (a *app) settleJournal(ctx context.Context, home string, write bool) error {
	entries, err := edit.Entries(home)
	at := slices.IndexFunc(entries, (*edit.Entry).Interrupted)
	switch {
	case write && at >= 0:
		return a.withJournal(ctx, home, func(*edit.Journal) error { return nil })
	case write:
		return err
	case at >= 0:
		a.warn(fmt.Sprintf("an earlier %q has not ended: --write settles that first, so the plan may differ", entries[at].Command))
	}
	return nil
}

// apply makes the writes as one entry of the journal, and says how to take them back.
func (a *app) apply(ctx context.Context, home string, work edit.Work, writes []edit.Write) (undo string, err error) {
	err = a.withJournal(ctx, home, func(journal *edit.Journal) error {
		entry, err := journal.Apply(work, writes)
		if err == nil {
			undo = audit.WriteCommand(home, "undo", strconv.Itoa(entry.ID)) + " takes that back."
		}
		return err
	})
	return undo, err
}
