package cleanup

import (
	"cmp"
	"fmt"
	"slices"

	"agy-audit/internal/bulk"
	"agy-audit/internal/gaps"
	"agy-audit/internal/loosening"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// Audit is one scan and the verdicts on it.
type Audit struct {
	Inventory *facts.Inventory
	Outcome   finding.Outcome
	// Policies are those that ran.
	Policies []finding.Policy
	// RepoPolicies and HomePolicies are the IDs of those that judged the repository, and the rest.
	RepoPolicies, HomePolicies []string
	// Name labels the repository in place of its folder's name, and Path says where it is.
	Name, Path string
	// These are the settings that narrowed the scan.
	Agents, RepoAgents, Exclude, RepoExclude []string
	// Flags go into the report's commands.
	Flags map[string]string
}

// Assemble makes the report of one audit.
func Assemble(a Audit) *Report {
	inventory := a.Inventory
	r := &Report{Date: inventory.Today, Agents: agentNames(inventory)}
	if inventory.Workspace != nil {
		a.Name = cmp.Or(a.Name, inventory.Workspace.Name)
		r.Repositories = []Repository{{Name: a.Name, Path: a.Path, Coverage: a.coverage(true)}}
	} else {
		a.Name = ""
	}
	if slices.ContainsFunc(inventory.Scopes, func(s facts.Scope) bool { return s != facts.ScopeWorkspace }) {
		r.Home = a.coverage(false)
	}
	r.Findings = a.attribute(finding.Fold(a.Outcome.Active))
	r.Secrets = a.secrets(r.Findings)
	r.Contexts = a.contexts()
	r.Conversations = a.conversations(r.Findings)
	r.Skills = a.skills(r.Findings)
	for _, gap := range gaps.Untold(inventory.Gaps, a.Outcome.Active, a.Policies) {
		r.Gaps = append(r.Gaps, Gap{Repository: a.owner(gap.Path), Gap: gap})
	}
	r.Notices = a.notices()
	r.finish()
	return r
}

// Unaudited makes the report of a project that could not be audited, to be merged with others.
func Unaudited(name, path, problem string) *Report {
	return &Report{Repositories: []Repository{{Name: name, Path: path, Problem: problem}}}
}

// owner gives the repository that a path belongs to, or "" for the home folder.
func (a Audit) owner(path string) string {
	if (finding.Place{Path: path}).InRepo() {
		return a.Name
	}
	return ""
}

func (a Audit) coverage(ofRepository bool) *Coverage {
	inventory := a.Inventory
	c := &Coverage{Scopes: inventory.Scopes, Policies: orEmpty(a.HomePolicies), Agents: a.Agents, Exclude: a.Exclude, Flags: a.Flags}
	for _, file := range inventory.Files {
		if file.Problem == nil && (file.Scope == facts.ScopeWorkspace) == ofRepository {
			c.Files++
		}
	}
	for _, f := range a.attribute(slices.Concat(a.Outcome.Hidden, a.folded())) {
		if (f.Repository != "") == ofRepository {
			c.Hidden = append(c.Hidden, f.Fingerprint)
		}
	}
	for _, missing := range inventory.MissingEvidence {
		c.MissingEvidence = append(c.MissingEvidence, missing.Kind)
	}
	if ofRepository && len(a.RepoAgents) > 0 {
		c.Agents = a.RepoAgents
	}
	if ofRepository {
		c.Policies, c.Exclude = orEmpty(a.RepoPolicies), slices.Concat(a.Exclude, a.RepoExclude)
	} else if totals := inventory.HistoryTotals; totals != nil {
		c.ConversationsLeftOut = totals.Elsewhere + totals.Older + totals.Excluded
		c.DismissedOnDisk = a.dismissedOnDisk()
	}
	if w := inventory.Workspace; w != nil && w.Start != "." {
		c.Start = w.Start
	}
	return c
}

// folded returns the findings that are told within another. An earlier report may list them, and they are not fixed.
func (a Audit) folded() (found []finding.Finding) {
	for i, leader := range finding.Leaders(a.Outcome.Active) {
		if leader != i {
			found = append(found, a.Outcome.Active[i])
		}
	}
	return found
}

// attribute gives each finding its scope, and its repository unless it is the home folder's alone.
func (a Audit) attribute(found []finding.Finding) []Finding {
	scopes := map[string]facts.Scope{}
	for _, file := range a.Inventory.Files {
		scopes[file.Path] = file.Scope
	}
	roles := map[string]finding.Role{}
	for _, policy := range a.Policies {
		roles[policy.ID] = policy.Role
	}
	findings := make([]Finding, len(found))
	bulk.Each(len(found), func(i int) {
		f := &findings[i]
		f.Finding = found[i]
		f.Scope, f.role = cmp.Or(scopes[f.Path], facts.ScopeGlobal), roles[f.Policy]
		switch {
		case f.inHistory():
			f.Scope = facts.ScopeHistory
		case f.InRepo():
			f.Scope = facts.ScopeWorkspace
		}
		if f.Scope == facts.ScopeWorkspace || f.spansScopes() {
			f.Repository = a.Name
		}
	})
	return findings
}

func (a Audit) notices() []Notice {
	var notices []Notice
	for _, missing := range a.Inventory.MissingEvidence {
		notices = append(notices, Notice{a.Name, missing.Message})
	}
	for _, message := range append(loosening.Sentences(a.Outcome.Loosened, a.Inventory.ExcludedFiles), a.Outcome.Notices...) {
		notices = append(notices, Notice{a.Name, message})
	}
	if count := a.dismissedOnDisk(); count > 0 {
		notices = append(notices, Notice{Message: fmt.Sprintf(
			`Conversations on disk still hold %s. "agy-audit redact --dismissed" overwrites every copy.`, text.Count(count, "dismissed secret"))})
	}
	if hint := telemetryHint(a.Inventory); hint != "" {
		notices = append(notices, Notice{Message: hint})
	}
	return notices
}

// telemetryHint says where to look when the files do not tell. Antigravity keeps
// the setting with the account, so an absent key proves nothing.
func telemetryHint(inventory *facts.Inventory) string {
	const agent = "antigravity"
	i := slices.IndexFunc(inventory.Agents, func(a facts.Agent) bool { return a.ID == agent })
	onDisk := slices.ContainsFunc(inventory.Settings, func(s facts.Setting) bool { return s.Agent == agent && s.Topic == "telemetry" })
	if i < 0 || onDisk || !slices.Contains(inventory.Scopes, facts.ScopeGlobal) {
		return ""
	}
	return fmt.Sprintf("No telemetry setting of %s is on disk, so it may be on or off. Look in the agent's own settings; "+
		"the CLI reads enableTelemetry from ~/.gemini/antigravity-cli/settings.json.", inventory.Agents[i].Name)
}

func agentNames(inventory *facts.Inventory) map[string]string {
	names := map[string]string{}
	for _, c := range inventory.Conversations {
		names[c.Agent] = c.AgentName
	}
	for _, agent := range inventory.Agents {
		names[agent.ID] = agent.Name
	}
	return names
}

// finish orders the report, works out its actions, and leaves no list null in JSON.
func (r *Report) finish() {
	r.Version = Version
	bulk.SortStable(r.Findings, func(a, b *Finding) int { return cmp.Compare(Rank(a.Severity), Rank(b.Severity)) })
	r.orderSecrets()
	slices.SortStableFunc(r.Contexts, func(a, b Context) int {
		return cmp.Or(cmp.Compare(b.Percent(), a.Percent()), cmp.Compare(b.Tokens, a.Tokens))
	})
	r.recordRoles(r.Findings)
	r.addCommands()
	r.Actions = r.plan()
	r.Findings, r.Secrets, r.Contexts = orEmpty(r.Findings), orEmpty(r.Secrets), orEmpty(r.Contexts)
	r.Conversations, r.Gaps, r.Repositories = orEmpty(r.Conversations), orEmpty(r.Gaps), orEmpty(r.Repositories)
}

// Updated gives a report that the first release saved as this one would have made it, and any other as it is.
func (r *Report) Updated() *Report {
	if r.Roles != nil {
		return r
	}
	updated := *r
	updated.Findings, updated.Secrets = slices.Clone(r.Findings), slices.Clone(r.Secrets)
	updated.Contexts, updated.Repositories = slices.Clone(r.Contexts), slices.Clone(r.Repositories)
	updated.Notices = slices.Clone(r.Notices)
	updated.finish()
	return &updated
}

// Rank orders the severities, worst first from 0. It is -1 for an unknown one.
func Rank(severity finding.Severity) int {
	return slices.Index(finding.Severities(), severity)
}

func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
