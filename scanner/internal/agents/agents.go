// Package agents models where each coding agent looks and what it loads.
// An agent is one file, which registers its names and its way of loading.
package agents

import (
	"maps"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// agent is how one agent loads its files. It is made anew for each load, since it gathers the agent's settings.
type agent struct {
	facts.Agent
	// limits are the defaults that a config may override.
	limits map[string]int
	// home finds its own folder among the user's files.
	home func(memory.Places) string
	// markers are the names in a project folder that show the agent to be in use. An agent with none always is.
	markers []string
	// homeMarkers are the same among the user's files. Nil takes home for the one marker.
	homeMarkers func(memory.Places) []string
	// shared are further names that it reads in a project folder.
	shared []string
	// reachesDown is true when working on a file loads the instructions of that file's folder.
	reachesDown bool
	includes    includeForm
	// imports is set when includes are bare.
	imports *importForm
	// wasRun is true when its rules were learned by running it, which leaves no doubt of a name's case, of a tie or of its limits.
	wasRun bool
	// dropsComments is true when block HTML comments do not reach the model.
	dropsComments bool
	pitfalls      pitfalls

	// configure reads the agent's settings. It runs for the home, then for each folder from the root to the start.
	configure func(*site)
	// global and folder add the files of the home, and of one project folder.
	global, folder func(*site)
	// settle applies what depends on the other files of a context.
	settle func(*loader, []*item)
}

var constructors = map[string]func() *agent{}

// register is called by each agent's file, and is the only way in which an agent becomes known.
func register(names registry.Agent, construct func() *agent) {
	registry.Register(names)
	constructors[names.ID] = construct
}

func newAgents() (all []*agent) {
	for _, named := range All() {
		all = append(all, newAgent(named))
	}
	return all
}

func newAgent(named facts.Agent) *agent {
	a := constructors[named.ID]()
	a.Agent = named
	if room := a.pitfalls.listing.characters; room > 0 {
		a.limits[limitListingCharacters] = room
	}
	return a
}

// All lists the agents that are modelled.
func All() (all []facts.Agent) {
	for _, a := range registry.Agents() {
		all = append(all, facts.Agent{ID: a.ID, Name: a.Name})
	}
	return all
}

// Limits returns the default limits, by agent ID and name.
func Limits() map[string]map[string]int {
	limits := map[string]map[string]int{}
	for _, a := range newAgents() {
		limits[a.ID] = map[string]int{}
		maps.Copy(limits[a.ID], a.limits)
	}
	return limits
}

// Home returns an agent's own folder among the user's files.
func Home(id string, places memory.Places) string { return constructors[id]().home(places) }

// Request says what to load.
type Request struct {
	Store *memory.Store
	// Tree is nil when the workspace is not to be read.
	Tree   *memory.Tree
	Global bool
	// Agents are IDs. Empty means those that are detected.
	Agents []string
	// RepoAgents, if any, take their place for the repository's files.
	RepoAgents []string
	// Limits override the defaults, and RepoLimits override those for the repository's files.
	Limits, RepoLimits map[string]map[string]int
	// StartOnly leaves out the folders below the start.
	StartOnly bool
	// ForFile is relative to the repository's root.
	ForFile string
	// WholeSkill reads every file below the start, which is a skill, a pack of skills or a plugin to vet.
	WholeSkill bool
}

// Result is what the agents load. The files themselves are in the store, with their readings.
type Result struct {
	Agents   []facts.Agent
	Contexts []facts.Context
	Settings []facts.Setting
	Gaps     []facts.Gap
}

// Load reads the files of every agent in use, and works out its contexts.
func Load(request Request) Result {
	var result Result
	layout := newLayout(request)
	if layout.loadAll(&result); len(result.Agents) > 0 {
		(&loader{layout: layout, agent: newAgent(result.Agents[0]), result: &result}).openLooseSkill()
	}
	return result
}
