package agents

import (
	"cmp"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

var antigravityAgent = registry.Agent{
	ID: "antigravity", Name: "Antigravity", Order: 1,
	Rules:       []string{".agents/rules/*.md", "~/.gemini/config/rules/*.md"},
	Folders:     customFolders,
	Homes:       []string{".gemini"},
	Variables:   []string{"GEMINI_HOME"},
	SignInFiles: []string{"antigravity-oauth-token", "acp_token.json", "jetski-standalone-oauth-token"},
	Memory: slices.Concat(
		instructionsNames,
		[]string{"learning_proposal.md", "user_prefs.json"},
		inEach(customFolders, "{rules,rule,skills,workflows}/**/*", "{rules,skills,workflows,plugins,agents}.json", "*.md", "{agents,plugins}/**/*.md"),
		inEach(customFolders, "plugins/*/{rules,skills}/**/*", "plugins/*/{rules,skills,agents}.json", "plugins/**/plugin.json"),
		// People put these where it does not look.
		[]string{"/ANTIGRAVITY.md", ".gemini/rules/**/*.md", ".antigravity/rules/**/*.md", ".antigravity/rules.md"},
	),
	Names:  instructionsNames,
	Config: antigravityConfig,
	Hook:   registry.HookFiles{Home: "config/hooks.json", Project: ".agents/hooks.json"},
}

func init() { register(antigravityAgent, antigravity) }

const limitWorkflowCharacters = "workflow_characters"

// In a clash of names the first of these wins.
const (
	rankCLI = iota + 1
	rankPersonal
	rankWorkspace
	rankGlobal
	rankLegacy
	rankWorkflow
)

var (
	// customFolders are the current name of the customization folder, and the older ones that are still read.
	customFolders     = []string{".agents", ".agent", "_agents", "_agent"}
	instructionsNames = []string{"AGENTS.md", "GEMINI.md"}
)

// inEach returns the patterns below each of the folders.
func inEach(folders []string, patterns ...string) (all []string) {
	for _, folder := range folders {
		all = append(all, folder+"/{"+strings.Join(patterns, ",")+"}")
	}
	return all
}

func isInstructionsName(name string) bool { return slices.Contains(instructionsNames, name) }

func antigravity() *agent {
	return &agent{
		limits: map[string]int{
			limitFileBytes:          24_000, // antigravity.google/docs, rules, November 2026
			limitBudgetTokens:       20_000, // the same page; since CLI 1.2.7
			limitBytesPerToken:      3,      // measured by a third party on CLI 1.4.12, October 2026
			limitWorkflowCharacters: 12_000, // antigravity.google/docs, workflows, November 2026
			limitIncludeDepth:       maxIncludeDepth,
		},
		home:      func(p memory.Places) string { return p.Gemini },
		shared:    slices.Concat(instructionsNames, customFolders, []string{".gemini", ".antigravity", "ANTIGRAVITY.md"}),
		includes:  linkedIncludes,
		configure: antigravitySettings,
		pitfalls:  antigravityPitfalls(),
		global:    antigravityGlobal,
		folder:    antigravityFolder,
	}
}

func antigravitySettings(s *site) {
	if s.scope != facts.ScopeGlobal {
		return
	}
	for _, name := range []string{"antigravity-cli/settings.json", "config/config.json"} {
		file := s.settings(filepath.Join(s.Store.Gemini, name), registry.JSONC)
		for _, key := range []string{"enableTelemetry", "telemetryEnabled"} {
			s.noteTelemetry(file, key)
			for _, section := range slices.Sorted(maps.Keys(file.values)) {
				s.noteTelemetry(file, section, key)
			}
		}
	}
}

func antigravityGlobal(s *site) {
	at := func(name string) string { return filepath.Join(s.Store.Gemini, name) }
	s.antigravityInstructions(s.Store.Gemini)
	s.customFolder(at("config"), at("config"), rankGlobal)
	cli, others := s.hasRun("antigravity-cli"), s.hasRun("antigravity", "antigravity-ide")
	s.skillsOfOneForm("antigravity-cli/skills", rankCLI, "CLI only", others && !cli)
	s.skillsOfOneForm("skills", rankCLI, "CLI only", others && !cli)
	s.skillsOfOneForm("antigravity/skills", rankLegacy, "IDE only", cli && !others)
	s.skillsOfOneForm("antigravity/global_skills", rankLegacy, "older IDE only", cli && !others)
	for _, dir := range []string{"config", "antigravity", "antigravity-cli"} {
		s.ruleFolder(at(dir+"/global_workflows"), facts.KindWorkflow, s.workflow)
	}
	for _, dir := range []string{"rules", "antigravity-cli/rules"} {
		for _, file := range s.files(at(dir), ".md") {
			s.suspect(file.Path, facts.KindRule, "folder", "the current documentation does not list this folder", at("config/rules/"+file.Name))
		}
	}
	for _, entry := range s.Store.List(s.Store.Gemini, s.scope) {
		if entry.IsDir && strings.HasPrefix(entry.Name, "antigravity") {
			s.knowledge(filepath.Join(entry.Path, "knowledge"))
		}
	}
}

func antigravityFolder(s *site) {
	s.antigravityInstructions(s.dir)
	for _, name := range customFolders {
		s.customFolder(filepath.Join(s.dir, name), s.dir, rankWorkspace)
	}
	if s.folder == "." {
		s.personalFolder()
		s.misplace(filepath.Join(s.dir, "ANTIGRAVITY.md"), facts.KindInstructions, "file-name", "no file of this name is read", filepath.Join(s.dir, "AGENTS.md"))
	}
	for _, dir := range []string{".gemini/rules", ".antigravity/rules"} {
		for _, file := range s.files(filepath.Join(s.dir, dir), ".md") {
			s.misplace(file.Path, facts.KindRule, "folder", "rules are not read from "+dir, filepath.Join(s.dir, ".agents/rules", file.Name))
		}
	}
	s.misplace(filepath.Join(s.dir, ".antigravity/rules.md"), facts.KindRule, "folder", "nothing is read from .antigravity", filepath.Join(s.dir, "AGENTS.md"))
}

// personalFolder adds the folder that a repository keeps for one of its people.
func (s *site) personalFolder() {
	for _, name := range localNames(s.settings(filepath.Join(s.dir, ".gemini/config.json"), registry.JSONC).strings("personal_customization_dir")) {
		login := cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"))
		if account, err := user.Current(); login == "" && err == nil {
			login = account.Username
		}
		dir := filepath.Join(s.dir, strings.ReplaceAll(name, "{user}", login))
		s.customFolder(filepath.Join(dir, ".agents"), dir, rankPersonal)
	}
}

// customFolder adds a .agents folder or its global twin. Paths in its manifests start at base.
func (s *site) customFolder(dir, base string, rank int) {
	entries := s.Store.List(dir, s.scope)
	if entries == nil {
		return
	}
	s.antigravityInstructions(dir)
	s.parts(dir, base, skillForm{rank: rank})
	s.foldersInRules(dir)
	s.ruleFolder(filepath.Join(dir, "workflows"), facts.KindWorkflow, s.workflow)
	s.manifest(filepath.Join(dir, "workflows.json"), base, markdownItems(facts.KindWorkflow, s.workflow))
	for _, entry := range s.Store.List(filepath.Join(dir, "plugins"), s.scope) {
		s.plugin(entry.Path, rank)
	}
	s.manifest(filepath.Join(dir, "plugins.json"), base, itemKind{
		is:  func(e memory.Entry) bool { return e.IsDir && s.pluginManifest(e.Path) != "" },
		add: func(path string) { s.plugin(path, rank) },
	})
	for _, entry := range slices.Concat(entries, s.Store.List(filepath.Join(dir, "rule"), s.scope)) {
		s.strayRule(dir, entry)
	}
}

// parts adds what customization folders and plugins have in common.
func (s *site) parts(dir, base string, form skillForm) {
	s.ruleFolder(filepath.Join(dir, "rules"), facts.KindRule, s.antigravityRule)
	s.manifest(filepath.Join(dir, "rules.json"), base, markdownItems(facts.KindRule, s.antigravityRule))
	s.antigravitySkills(filepath.Join(dir, "skills"), form, "")
	s.manifest(filepath.Join(dir, "skills.json"), base, itemKind{
		of: facts.KindSkill,
		is: func(e memory.Entry) bool {
			return e.Name == skillFile || e.IsDir && s.Store.Has(e.Path, skillFile, s.scope)
		},
		add: func(path string) { s.skill(filepath.Join(strings.TrimSuffix(path, skillFile), skillFile), form) },
	})
	for _, subagent := range s.files(filepath.Join(dir, "agents"), ".md") {
		s.resource(subagent.Path)
	}
	s.manifest(filepath.Join(dir, "agents.json"), base, itemKind{
		of: facts.KindResource,
		is: func(e memory.Entry) bool {
			return isMarkdownItem(e) || e.IsDir && s.Store.Has(e.Path, "agent.md", s.scope)
		},
		add: func(path string) {
			if s.Store.Has(path, "agent.md", s.scope) {
				path = filepath.Join(path, "agent.md")
			}
			s.resource(path)
		},
	})
}

// foldersInRules sends the skills and workflows that lie below the rules folder to their own, and not up among the rules.
func (s *site) foldersInRules(dir string) {
	rules := filepath.Join(dir, "rules")
	for _, it := range s.items {
		name, _ := memory.Below(rules, it.path)
		if first, _, _ := strings.Cut(name, "/"); it.Obstacle != nil && it.Obstacle.Cause == "subfolder" && (first == "workflows" || first == "skills") {
			it.block("folder", first+" are not read from the rules folder", s.Store.Name(filepath.Join(dir, name), s.scope))
		}
	}
}

// strayRule notes Markdown beside the rules folder that was meant to load.
func (s *site) strayRule(dir string, entry memory.Entry) {
	if entry.IsDir || !hasEnding(entry.Name, []string{".md"}) || isInstructionsName(entry.Name) || memory.IsProposal(entry.Name) {
		return
	}
	exact := strings.ToUpper(stem(entry.Name)) + ".md"
	switch doc := s.resource(entry.Path); {
	case doc == nil || doc.Problem != nil:
	case isInstructionsName(exact):
		s.suspect(entry.Path, facts.KindInstructions, "file-name", "its name is not exactly "+exact, filepath.Join(dir, exact))
	case slices.Contains(triggers, (&item{doc: doc}).field("trigger")):
		s.misplace(entry.Path, facts.KindRule, "folder", "it is not in the rules folder", filepath.Join(dir, "rules", entry.Name))
	}
}

func (s *site) antigravityInstructions(dir string) {
	for _, it := range s.plains(dir, instructionsNames...) {
		it.cutBytes(s.limit(limitFileBytes, s.scope))
	}
}

func (s *site) antigravityRule(path string) {
	add := s.triggered
	// In a rules folder these need no trigger: documented for plugins, and relied on elsewhere.
	if isInstructionsName(filepath.Base(path)) {
		if doc := s.resource(path); doc != nil && (doc.Problem != nil || doc.Frontmatter.Fields["trigger"] == nil) {
			add = s.plain
		}
	}
	if it := add(path); it != nil {
		it.Expects.MostBytes = s.limit(limitFileBytes, s.scope)
		it.cutBytes(s.limit(limitFileBytes, s.scope))
		if it.Activation == facts.Manual {
			it.why = "when mentioned; never in the CLI"
		}
	}
}

func (s *site) antigravitySkills(dir string, form skillForm, why string) {
	for _, it := range s.skills(dir, form) {
		it.why = why
		it.cutBytes(s.limit(limitFileBytes, s.scope))
	}
}

func (s *site) workflow(path string) {
	if it := s.command(path); it != nil {
		it.why, it.rank, it.Expects.Description = "deprecated, may not run", rankWorkflow, true
		it.cutCharacters(s.limit(limitWorkflowCharacters, s.scope))
	}
}

func (s *site) pluginManifest(dir string) string {
	for _, name := range []string{".antigravity-plugin/plugin.json", "plugin.json", ".gemini-plugin/plugin.json"} {
		if s.Store.Has(dir, name, s.scope) {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// plugin counts a plugin as switched on unless its manifest says otherwise: where the
// person's own choice is stored is not known.
func (s *site) plugin(dir string, rank int) {
	var manifest struct{ Disabled bool }
	path := s.pluginManifest(dir)
	if path != "" {
		s.decode(path, facts.KindManifest, registry.JSON, &manifest)
	}
	first := len(s.items)
	s.parts(dir, dir, skillForm{rank: rank, prefix: filepath.Base(dir) + ":"})
	if !s.Store.Has(dir, "rules", s.scope) {
		for _, name := range instructionsNames {
			s.misplace(filepath.Join(dir, name), facts.KindInstructions, "folder", "a plugin's top folder is not read", filepath.Join(dir, "rules/AGENTS.md"))
		}
	}
	for _, it := range s.items[first:] {
		it.plugin, it.why = filepath.Base(dir), cmp.Or(it.why, "if the plugin is on")
		if manifest.Disabled {
			it.block("disabled", "its plugin is disabled", "")
		} else if path == "" && it.Obstacle == nil {
			it.block("no-manifest", "its plugin has no plugin.json", s.Store.Name(filepath.Join(dir, "plugin.json"), s.scope))
		}
	}
}

// knowledge adds every text file of a knowledge store, since its layout is not documented.
func (s *site) knowledge(dir string) {
	for _, file := range s.Store.Walk(dir, s.scope) {
		switch {
		case hasEnding(file.Name, []string{".lock", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".webm", ".mp4", ".ds_store"}):
		case s.Store.OpenIfText(file.Path, s.scope, facts.KindKnowledge) != nil:
			// An item's own JSON files describe it to the agent's program, and are not sent as they stand.
			if !hasEnding(file.Name, []string{".json"}) || filepath.Dir(filepath.Dir(file.Path)) != dir && filepath.Dir(file.Path) != dir {
				s.add(file.Path, facts.KindKnowledge, facts.MayLoad)
			}
		case !s.Store.Excludes(file.Path, s.scope):
			s.addGap(s.Store.InHome(file.Path), "binary", "a knowledge item that is not text")
		}
	}
}
