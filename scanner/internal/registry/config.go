package registry

import (
	"slices"
	"sync"

	"agy-audit/scanner/facts"
)

// Config says where an agent keeps its settings and prompts, and what is in them.
type Config struct {
	// Places are tried in order, and the first that has a file describes it.
	Places []Place
	// Plugins are the folders of its installed plugins or extensions.
	Plugins Paths
	// Closed are files of settings that hold its sign-in too. They are listed as not read.
	Closed []string
	// Blankets say what a rule, or a switch as "key=value", lets the agent do unasked.
	// A rule that allows a shell or an interpreter needs no entry.
	Blankets map[string]string
	// ShellTools are the tools whose rules name a command.
	ShellTools []string
	// ExactRules is true when such a rule without a wildcard allows that one command, and not all that start so.
	ExactRules bool
	Off        OffSwitches
	// ProjectVariables hold the project's folder when a hook runs.
	ProjectVariables []string
	// HooksRunBeside is true when a hook starts in the folder of its file, and not in the project.
	HooksRunBeside bool
}

// OffSwitches are settings, each as "key=value", that stop what other files declare.
type OffSwitches struct {
	// Hooks stops all hooks. Plugin ends in the plugin's "name@marketplace", and Project has its folder before the last key.
	Hooks, Plugin, Project string
	// Entry stands in a server, or in a plugin's manifest. ServerList is only a key, with the names of servers.
	Entry, ServerList string
}

// Paths are doublestar patterns, in which no braces hold a "/".
type Paths struct {
	// Project patterns start at any folder of a project, and their first step has no wildcard.
	Project []string
	// Home patterns start at the agent's own folder, or with "~/" at the user's.
	Home []string
	// Plugin patterns start at a plugin's folder.
	Plugin []string
}

// Place is where files of one form are.
type Place struct {
	Paths
	Role   Role
	Syntax Syntax
	// Local is true for a file that is not meant to be committed.
	Local bool
	// Instead is set where the agent does not read the file, and says where it would.
	Instead  string
	Sections []Section
}

// Role is what a file is for.
type Role string

// The roles.
const (
	SettingsFile    Role = "settings"
	HooksFile       Role = "hooks"
	ServersFile     Role = "servers"
	PermissionsFile Role = "permissions"
	ManifestFile    Role = "manifest"
	SubagentFile    Role = "subagent"
	PromptFile      Role = "prompt"
	SkillFile       Role = "skill" // read for what its frontmatter runs and allows
	OtherFile       Role = "other" // searched for secrets and hidden text
)

// Kind returns the kind of the files that have this role.
func (r Role) Kind() facts.Kind {
	switch r {
	case SubagentFile:
		return facts.KindSubagent
	case PromptFile:
		return facts.KindPrompt
	case SkillFile, OtherFile:
		return facts.KindResource
	}
	return facts.KindSettings
}

// Syntax is the language of a file, as its agent reads it.
type Syntax int

// The syntaxes. Text is not parsed.
const (
	Text Syntax = iota
	JSON
	CommentedJSON // with comments, and without trailing commas
	JSONC         // with both
	TOML
	Starlark
	Frontmatter
)

// Section is a part of a file.
type Section struct {
	// Key has a dot between levels, "*" for any name and braces for some. Empty is the whole file, and so is a key
	// that is absent and ends in "|". "**" is every object.
	Key   string
	Holds Content
	// Instead is set where the agent does not read this key, and says where it would.
	Instead string
}

// Content is the form of a section.
type Content int

// The forms.
const (
	Hooks      Content = iota + 1 // by event: groups with a matcher, or bare handlers
	NamedHooks                    // by name: Hooks, and "enabled"
	Servers                       // by name
	RuleLists                     // rules under allow, ask and deny
	Allowed                       // rules such as Tool(target)
	Denied
	AllowedCommands // the first words of commands
	DeniedCommands
	RuleTables // objects with a decision, and a tool or a command's first words
	Switch
	Helper       // a command, as a line or as a list of words
	StrayEvent   // one event's hooks, unless it stands in "hooks"
	StrayServers // a file whose servers belong in "mcpServers"
)

var configByFirstStep = sync.OnceValue(func() map[string][]string {
	return byFirstStep(union(func(a Agent) []string { return a.Config.patterns(true) }))
})

// IsConfigPath says whether a file at this path from a repository's root would hold some
// agent's settings, servers, hooks or permissions. Subagents and prompts count as memory.
func IsConfigPath(file string) bool {
	return anyTail(file, func(first, tail string) bool { return matchesAny(configByFirstStep()[first], tail, false) })
}

// patterns returns those of a project's settings files, or those of its other files.
func (c Config) patterns(settings bool) (all []string) {
	for _, place := range c.Places {
		if (place.Role.Kind() == facts.KindSettings) != settings {
			continue
		}
		all = slices.Concat(all, place.Project)
		for _, plugin := range c.Plugins.Project {
			for _, pattern := range place.Plugin {
				all = append(all, plugin+"/"+pattern)
			}
		}
	}
	return all
}
