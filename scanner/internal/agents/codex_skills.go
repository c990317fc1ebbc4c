package agents

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

// skills adds those of a folder. All that share a name are listed, so none has a rank.
func (c *codexSettings) skills(s *site, dir string) {
	const deepest = 6
	s.skills(dir, skillForm{read: c.readSkill, takes: func(folder string, _ bool) bool { return strings.Count(folder, "/") < deepest }})
}

func (c *codexSettings) readSkill(s *site, it *item) {
	h, obstacle := it.yamlHeader(func(line string) string {
		return quoteIf(line, func(_, value string) bool {
			isOddList := strings.ContainsAny(value[:1], "[{@`") && !markdown.IsMapping("a: "+value)
			return !strings.ContainsAny(value[:1], `"'|>`) && (isOddList || strings.Contains(value, ": "))
		})
	})
	if bom := (header{*it.doc.Frontmatter}).quirk("bom"); bom != nil && it.doc.Frontmatter.State != markdown.Absent {
		obstacle = trippedBy(bom)
	}
	if _, err := s.Store.Source.Readlink(it.path); err == nil { // it follows only links to folders
		obstacle = &facts.Obstacle{Cause: "link", Detail: "its " + skillFile + " is a link"}
	}
	switch obstacle = cmp.Or(obstacle, codexRefusal(h)); {
	case c.isOff(s, it):
		it.block("disabled", "skills.config switches it off", "")
	case obstacle != nil:
		it.refuse(obstacle)
	case c.listsNoSkills:
		it.byHandOnly("skills.include_instructions is false")
	case s.forbidsImplicitUse(filepath.Dir(it.path)):
		it.byHandOnly("allow_implicit_invocation is false")
	}
}

func codexRefusal(h header) *facts.Obstacle {
	for _, quirk := range h.Quirks {
		if quirk.Kind == "repeated-key" && slices.Contains([]string{"name", "description", "metadata"}, quirk.Key) {
			return trippedBy(&quirk)
		}
	}
	name, isText := h.Fields["name"].(string)
	switch {
	case h.Fields["description"] == nil:
		return lacks("description")
	case !is[string](h.Fields["description"]):
		return badValue("description", "is not text")
	case !isText && h.Fields["name"] != nil:
		return badValue("name", "is not text")
	case utf8.RuneCountInString(name) > longestSkillName:
		return badValue("name", "is longer than 64 characters")
	case h.Fields["metadata"] != nil && !is[map[string]any](h.Fields["metadata"]):
		return badValue("metadata", "is not a set of keys")
	}
	return nil
}

// isOff says whether the last of the user's switches that names a skill, by its name or its SKILL.md, turns it off.
func (c *codexSettings) isOff(s *site, it *item) (off bool) {
	for _, entry := range c.skillSwitches {
		entry, _ := entry.(map[string]any)
		path, _ := entry["path"].(string)
		if inHome, found := strings.CutPrefix(path, "~/"); found {
			path = filepath.Join(s.Store.Home, inHome)
		}
		if entry["name"] == it.Name || path != "" && s.Store.Source.Resolved(memory.Join(s.home(), path)) == it.doc.Disk {
			off = entry["enabled"] == false
		}
	}
	return off
}

func (s *site) forbidsImplicitUse(skill string) bool {
	const name = "agents/openai.yaml"
	if !s.Store.Has(skill, name, s.scope) {
		return false
	}
	var file struct {
		Policy struct {
			Implicit *bool `yaml:"allow_implicit_invocation"`
		}
	}
	doc := s.resource(filepath.Join(skill, name))
	return doc != nil && yaml.Unmarshal([]byte(doc.Text), &file) == nil && file.Policy.Implicit != nil && !*file.Policy.Implicit
}
