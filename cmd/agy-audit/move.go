package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/cmd/agy-audit/internal/fix"
	"agy-audit/internal/nearest"
	"agy-audit/internal/text"
	"agy-audit/scanner"
	"agy-audit/scanner/facts"
)

// fileScopes are those of a command that reads no conversation.
var fileScopes = []facts.Scope{facts.ScopeWorkspace, facts.ScopeGlobal}

func newMoveCommand(a *app) *cobra.Command {
	var (
		move  fix.Move
		write bool
		loads = []string{string(facts.Always), string(facts.OnDemand)}
	)
	cmd := &cobra.Command{
		Use:   "move FILE:LINE --to PATH",
		Short: "Move a section to a project, or to an on-demand rule",
		Long: `Move the section, list item or paragraph at that line. PATH is a file, or a
project's folder, where it becomes a rule with the header that your agents need.
Moved to another project it loads as before. Within its own project (--to .) or
your home (--to ~) it loads on demand. Nothing is written without --write.`,
		Example: `  agy-audit context --sections AGENTS.md
  agy-audit move AGENTS.md:120 --to .
  agy-audit move ~/.gemini/GEMINI.md:14 --to ~/shop --write
  agy-audit move AGENTS.md:40 --to .agents/rules/sql.md --globs '*.sql'`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			colon := strings.LastIndex(args[0], ":")
			if move.Line, err = strconv.Atoi(args[0][colon+1:]); err != nil || colon < 1 || move.Line < 1 {
				return usageError(cmd, fmt.Errorf("%s: give a file and a line, as in AGENTS.md:12", args[0]))
			}
			if move.Path == "" {
				return usageError(cmd, errors.New("say with --to where it goes"))
			}
			if err := nearest.Check("value", string(move.Activation), loads); err != nil && move.Activation != "" {
				return fmt.Errorf("--load: %w", err)
			}
			return a.move(cmd, args[0][:colon], move, write)
		},
	}
	addPlaceFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&move.Path, "to", "", "move it to `PATH`: a project's folder, or a file")
	flags.IntVar(&move.Through, "through", 0, "also move what follows, up to `LINE`")
	flags.StringVar((*string)(&move.Activation), "load", "", "load a new rule `WHEN`: always or on-demand")
	flags.StringVar(&move.Description, "description", "", "load a new rule when this `TEXT` fits the task")
	flags.StringArrayVar(&move.Globs, "globs", nil, "load a new rule for files that match `GLOB`")
	flags.BoolVar(&write, "write", false, "change the files")
	complete(cmd, "load", loads)
	return cmd
}

func (a *app) move(cmd *cobra.Command, name string, move fix.Move, write bool) error {
	ctx := cmd.Context()
	here, err := a.newJob(cmd, ".", config.Request{Scopes: fileScopes})
	if err != nil {
		return err
	}
	if err := a.settleJournal(ctx, here.Options.Home, write); err != nil {
		return err
	}
	source, err := here.openFile(ctx, cmd, name)
	if err != nil {
		return err
	}
	move.From, move.File = source.Target, source.file
	if move.To, move.Path, err = a.destination(ctx, cmd, source.Target, source.base, move.Path); err != nil {
		return err
	}
	moved, err := move.Plan(ctx, nil)
	if err != nil {
		return fmt.Errorf("cannot move %s:%d: %w", name, move.Line, err)
	}
	writes, err := moved.Draft.Writes()
	if err != nil {
		return err
	}
	for _, file := range moved.Draft.Changed() {
		a.showDiff(file)
	}
	what := fmt.Sprintf("%s of %s to %s", text.Count(moved.Last-moved.First+1, "line"), move.File.Path, moved.Name)
	if moved.InPlace {
		what = moved.Name + " to its new way of loading"
	}
	a.say("%s", strings.Join(moved.Notes, " "))
	if !write {
		a.say("Nothing was changed. Add --write to move %s.", what)
		return nil
	}
	undo, err := a.apply(ctx, here.Options.Home, edit.Work{Command: "move", Summary: what}, writes)
	if err == nil {
		a.say("Moved %s. %s", what, undo)
	}
	return err
}

