// Package registry answers what every layer asks about the agents: who they are, and which
// folders, files and variables are theirs.
//
// It holds no list. Each agent's file in package agents registers itself at start-up, as image
// formats do, so a test that needs the answers must import that package.
package registry

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"
)

// Agent is the names by which an agent is known. Paths have "/".
type Agent struct {
	ID, Name string
	// Order is its position in reports, from 1. Those with none follow, by ID.
	Order int
	// Rules are the files to which "move" may give text, the best first. "*" stands for a new name, and "~/" for the home.
	Rules []string
	// Folders are its own folders in a project. Nobody starts a session inside one.
	Folders []string
	// Homes are its own folders at the top of the user's home.
	Homes []string
	// Variables change what it loads, or where it keeps its conversations.
	Variables []string
	// SignInFiles are the names of the files that hold its credentials. They are never opened.
	SignInFiles []string
	// Memory has a doublestar pattern for each memory file that it has in a project, by which one that
	// is gone is known in git. A pattern holds in any folder, or with a leading "/" in the root alone.
	// Its first step has no wildcard.
	Memory []string
	// Names are path.Match patterns for the names that mark a file as its memory wherever it lies.
	Names []string
	// Config has its settings, subagents, commands and plugins.
	Config Config
	// Hook is where "hook install" writes. It is empty for an agent that takes no hook of ours.
	Hook HookFiles
}

// HookFiles are one file below the agent's own folder in the home, and one below a project's root.
type HookFiles struct{ Home, Project string }

var (
	agents  []Agent
	wasRead atomic.Bool
)

// Register adds an agent. Call it from an init function.
func Register(agent Agent) {
	if wasRead.Load() {
		panic("registry: a package asked about the agents before " + agent.ID + " was registered; it must ask at first use")
	}
	agents = append(agents, agent)
	slices.SortFunc(agents, func(a, b Agent) int {
		return cmp.Or(cmp.Compare(cmp.Or(a.Order, math.MaxInt), cmp.Or(b.Order, math.MaxInt)), cmp.Compare(a.ID, b.ID))
	})
}

// Agents returns the agents in order. The caller must not change them.
func Agents() []Agent {
	wasRead.Store(true)
	return agents
}

// IsID says whether a word in lower case is an agent's ID.
func IsID(word string) bool {
	return slices.ContainsFunc(Agents(), func(a Agent) bool { return a.ID == word })
}

// Variables returns the environment variables of all agents, sorted.
func Variables() []string { return union(func(a Agent) []string { return a.Variables }) }

func union(field func(Agent) []string) (all []string) {
	for _, agent := range Agents() {
		all = append(all, field(agent)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
