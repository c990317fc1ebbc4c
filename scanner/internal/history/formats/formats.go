// Package formats finds the conversations that agents have saved. Each agent has a file,
// which registers where its conversations lie and what their records mean.
package formats

import (
	"cmp"
	"context"
	"slices"
	"time"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// Options say where to look.
type Options struct {
	Places memory.Places
	// Agents are IDs. Empty means all.
	Agents []string
	// Excluded says whether the settings leave out a file, given its absolute path.
	Excluded func(path string) bool
	// Now tells a fresh lock from one that was left behind.
	Now time.Time
	// Shallow leaves out the subfolders of each conversation, which can be vast.
	Shallow bool
}

type registration struct {
	list  func(*lister)
	agent history.Agent
}

var byAgent = map[string]registration{}

// register is called by each agent's file, with an ID of the registry. list names each file
// or folder that may be read, so that a sign-in file is never opened, under whatever new name.
func register(list func(*lister), agent history.Agent) { byAgent[agent.ID] = registration{list, agent} }

// List finds the conversations. It reads indexes, but no conversation.
func List(ctx context.Context, options Options) *history.Catalog {
	catalog, reader := history.NewCatalog(), history.NewReader(ctx, history.Handlers{})
	for _, names := range registry.Agents() {
		r, saves := byAgent[names.ID]
		if saves && (len(options.Agents) == 0 || slices.Contains(options.Agents, names.ID)) {
			r.agent.Name = names.Name
			r.list(&lister{
				Catalog: catalog, Options: options, ctx: ctx, agent: &r.agent, home: agents.Home(names.ID, options.Places),
				reader: reader, refused: map[string]bool{}, taken: map[string]bool{},
			})
		}
	}
	slices.SortFunc(catalog.Conversations, func(a, b *history.Conversation) int {
		return cmp.Or(cmp.Compare(a.Agent.ID, b.Agent.ID), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Path(), b.Path()))
	})
	slices.SortStableFunc(catalog.Shared, func(a, b *history.Conversation) int { return cmp.Compare(a.Agent.ID, b.Agent.ID) })
	return catalog
}

var plainWord = lazy.Regexp(`^\w[\w.-]*$`)

// command puts an ID, which comes from a file, into a line that people paste into a shell.
func command(program, id, in string) string {
	if !plainWord().MatchString(id) {
		return ""
	}
	return "run " + program + " " + id + in
}

// openAndRename is the advice of a CLI that has /rename, given the command that opens the conversation.
func openAndRename(open string) history.Advice {
	if open == "" {
		return history.Advice{}
	}
	return history.Advice{Open: open, Rename: open + " and type /rename"}
}
