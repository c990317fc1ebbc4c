package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agy-audit/cmd/agy-audit/internal/audit"
	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/cmd/agy-audit/internal/hook"
	"agy-audit/internal/nearest"
	"agy-audit/internal/text"
	"agy-audit/scanner/facts"
)

const hookInstall = "hook install"

var hookEvents = []string{string(hook.Write), string(hook.Prompt)}

func newHookCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Check what an agent writes to memory, as it writes",
		Long: `Have your agents ask agy-audit before they write memory or their own config, and
before they send a prompt. An edit that adds an error is refused, and the agent
is told why. A prompt that holds a key is stopped. All else passes.`,
		Example: `  agy-audit hook install --print
  agy-audit hook install --agent antigravity --project --events write
  agy-audit hook status`,
	}
	install := a.hookAction("install", "Add the hook, in place of an earlier one", (*hookSetup).install)
	install.Flags().StringSlice("events", hookEvents, "run on this `LIST` of events")
	install.Flags().Bool("print", false, "show what would be added, and change nothing")
	completeList(install, "events", hookEvents)
	status := a.hookAction("status", "Say whether the hook will run, and what you must still approve", (*hookSetup).status)
	remove := a.hookAction("remove", "Take the hook out, and leave what was there before", (*hookSetup).remove)
	remove.Flags().Bool("print", false, "show what would be removed, and change nothing")
	cmd.AddCommand(install, status, remove, newHookRunCommand(a))
	return cmd
}

// hookSetup is one run of a command that installs, describes or removes the hook.
type hookSetup struct {
	*app
	*audit.Target
	cmd *cobra.Command
	// flags leave out --agent, and named holds what it gave.
	flags              config.Flags
	named              []string
	project, printOnly bool
}

func (a *app) hookAction(use, short string, act func(*hookSetup, context.Context) error) *cobra.Command {
	var ids []string
	for _, protocol := range hook.Protocols() {
		ids = append(ids, protocol.ID)
	}
	h := &hookSetup{app: a}
	h.cmd = &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) (err error) {
		h.flags = givenFlags(cmd)
		delete(h.flags, "agent")
		if h.named, err = chosenOf(cmd, "agent", "agent with a hook", ids); err != nil {
			return err
		}
		h.printOnly, _ = cmd.Flags().GetBool("print")
		request := config.Request{Flags: h.flags, Scopes: []facts.Scope{facts.ScopeGlobal}}
		if h.Target, err = a.engine.Open(".", request); err != nil && use != "install" { // a broken config must not keep the hook in
			request.ForTeam = true
			h.Target, err = a.engine.Open(".", request)
		}
		if err != nil {
			return err
		}
		return act(h, cmd.Context())
	}}
	h.cmd.Flags().StringSlice("agent", nil, "only for this `LIST`: "+strings.Join(ids, ", "))
	h.cmd.Flags().BoolVar(&h.project, "project", false, "in this repository's files, not in your home")
	h.cmd.Flags().String("home", "", "use `DIR` in place of your home folder")
	completeList(h.cmd, "agent", ids)
	return h.cmd
}

// chosenOf returns the items of a list flag, each of which must be among the choices.
func chosenOf(cmd *cobra.Command, flag, noun string, choices []string) ([]string, error) {
	items, _ := cmd.Flags().GetStringSlice(flag)
	if len(items) == 0 && cmd.Flags().Changed(flag) {
		return nil, fmt.Errorf("--%s: the value is empty", flag)
	}
	for i, item := range items {
		items[i] = strings.ToLower(strings.TrimSpace(item))
		if err := nearest.Check(noun, items[i], choices); err != nil {
			return nil, fmt.Errorf("--%s: %w", flag, err)
		}
	}
	return items, nil
}

// sites returns the hook files of some agents, or with none of all.
func (h *hookSetup) sites(ids []string, inProject bool) (sites []hook.Site) {
	root := ""
	if inProject {
		root = h.Root
	}
	for _, protocol := range hook.Protocols() {
		if len(ids) == 0 || slices.Contains(ids, protocol.ID) {
			sites = append(sites, protocol.Site(root, h.Options))
		}
	}
	return sites
}

// inUse returns the agents that were named, or else those that a scan would audit for.
func (h *hookSetup) inUse(ctx context.Context) (ids []string, err error) {
	if len(h.named) > 0 {
		return h.named, nil
	}
	target := *h.Target
	if target.Options.LoadingOnly = true; h.project {
		target.Options.Scopes = []facts.Scope{facts.ScopeWorkspace, facts.ScopeGlobal}
	}
	inventory, err := target.Scan(ctx)
	if err != nil {
		return nil, err
	}
	for _, agent := range inventory.Agents {
		ids = append(ids, agent.ID)
	}
	return ids, nil
}

