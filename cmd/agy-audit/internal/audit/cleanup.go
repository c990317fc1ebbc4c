package audit

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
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
	if name == "" || !t.WorkspaceOnly() { // else it was made in CI, whose folders no reader has
		audit.Flags = t.placeFlags()
	}
	return cleanup.Assemble(audit)
}

func isOwnHome(home string) bool {
	own, _ := os.UserHomeDir()
	return filepath.Clean(own) == filepath.Clean(home)
}

// WriteCommand quotes a command that writes. It names any home but the user's own, which it would otherwise change.
func WriteCommand(home string, arguments ...string) string {
	if arguments = append([]string{"agy-audit"}, arguments...); !isOwnHome(home) {
		arguments = append(arguments, "--home", home)
	}
	return `"` + text.CommandLine(append(arguments, "--write")...) + `"`
}

// placeFlags gives the flags with which a command in another folder sees what this audit saw.
func (t *Target) placeFlags() map[string]string {
	flags := map[string]string{"gemini-dir": t.Options.GeminiDir, "secret-rules": t.Options.RulesFile, "agent": strings.Join(t.Options.Agents, ",")}
	if !isOwnHome(t.Options.Home) {
		flags["home"] = t.Options.Home
	}
	if given := t.request.Flags["config"]; len(given) > 0 {
		flags["config"] = t.Settings.Absolute(given[0])
	}
	maps.DeleteFunc(flags, func(_, value string) bool { return value == "" })
	for name, value := range flags {
		flags[name] = filepath.ToSlash(value)
	}
	return flags
}

// fromHome names a folder as reports do: from "~" where it can.
func (t *Target) fromHome(dir string) string {
	if name, ok := config.Below(config.ResolveLinks(t.Options.Home), dir); ok {
		return path.Join("~", name)
	}
	return filepath.ToSlash(dir)
}
