package agents

import (
	"path/filepath"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/registry"
)

// When a header is not YAML it is searched line by line, so these are all that a skill needs.
var (
	geminiName        = lazy.Regexp(`(?im)^[ \t]*name[ \t]*:(.*)`)
	geminiDescription = lazy.Regexp(`(?im)^[ \t]*description[ \t]*:`)
	geminiNameMarks   = lazy.Regexp(`[:\\/<>*?"|]`)
)

// The project's skills beat the user's, and those an extension's. In each, .agents beats .gemini.
const (
	geminiProjectRank = 1 + 2*iota
	geminiUserRank
	geminiExtensionRank
)

func (g *geminiSettings) skills(s *site, dir string, rank int) {
	s.skills(dir, skillForm{
		rank: rank, read: g.readSkill, own: "node_modules",
		takes: func(folder string, _ bool) bool { return !strings.Contains(folder, "/") },
	})
}

func (g *geminiSettings) readSkill(s *site, it *item) {
	if s.scope == facts.ScopeWorkspace {
		it.reach = notFromAbove | notFromBelow
	}
	text, obstacle := it.headerText()
	if obstacle == nil && (it.field("name") == "" || it.field("description") == "") {
		match := geminiName().FindStringSubmatch(text)
		switch {
		case match == nil && it.field("name") == "":
			obstacle = &facts.Obstacle{Cause: "metadata", Key: "name", Detail: "it has no name"}
		case !geminiDescription().MatchString(text) && it.field("description") == "":
			obstacle = lacks("description")
		case it.field("name") == "":
			it.Name = strings.Trim(match[1], " \t\"'")
		}
	}
	it.Name = geminiNameMarks().ReplaceAllString(it.Name, "-")
	switch {
	case g.skillsOff != "":
		it.switchOff("disabled", "skills.enabled is false", g.skillsOff)
	case g.disabled[strings.ToLower(it.Name)] != "":
		it.switchOff("disabled", "skills.disabled names it", g.disabled[strings.ToLower(it.Name)])
	case obstacle != nil:
		it.refuse(obstacle)
	}
}

// extensions adds the instructions and skills of the user's extensions.
func (g *geminiSettings) extensions(s *site) {
	dir := filepath.Join(s.home(), "extensions")
	switches := s.settings(filepath.Join(dir, "extension-enablement.json"), registry.JSON)
	for _, entry := range s.Store.List(dir, s.scope) {
		manifest := s.settings(filepath.Join(entry.Path, "gemini-extension.json"), registry.JSON)
		name, _ := manifest.get("name").(string)
		if name == "" || manifest.get("version") == nil {
			continue
		}
		first, names := len(s.items), []string{"GEMINI.md"}
		manifest.names(&names, "contextFileName")
		s.plains(entry.Path, names...)
		g.skills(s, filepath.Join(entry.Path, "skills"), geminiExtensionRank)
		off := isSwitchedOffIn(filepath.ToSlash(s.Store.Start)+"/", switches.strings(name, "overrides"))
		for _, it := range s.items[first:] {
			if it.why = "from the extension " + name; off {
				it.block("disabled", "the extension "+name+" is switched off here", "")
			}
		}
	}
}

// isSwitchedOffIn says whether the last of an extension's switches that covers a folder starts with "!".
func isSwitchedOffIn(folder string, switches []string) (off bool) {
	for _, written := range switches {
		path, disables := strings.CutPrefix(written, "!")
		if above, andBelow := strings.CutSuffix(path, "*"); strings.TrimSuffix(path, "/")+"/" == folder || andBelow && strings.HasPrefix(folder, above) {
			off = disables
		}
	}
	return off
}
