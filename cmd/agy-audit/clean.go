package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/clean"
	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/internal/copies"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// cleaning is one run of clean.
type cleaning struct {
	*job
	request                    clean.Request
	emptyTrash, write, verbose bool
}

func newCleanCommand(a *app) *cobra.Command {
	c, age := &cleaning{}, ""
	cmd := &cobra.Command{
		Use:   "clean [ID... | --older-than AGE | --empty-trash]",
		Short: "Pack unused conversations into the trash",
		Long: `Pack conversations into a compressed trash, from which undo brings them back.
With no ID or age, take those that the report calls removable. One that is in
use, is pinned, holds a worktree or is another's base always stays.
Nothing is written without --write.`,
		Example: `  agy-audit clean
  agy-audit clean --older-than 60d --write
  agy-audit clean 873edfa9 --write
  agy-audit clean --empty-trash --write`,
		RunE: func(cmd *cobra.Command, ids []string) (err error) {
			byAge, isAge := cmd.Flags().Changed("older-than"), false
			switch c.request.OlderThan, isAge = config.ParseAge(age); {
			case byAge && len(ids) > 0, c.emptyTrash && (byAge || len(ids) > 0):
				return usageError(cmd, errors.New("give only one of IDs, --older-than and --empty-trash"))
			case byAge && !isAge:
				return fmt.Errorf("--older-than %q: give hours, days or weeks, such as 36h, 90d or 12w", age)
			}
			if c.job, err = a.newJob(cmd, ".", config.Request{Scopes: audit.HomeScopes}); err != nil {
				return err
			}
			if err := a.settleJournal(cmd.Context(), c.Options.Home, c.write); err != nil {
				return err
			}
			if c.request.IDs, c.request.Now = ids, c.Options.Now; c.emptyTrash {
				return c.empty(cmd.Context())
			}
			return c.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&age, "older-than", "", "take those not used for `AGE` (90d)")
	flags.BoolVar(&c.emptyTrash, "empty-trash", false, "delete what the trash holds, for good")
	flags.BoolVar(&c.write, "write", false, "change the files")
	flags.BoolVar(&c.verbose, "verbose", false, "list every conversation")
	addPlaceFlags(cmd)
	return cmd
}

func (c *cleaning) run(ctx context.Context) error {
	c.Options.Cleanup = true
	result, known, err := c.AuditStores(ctx)
	if err != nil {
		return err
	}
	reported := result.Assemble("").Conversations
	c.request.Removable = func(i int) bool { return reported[i].Removable }
	plan, err := clean.Choose(result.Inventory.Conversations, c.request)
	if err != nil {
		return err
	}
	c.showPlan(plan)
	var refused error
	if c.write && len(c.request.IDs) > 0 && len(plan.Kept) > 0 {
		refused = errFindings
	}
	if len(plan.Taken) == 0 {
		c.app.say("Nothing to clean.")
		return refused
	}
	var paths, ids []string
	for _, taken := range plan.Taken {
		paths, ids = append(paths, taken.OnDisk...), append(ids, taken.ID)
	}
	stories := result.Stories(finding.Error, finding.Warning)
	finder := known.Of(stories)
	work := edit.Work{Command: "clean", Summary: text.Count(len(plan.Taken), "conversation")}
	if len(stories) > 0 {
		if work.Secrets, err = c.countSecrets(ctx, finder, paths); err != nil {
			return err
		}
	}
	if work.Secrets > 0 {
		c.app.say(`%s will go into the trash with them, and stay on this disk until it is emptied. "agy-audit redact" overwrites a secret in every copy, so run that first.`,
			text.Count(work.Secrets, "secret"))
	}
	if shared := finder.Naming(ctx, ids); len(shared) > 0 {
		c.app.say("These shared files and indexes stay as they are. They still name these conversations, and may hold their titles, prompts or text:")
		c.app.list(shared, c.verbose)
	}
	if !c.write {
		c.app.say("Nothing was changed. Add --write to pack them into the trash.")
		return nil
	}
	return cmp.Or(c.pack(ctx, work, paths), refused)
}

func (c *cleaning) countSecrets(ctx context.Context, finder copies.Finder, paths []string) (int, error) {
	update, end := c.app.progressOf("Finding secrets")
	defer end()
	files, _, err := finder.Search(ctx, update)
	stories := map[string]bool{}
	for _, file := range files {
		if slices.ContainsFunc(paths, func(path string) bool {
			return file.Path == path || strings.HasPrefix(file.Path, path+string(os.PathSeparator))
		}) {
			for _, story := range file.Stories {
				stories[story] = true
			}
		}
	}
	return len(stories), err
}

func (c *cleaning) pack(ctx context.Context, work edit.Work, paths []string) error {
	return c.app.withJournal(ctx, c.Options.Home, func(journal *edit.Journal) error {
		update, end := c.app.progressOf("Packing")
		e, err := journal.Trash(ctx, work, paths, update)
		if end(); err != nil {
			return err
		}
		var removed int64
		for _, step := range e.Steps {
			removed += step.Before.Size
		}
		packed := archiveSize(e)
		c.app.say("Packed %s of %s into %s, which freed %s.", work.Summary, text.Size(removed), text.Size(packed), text.Size(removed-packed))
		c.app.sayWhole("%s brings them back.", audit.WriteCommand(c.Options.Home, "undo", strconv.Itoa(e.ID)))
		c.app.sayWhole("%s deletes them for good.", audit.WriteCommand(c.Options.Home, "clean", "--empty-trash"))
		return nil
	})
}

func archiveSize(e *edit.Entry) int64 {
	if info, err := os.Stat(e.Archive); err == nil {
		return info.Size()
	}
	return 0
}

func (c *cleaning) showPlan(plan clean.Plan) {
	var (
		lines, reasons []string
		bytes          int64
	)
	for _, taken := range plan.Taken {
		lines, bytes = append(lines, conversationLine(taken)), bytes+taken.Bytes
	}
	if len(lines) > 0 {
		c.app.say("%s (%s) to pack into the trash:", text.Count(len(lines), "conversation"), text.Size(bytes))
		c.app.list(lines, c.verbose)
		fmt.Fprintln(c.app.stdout)
	}
	byReason := map[string][]string{}
	for _, kept := range plan.Kept {
		if byReason[kept.Why] == nil {
			reasons = append(reasons, kept.Why)
		}
		byReason[kept.Why] = append(byReason[kept.Why], conversationLine(kept.Conversation))
	}
	for _, why := range reasons {
		c.app.say("Kept, because %s:", why)
		c.app.list(byReason[why], c.verbose)
		fmt.Fprintln(c.app.stdout)
	}
}

// conversationLine fits 80 columns.
func conversationLine(c facts.Conversation) string {
	age := "?"
	if c.AgeDays != nil {
		age = text.Count(*c.AgeDays, "day")
	}
	if c.CopyOf != "" {
		c.Title = "spare copy: " + cmp.Or(c.Title, c.Label)
	}
	title := text.Shorten(text.Flatten(cmp.Or(c.Title, c.Label)), 30)
	return strings.TrimRight(fmt.Sprintf("%-13.13s  %-11s %7s %10s  %s", c.ID, c.Agent, text.Size(c.Bytes), age, title), " ")
}

func (c *cleaning) empty(ctx context.Context) error {
	entries, err := edit.Entries(c.Options.Home)
	if err != nil {
		return err
	}
	var (
		lines []string
		bytes int64
	)
	shown := map[int]bool{}
	for _, e := range entries {
		if e.InTrash() {
			shown[e.ID], bytes = true, bytes+archiveSize(e)
			lines = append(lines, fmt.Sprintf("entry %d: %s, %s", e.ID, e.Summary, text.Size(archiveSize(e))))
		}
	}
	if len(lines) == 0 {
		c.app.say("The trash is empty.")
		return nil
	}
	c.app.say("The trash holds:")
	if c.app.list(lines, c.verbose); !c.write {
		c.app.say("Nothing was changed. Add --write to delete that for good.")
		return nil
	}
	return c.app.withJournal(ctx, c.Options.Home, func(journal *edit.Journal) error {
		for _, e := range journal.Entries {
			if shown[e.ID] && e.InTrash() {
				if err := journal.Forget(e); err != nil {
					return err
				}
			}
		}
		c.app.say("Deleted that for good, which freed %s.", text.Size(bytes))
		return nil
	})
}
