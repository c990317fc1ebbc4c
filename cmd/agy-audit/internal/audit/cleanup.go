package audit

import (
	"path"
	"path/filepath"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/internal/cleanup"
)

// Assemble gives an audit the form of a cleanup report. name, if given, labels the repository.
func (r *Result) Assemble(name string) *cleanup.Report {
	t := &r.target
	audit := cleanup.Audit{
		Inventory: r.Inventory, Outcome: r.Outcome, Policies: r.Policies, Name: name,
		Agents: t.Options.Agents, RepoAgents: t.Options.RepoAgents, Exclude: t.Options.Exclude, RepoExclude: t.Options.RepoExclude,
	}
	for _, policy := range r.Policies {
		repo, outside := t.runsOn(r.policies, policy)
		if repo {
			audit.RepoPolicies = append(audit.RepoPolicies, policy.ID)
		}
		if outside {
			audit.HomePolicies = append(audit.HomePolicies, policy.ID)
		}
	}
	if name == "" {
		audit.Path = t.fromHome(t.Root)
	}
	return cleanup.Assemble(audit)
}

// fromHome names a folder as reports do: from "~" where it can.
func (t *Target) fromHome(dir string) string {
	if name, ok := config.Below(config.ResolveLinks(t.Options.Home), dir); ok {
		return path.Join("~", name)
	}
	return filepath.ToSlash(dir)
}
