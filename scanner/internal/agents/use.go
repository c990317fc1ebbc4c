package agents

import (
	"slices"
	"strings"

	"agy-audit/scanner/facts"
)

// loadAll loads each agent that is named or found.
func (l *layout) loadAll(result *Result) {
	var notTheTeams []*agent
	for _, a := range newAgents() {
		isUsers := slices.Contains(l.Agents, a.ID) || len(l.Agents) == 0 && (l.detects(a) || l.isMisspelt(a))
		switch {
		case l.Tree == nil || len(l.RepoAgents) == 0:
			if isUsers {
				l.loadAgent(a, result)
			}
		case slices.Contains(l.RepoAgents, a.ID):
			teams := *l
			teams.Global, teams.Agents = l.Global && (isUsers || len(l.Agents) == 0), l.RepoAgents
			teams.loadAgent(a, result)
		case isUsers:
			notTheTeams = append(notTheTeams, a)
		}
	}
	for _, a := range notTheTeams {
		l.loadForHome(a, result)
	}
	if slices.ContainsFunc(result.Agents, func(a facts.Agent) bool { return a.Assumed }) {
		l.noteRoutes()
	}
}

func (l *layout) loadAgent(a *agent, result *Result) {
	(&loader{layout: l, agent: a, result: result, configured: map[string]int{}}).load()
	result.Agents = append(result.Agents, facts.Agent{ID: a.ID, Name: a.Name, Assumed: l.assumes(a)})
}

// loadForHome loads an agent that the repository's config leaves out, since that config has no say in the home.
// The agent's files in the repository are opened too, so that their text is audited, but not how they load.
func (l *layout) loadForHome(a *agent, result *Result) {
	home, project := *l, *l
	home.Tree, project.Global = nil, false
	if l.Global && (len(l.Agents) > 0 || home.detects(a)) {
		home.loadAgent(a, result)
		// It is not what a session in this repository gets, so it is judged and not shown.
		context := &result.Contexts[len(result.Contexts)-1]
		context.Start, context.Entries = false, slices.DeleteFunc(context.Entries, func(e facts.Entry) bool { return e.Activation != facts.Always })
	}
	project.loadAgent(newAgent(a.Agent), &Result{})
	for _, doc := range l.Store.Documents() {
		if doc.Scope != facts.ScopeWorkspace {
			continue
		}
		doc.Readings = slices.DeleteFunc(doc.Readings, func(r facts.Reading) bool { return r.Agent == a.ID })
		if doc.Kind == facts.KindManifest && a.markers == nil {
			doc.Flaws = nil
		}
	}
}

// isMisspelt says whether the repository has a near miss of a name that would show the agent to be in use.
func (l *layout) isMisspelt(a *agent) bool {
	if l.Tree == nil {
		return false
	}
	return slices.ContainsFunc(l.misspellings(l.Store.Root, facts.ScopeWorkspace, a.pitfalls.places), func(miss nearMiss) bool {
		return slices.ContainsFunc(a.markers, func(marker string) bool { return strings.HasPrefix(miss.place, marker) })
	})
}

// assumes says whether an agent is audited for though nobody named it, and nothing shows it to be in use.
func (l *layout) assumes(a *agent) bool {
	signs := a.pitfalls.signs
	return signs != nil && !slices.Contains(l.Agents, a.ID) && !signs(l)
}
