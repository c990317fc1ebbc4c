package agents

import (
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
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
}

func init() { register(geminiAgent, gemini) }

var (
	geminiImport = lazy.Regexp(`^[./A-Za-z]`)
	geminiShapes = shapes{"context.fileName": someText, "context.memoryBoundaryMarkers": someText}
)

// geminiSettings is what the user's own settings.json says.
type geminiSettings struct {
	// fileNames are kept apart from the loader's, since a repository may not choose what is read in the home.
	fileNames []string
}

// Source: google-gemini/gemini-cli, docs and code, August 2026.
func gemini() *agent {
	g := &geminiSettings{}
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
		importable:  geminiImport,
		configure:   g.read,
		global:      g.global,
		folder:      geminiFolder,
	}
}

func geminiHome(p memory.Places) string {
	if dir := p.Getenv("GEMINI_CLI_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, ".gemini")
	}
	return p.Gemini
}

func (g *geminiSettings) read(s *site) {
	file := s.checkedSettings(filepath.Join(s.ownFolder(".gemini"), "settings.json"), commentedJSON, geminiShapes)
	s.noteTelemetry(file, "privacy", "usageStatisticsEnabled")
	file.names(&s.fileNames, "context", "fileName")
	file.names(&s.rootMarkers, "context", "memoryBoundaryMarkers")
	if s.scope == facts.ScopeGlobal {
		g.fileNames = s.fileNames
	}
}

// geminiInstructions adds the configured names, which join GEMINI.md and do not replace it.
func (s *site) geminiInstructions(dir string, names []string) {
	s.plains(dir, slices.Concat(names, []string{"GEMINI.md"})...)
}

func (g *geminiSettings) global(s *site) {
	home := s.home()
	s.geminiInstructions(home, g.fileNames)
	s.skills(filepath.Join(s.dir, ".agents/skills"), skillForm{needs: needsBoth, rank: 3})
	s.skills(filepath.Join(home, "skills"), skillForm{needs: needsBoth, rank: 4})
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
			it.Activation = facts.Always
		case strings.HasSuffix(it.path, ".patch"):
			it.Activation, it.why = facts.MayLoad, "once it is approved"
		}
	}
}

func geminiFolder(s *site) {
	s.geminiInstructions(s.dir, s.fileNames)
	s.skills(filepath.Join(s.dir, ".agents/skills"), skillForm{needs: needsBoth, rank: 1})
	s.skills(filepath.Join(s.dir, ".gemini/skills"), skillForm{needs: needsBoth, rank: 2})
}
