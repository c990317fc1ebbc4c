package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/report"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

func newContextCommand(a *app) *cobra.Command {
	var forFile, sections string
	var cmd *cobra.Command
	cmd = &cobra.Command{
		Use:   "context [PATH]",
		Short: "Show what an agent loads, cuts and ignores",
		Long: `Show what an agent loads when it starts in PATH: each file with its trigger, size
and fate, and how much of the budget is used. With several agents in use, a grid
at the end compares them. No agent is run.`,
		Example: `  agy-audit context
  agy-audit context services/api
  agy-audit context --agent claude
  agy-audit context --file src/db/schema.sql
  agy-audit context --sections AGENTS.md`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.onPath(config.Request{}, func(ctx context.Context, j *job) (err error) {
			if info, err := os.Stat(j.Options.Path); err == nil && !info.IsDir() {
				return fmt.Errorf("%s is a file: PATH is the folder that the agent starts in, and --file names a file to work on", j.Options.Path)
			}
			if len(j.Settings.Chosen(facts.ScopeWorkspace, facts.ScopeGlobal)) == 0 {
				return errors.New("a new session loads no history: use the scope workspace or global")
			}
			if sections != "" {
				opened, err := j.openFile(ctx, cmd, sections)
				if err != nil {
					return err
				}
				return j.write(sectionsOf(opened.inventory, opened.file), privateFile)
			}
			j.Options.LoadingOnly = true
			if forFile != "" {
				if j.Options.ForFile, err = fileInProject(j.Root, forFile); err != nil {
					return err
				}
			}
			inventory, err := j.Scan(ctx)
			if err != nil {
				return err
			}
			return j.write(report.Contexts{Inventory: inventory, File: j.Options.ForFile, Verbose: j.Settings.Verbose}, privateFile)
		}),
	}
	addPlaceFlags(cmd)
	addOutputFlags(cmd, report.ContextFormats)
	addScopeFlag(cmd, "read only this `LIST` of", "workspace", "global")
	cmd.Flags().StringVar(&forFile, "file", "", "add the rules that working on `PATH` brings in")
	cmd.Flags().StringVar(&sections, "sections", "", "show what each section of `FILE` costs")
	cmd.MarkFlagsMutuallyExclusive("file", "sections")
	cmd.Flags().Bool("verbose", false, "list every file that the table folds")
	return cmd
}

// sectionsOf masks what only looks like a credential, since each part is shown by its first words.
func sectionsOf(inventory *facts.Inventory, file facts.File) report.Sections {
	outline := scanner.Outline(file.Text)
	for i, part := range outline.Parts {
		outline.Parts[i].Title = scanner.Redact(part.Title)
	}
	file.Text = scanner.Redact(file.Text)
	return report.Sections{Inventory: inventory, File: file, Outline: outline}
}

// fileInProject names a file from the project's root. The file need not exist yet. A relative
// path starts at the working folder, or at the root when the working folder is elsewhere.
func fileInProject(root, file string) (string, error) {
	abs, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	for _, path := range []string{config.ResolveLinks(abs), filepath.Join(root, file)} {
		if name, ok := config.Below(root, path); ok {
			return name, nil
		}
		if filepath.IsAbs(file) {
			break
		}
	}
	return "", fmt.Errorf("--file %s: it is not in the project at %s", file, root)
}