func (h *hookSetup) launch() (launch hook.Launch, err error) {
	events, err := chosenOf(h.cmd, "events", "event", hookEvents)
	if err != nil {
		return launch, err
	}
	for _, event := range events {
		launch.Events = append(launch.Events, hook.Event(event))
	}
	if h.Options.Getenv == nil { // the home was given
		launch.Flags = []string{"--home", h.Options.Home}
	}
	if launch.Program, err = h.programPath("the hook"); err != nil || !h.project {
		return launch, err
	}
	// A project's file is shared, and the others keep the program elsewhere.
	if onPath, err := exec.LookPath("agy-audit"); err == nil && sameFile(onPath, launch.Program) {
		launch.Program = "agy-audit"
	} else {
		h.warn("this program is not the agy-audit on PATH, so the entry has its full path\nand will do nothing on another machine")
	}
	return launch, nil
}

func (h *hookSetup) install(ctx context.Context) error {
	launch, err := h.launch()
	if err != nil {
		return err
	}
	ids, err := h.inUse(ctx)
	if err := cmp.Or(err, h.settleJournal(ctx, h.Options.Home, !h.printOnly)); err != nil {
		return err
	}
	sites := h.sites(ids, h.project)
	writes, err := planHooks(sites, func(site hook.Site) (*edit.Write, error) { return site.Install(launch) })
	if err != nil {
		return fmt.Errorf("%w\nNothing was changed. Mend the file, or leave its agent out with --agent", err)
	}
	for i, site := range sites {
		if h.printOnly {
			if len(sites) > 1 { // a lone entry stays alone on stdout, so that it can be saved as it is
				h.sayWhole("# %s", site.Shown)
			}
			fmt.Fprint(h.stdout, site.Preview(launch))
			continue
		}
		done := "already in"
		if writes[i] != nil { // each file has a journal entry of its own, which remove can take back alone
			work := edit.Work{Command: hookInstall, Summary: site.Shown}
			if _, err := h.apply(ctx, h.Options.Home, work, []edit.Write{*writes[i]}); err != nil {
				return err
			}
			done = "installed in"
		}
		h.sayWhole("%s: %s %s", site.Name(), done, site.Shown)
		entries, _ := site.Entries()
		h.sayBelow(site.Approval(entries))
	}
	if !h.printOnly && len(sites) > 0 {
		h.say(`Restart an agent that is running. To check: agy-audit hook status`)
	}
	return nil
}

func planHooks(sites []hook.Site, plan func(hook.Site) (*edit.Write, error)) (writes []*edit.Write, all error) {
	for _, site := range sites {
		write, err := plan(site)
		writes, all = append(writes, write), errors.Join(all, err)
	}
	return writes, all
}

// remove goes on past a file that does not parse, so that one agent's fault does not keep the hook in the others.
func (h *hookSetup) remove(ctx context.Context) error {
	if err := h.settleJournal(ctx, h.Options.Home, !h.printOnly); err != nil {
		return err
	}
	sites := h.sites(h.named, h.project)
	writes, failure := planHooks(sites, hook.Site.Remove)
	for i, site := range slices.Backward(sites) { // a later one may lie in a folder that an earlier one made
		if writes[i] != nil && !h.printOnly {
			if err := h.withJournal(ctx, h.Options.Home, func(j *edit.Journal) error { return removeHook(j, site) }); err != nil {
				writes[i], failure = nil, errors.Join(failure, err)
			}
		}
	}
	verb, found := "removed from", false
	if h.printOnly {
		verb = "would be removed from"
	}
	for i, site := range sites {
		if writes[i] != nil {
			h.sayWhole("%s: %s %s", site.Name(), verb, site.Shown)
			found = true
		}
	}
	if !found && failure == nil && h.project {
		h.say("The hook is not installed in this repository.")
	} else if !found && failure == nil {
		h.say("The hook is not installed in your home. For this repository's, add --project.")
	}
	return failure
}

// removeHook undoes the installs after which the file has not changed, since only
// the journal knows which lists and folders were there before. Otherwise it cuts the entries out.
func removeHook(j *edit.Journal, site hook.Site) error {
	write, err := site.Remove()
	for _, e := range slices.Backward(j.Entries) {
		if write == nil || e.Command != hookInstall || e.State != edit.Done || len(e.Steps) != 1 {
			continue
		}
		if step := e.Steps[0]; string(step.Path) == write.Path && step.After.SHA256 == fmt.Sprintf("%x", sha256.Sum256(write.Before)) {
			_ = j.Undo(e, nil) // if its copy is lost, the entries are cut out
			write, err = site.Remove()
		}
	}
	if write != nil {
		_, err = j.Apply(edit.Work{Command: "hook remove", Summary: site.Shown}, []edit.Write{*write})
	}
	return err
}

// sayBelow indents a paragraph under the line before it.
func (h *hookSetup) sayBelow(paragraph string) {
	if paragraph != "" {
		for _, line := range text.Wrap(paragraph, h.terminal().Width-2) {
			h.sayWhole("  %s", line)
		}
	}
}

// programPath prefers the name by which this program was started to the file behind
// it, since a package manager's link outlives an upgrade. user is what will start it.
func (a *app) programPath(user string) (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot tell where this program is: %w", err)
	}
	if strings.Contains(program, "go-build") {
		a.warn(`this program is a temporary build of "go run", and ` + user + " will stop when it goes: install it first")
	}
	if started, err := exec.LookPath(os.Args[0]); err == nil && sameFile(started, program) {
		return filepath.Abs(started)
	}
	return program, nil
}
