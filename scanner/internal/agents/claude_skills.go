package agents

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

// claudeHeader reads frontmatter as Claude Code does: when it is not YAML, the values that hold a mark are quoted.
func claudeHeader(it *item) (header, *facts.Obstacle) {
	h, obstacle := it.yamlHeader(func(line string) string {
		rest := strings.TrimLeft(line, "\t")
		return quoteIf(strings.Repeat("  ", len(line)-len(rest))+rest, func(key, value string) bool {
			isPlainKey := !strings.ContainsFunc(key, func(r rune) bool { return !isASCIIWord(r) && r != '-' })
			isQuoted := strings.ContainsAny(value[:1], `"'`) && value[0] == value[len(value)-1]
			isList := value[0] == '[' && markdown.IsMapping(line)
			return isPlainKey && !isQuoted && !isList && (strings.ContainsAny(value, "{}[]*&#!|>%@`") || strings.Contains(value, ": "))
		})
	})
	// Unlike most parsers, its own wants the further lines of a quoted value indented.
	for _, key := range h.Keys {
		if strings.IndexAny(key.Raw, `"'`) == 0 && strings.Count(key.Raw, key.Raw[:1]) == 1 {
			lines := strings.Split(it.doc.Text[:it.doc.BodyStart], "\n")
			if next := lines[min(key.Line, len(lines)-1)]; next != "" && next == strings.TrimLeft(next, " \t") {
				return header{}, badValue(key.Name, "goes on in a line that is not indented")
			}
		}
	}
	return h, obstacle
}

// skills adds the skills and commands of a folder of its own. A skill beats a command, the user's the project's, and a deeper one a higher.
func (c *claudeSettings) skills(s *site, dir string) {
	const userSkill, projectSkill, command = 1, 1000, 2000
	rank := userSkill
	if s.scope == facts.ScopeWorkspace {
		rank = projectSkill - len(chain(s.folder))
	}
	s.skills(filepath.Join(dir, "skills"), skillForm{
		rank: rank, own: "synced", dotted: true,
		takes: func(folder string, _ bool) bool { return folder != "." && !strings.Contains(folder, "/") },
		read: func(s *site, it *item) {
			it.Name = filepath.Base(filepath.Dir(it.path))
			s.claudeScope(it, c.list(s, it))
		},
	})
	dir = filepath.Join(dir, "commands")
	for _, file := range s.files(dir, ".md") {
		name, _ := memory.Below(dir, file.Path)
		isInSkill := path.Dir(name) != "." && s.Store.Has(filepath.Dir(file.Path), skillFile, s.scope)
		if isInSkill && file.Name != skillFile || !strings.HasSuffix(name, ".md") {
			s.resource(file.Path)
		} else if it := s.command(file.Path); it != nil {
			it.Name = strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(name, "/"+skillFile), ".md"), "/", ":")
			it.Activation, it.Obstacle, it.rank, it.reach = facts.OnDemand, nil, rank+command, notFromAbove
			c.list(s, it)
		}
	}
}

// list works out what the model is told of a skill or command. Without a description, that is the body's first line.
func (c *claudeSettings) list(s *site, it *item) header {
	h, obstacle := claudeHeader(it)
	description, isText := h.Fields["description"].(string)
	if !isText && h.Fields["description"] != nil {
		obstacle = badValue("description", "is not text")
	}
	byHand, _ := h.Fields["disable-model-invocation"].(string)
	switch override := c.overrides[it.Name]; {
	case override.value == "off":
		it.switchOff("disabled", "skillOverrides switches it off", override.scope)
	case override.value == "name-only":
		it.byHandOnly("skillOverrides lists its name alone")
	case override.value == "user-invocable-only", slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(byHand)):
		it.byHandOnly(calledByName)
	case obstacle != nil && obstacle.Cause != "no-metadata":
		it.Activation, it.Obstacle = facts.Manual, obstacle // it is listed, but by some other words than its description
	case it.Kind == facts.KindSkill:
		it.Obstacle = obstacle
	}
	if it.Activation != facts.OnDemand {
		it.rank = 0 // what is not listed takes no other's place in the list
	}
	when, _ := h.Fields["when_to_use"].(string)
	it.list(cmp.Or(description, it.firstLine())+when, s.limit(limitDescriptionCharacters, s.scope))
	return h
}

// claudeScope keeps a skill with "paths" out of the list until the agent works on such a file.
func (s *site) claudeScope(it *item, h header) {
	base := s.Store.Start
	if s.scope == facts.ScopeWorkspace && !within(s.start, s.folder) {
		it.keepForVisit() // a skill that is found on the way is listed whatever its paths, or its name
		base = s.dir
	}
	if it.Activation != facts.OnDemand || !s.claudePaths(it, h, base) {
		return
	}
	switch {
	case s.ForFile == "":
		it.Activation = facts.OnGlob
	case !it.forFile:
		it.Activation, it.why = facts.Manual, "its paths do not match the file"
	}
	it.forFile = false
}
