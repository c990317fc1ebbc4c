package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/triage"
	"agy-audit/internal/text"
	"agy-audit/scanner/facts"
)

func newBaselineCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "baseline [PATH]",
		Short: "Accept today's findings, so that only new ones fail",
		Long: `Record the findings of the repository that holds PATH in
.agy-audit-baseline.json. Later scans hide them, until one grows. Secrets are
never recorded. Run it again to drop what has been fixed.`,
		Example: `  agy-audit baseline
  agy-audit baseline --baseline .github/agy-audit-baseline.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.onPath(config.Request{Scopes: []facts.Scope{facts.ScopeWorkspace}, ForTeam: true}, recordBaseline),
	}
	addPlaceFlags(cmd)
	addPolicyFlag(cmd)
	cmd.Flags().String("baseline", "", "write `FILE` in place of .agy-audit-baseline.json")
	return cmd
}

func recordBaseline(ctx context.Context, j *job) error {
	path := j.Settings.Baseline
	if path.Disk == "" {
		return errors.New("the baseline setting is empty: name a file")
	}
	before, err := j.Settings.ReadBaseline(true)
	if err != nil {
		return err
	}
	if err := checkWritable(path.Disk); err != nil {
		return fmt.Errorf("cannot write %s: %w", path.Name, err)
	}
	j.Options.Path = j.Root
	result, err := j.AuditAgainst(ctx, before)
	if err != nil {
		return err
	}
	recorded := result.Record()
	content, err := json.MarshalIndent(recorded.Baseline, "", "  ")
	if err != nil {
		return err
	}
	if err := writeFile(path.Disk, append(content, '\n'), sharedFile); err != nil {
		return err
	}
	j.app.say("Recorded %s in %s%s. Commit it.", text.Count(len(recorded.Baseline.Entries), "finding"), path.Name, changes(before, recorded.Baseline))
	if recorded.Unchecked > 0 {
		j.app.say("Kept unchecked: %s, whose policy did not run, lacked evidence or skipped the file. To drop those, delete the baseline first.",
			text.Count(recorded.Unchecked, "entry"))
	}
	if recorded.Secrets > 0 {
		j.app.say(`Not recorded: %s. A secret is never baselined: rotate it and remove it, or waive it by its fingerprint. "agy-audit scan" lists them.`,
			text.Count(recorded.Secrets, "secret"))
	}
	for _, missing := range result.Inventory.MissingEvidence {
		j.app.say("%s", missing.Message)
	}
	return nil
}

// changes says how a baseline differs from the one that it replaces, if there was one.
func changes(before, after triage.Baseline) string {
	if before.Entries == nil {
		return ""
	}
	known, kept := map[string]bool{}, 0
	for _, entry := range before.Entries {
		known[entry.Fingerprint] = true
	}
	for _, entry := range after.Entries {
		if known[entry.Fingerprint] {
			kept++
		}
	}
	return fmt.Sprintf(" (%s new, %s dropped)", text.Number(len(after.Entries)-kept), text.Number(len(known)-kept))
}