// openedFile is a file that the user has named, in its project.
type openedFile struct {
	*audit.Target
	inventory *facts.Inventory
	file      facts.File
	// base is the folder from which its name was found.
	base string
}

// openFile finds a file from the working folder or, as hints name it, from the root.
func (j *job) openFile(ctx context.Context, cmd *cobra.Command, name string) (o openedFile, err error) {
	o.base = j.Settings.Absolute(".")
	path := j.Settings.Absolute(name)
	if !isThere(path) && isThere(filepath.Join(j.Root, name)) {
		o.base, path = j.Root, filepath.Join(j.Root, name)
	}
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return o, fmt.Errorf("there is no file %s", name)
	}
	// A global file shows among those of any project. Any other is opened by its name.
	for _, start := range []string{".", path} {
		opened, err := j.app.newJob(cmd, start, config.Request{Scopes: fileScopes})
		if err != nil {
			return o, err
		}
		o.Target, opened.Options.LoadingOnly = opened.Target, true
		if o.inventory, err = opened.Scan(ctx); err != nil {
			return o, err
		}
		opened.Options.Path = opened.Root
		if o.file, _ = fix.FileAt(o.inventory, config.ResolveLinks(path)); o.file.Text != "" {
			return o, nil
		}
	}
	if o.file.Problem != nil {
		return o, fmt.Errorf("cannot read %s: %s", name, o.file.Problem.Detail)
	}
	return o, fmt.Errorf("%s has no text that a scan reads", name)
}

func isThere(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// destination resolves the PATH of a move, from base, and opens the project in which its effect shows.
// PATH may also be the mere name of a project, as findings give it for one outside the home.
func (a *app) destination(ctx context.Context, cmd *cobra.Command, from *audit.Target, base, typed string) (*audit.Target, string, error) {
	path := typed
	if !filepath.IsAbs(typed) && !strings.HasPrefix(typed, "~") {
		path = filepath.Join(base, typed)
	}
	path = from.Settings.Absolute(path)
	if !isThere(path) && !slices.Contains([]string{".md", ".mdc", ".markdown", ".txt"}, strings.ToLower(filepath.Ext(path))) {
		projects, err := from.Projects(ctx, from.Root)
		if projects = slices.DeleteFunc(projects, func(root string) bool { return filepath.Base(root) != typed || !isThere(root) }); err != nil || len(projects) != 1 {
			return nil, "", errors.Join(fmt.Errorf("--to %s: give a folder that exists, or a Markdown file", typed), err)
		}
		path = projects[0]
	}
	dir := path
	for info, err := os.Stat(dir); (err != nil || !info.IsDir()) && dir != filepath.Dir(dir); info, err = os.Stat(dir) {
		dir = filepath.Dir(dir)
	}
	root, err := scanner.Root(dir)
	if err != nil {
		return nil, "", err
	}
	path, home := config.ResolveLinks(path), config.ResolveLinks(from.Options.Home)
	inHome, _ := config.Below(home, config.ResolveLinks(dir))
	_, inProject := config.Below(from.Root, path)
	switch {
	case inProject && from.Root != home && path != home, inHome == "." || strings.HasPrefix(inHome, ".") && !strings.HasPrefix(inHome, ".."):
		return from, path, nil
	case !isThere(filepath.Join(root, ".git")) && dir != path: // without git, the project ends where the agents' folders start
		for strings.Contains(filepath.ToSlash(strings.TrimPrefix(root, home)), "/.") {
			root = filepath.Dir(root)
		}
	}
	to, err := a.newJob(cmd, root, config.Request{Scopes: fileScopes})
	if err != nil {
		return nil, "", err
	}
	return to.Target, path, nil
}
