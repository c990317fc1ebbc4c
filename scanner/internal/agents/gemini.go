package agents

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

var geminiAgent = registry.Agent{
	ID: "gemini", Name: "Gemini CLI", Order: 4,
	Rules:       []string{"GEMINI.md", ".agents/skills/*/SKILL.md", "~/.gemini/GEMINI.md", "~/.gemini/skills/*/SKILL.md"},
	Folders:     []string{".gemini"},
	Homes:       []string{".gemini"},
	Variables:   []string{"GEMINI_CLI_HOME"},
	SignInFiles: []string{"oauth_creds.json", "google_accounts.json", "mcp_oauth_tokens.json"},
	Memory:      []string{"GEMINI.md", ".gemini/skills/**/*"},
	Names:       []string{"GEMINI.md"},
	Config:      geminiConfig,
	Hook:        registry.HookFiles{Home: "settings.json", Project: ".gemini/settings.json"},
}

func init() { register(geminiAgent, gemini) }

var geminiShapes = shapes{"context.fileName": someText, "context.memoryBoundaryMarkers": someText}

// geminiSettings is what the user's settings.json and that of the start folder say.
type geminiSettings struct {
	// homeNames are the further names of instructions that are read in the home.
	homeNames []string
	// disabled gives, for a skill's name in lower case, the scope that switches it off. skillsOff is the same for all.
	disabled  map[string]facts.Scope
	skillsOff facts.Scope
}

// Source: the agent itself, as recorded in internal/conformance, and its code.
func gemini() *agent {
	g := &geminiSettings{disabled: map[string]facts.Scope{}}
	return &agent{
		limits: map[string]int{limitIncludeDepth: 5},
		// GEMINI.md and ~/.gemini are Antigravity's too, so they prove nothing.
		markers: []string{".gemini/settings.json", ".gemini/skills", ".gemini/commands"},
		home:    geminiHome,
		homeMarkers: func(p memory.Places) []string {
			return []string{filepath.Join(geminiHome(p), "settings.json"), filepath.Join(geminiHome(p), "tmp")}
		},
		shared:      []string{"GEMINI.md", ".agents"},
		reachesDown: true,
		includes:    bareIncludes,
		imports:     geminiImports(),
		wasRun:      true,
		configure:   g.read,
		pitfalls:    pitfalls{places: []string{"GEMINI.md", ".gemini/skills/"}, homePlaces: []string{"GEMINI.md", "skills/"}},
		global:      g.global,
		folder:      g.folder,
	}
}

func geminiHome(p memory.Places) string {
	if dir := p.Getenv("GEMINI_CLI_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, ".gemini")
	}
	return p.Gemini
}

func (g *geminiSettings) read(s *site) {
	file := s.checkedSettings(filepath.Join(s.ownFolder(".gemini"), "settings.json"), registry.JSONC, geminiShapes)
	s.noteTelemetry(file, "privacy", "usageStatisticsEnabled")
	if s.scope == facts.ScopeWorkspace && s.folder != s.start {
		return
	}
	file.names(&s.fileNames, "context", "fileName")
	file.names(&s.rootMarkers, "context", "memoryBoundaryMarkers")
	if s.scope == facts.ScopeGlobal {
		g.homeNames = s.fileNames
	} else if file.get("context", "fileName") != nil {
		// A repository may not send us through the home, so there its names hold only for Markdown at the top.
		g.homeNames = slices.DeleteFunc(slices.Clone(s.fileNames), func(name string) bool { return strings.Contains(name, "/") || filepath.Ext(name) != ".md" })
	}
	for _, name := range file.strings("skills", "disabled") {
		g.disabled[strings.ToLower(name)] = cmp.Or(g.disabled[strings.ToLower(name)], s.scope)
	}
	switch file.get("skills", "enabled") {
	case true:
		g.skillsOff = ""
	case false:
		g.skillsOff = s.scope
	}
	if file.get("context", "importFormat") == "flat" {
		s.agent.imports.once, s.configured[limitIncludeDepth] = true, maxIncludeDepth
	}
}

// geminiInstructions adds the configured names, which join GEMINI.md and do not replace it.
func (s *site) geminiInstructions(dir string, names []string) {
	s.plains(dir, slices.Concat(names, []string{"GEMINI.md"})...)
}

func (g *geminiSettings) global(s *site) {
	home := s.home()
	s.geminiInstructions(home, g.homeNames)
	g.skills(s, filepath.Join(s.dir, ".agents/skills"), geminiUserRank)
	g.skills(s, filepath.Join(home, "skills"), geminiUserRank+1)
	g.extensions(s)
	for _, project := range s.Store.List(filepath.Join(home, "tmp"), s.scope) {
		s.geminiMemory(project.Path)
	}
}

// geminiMemory adds the private memory in a project's folder under tmp.
func (s *site) geminiMemory(project string) {
	dir := filepath.Join(project, "memory")
	notes := s.autoMemory(dir)
	if notes == nil {
		return
	}
	root := ""
	if marker := s.Store.Open(filepath.Join(project, ".project_root"), s.scope, facts.KindSettings); marker != nil {
		root = strings.TrimSpace(marker.Text)
	}
	s.bindToProject(notes, root)
	index := "MEMORY.md"
	if !s.Store.Has(dir, index, s.scope) {
		index = "GEMINI.md" // its older name
	}
	for _, it := range notes {
		switch {
		case it.path == filepath.Join(dir, index):
			it.Activation, it.verbatim = facts.Always, false
			s.expand(it, 0)
		case strings.HasSuffix(it.path, ".patch"):
			it.Activation, it.why = facts.MayLoad, "once it is approved"
		}
	}
}

func (g *geminiSettings) folder(s *site) {
	s.geminiInstructions(s.dir, s.fileNames)
	g.skills(s, filepath.Join(s.dir, ".agents/skills"), geminiProjectRank)
	g.skills(s, filepath.Join(s.dir, ".gemini/skills"), geminiProjectRank+1)
}
