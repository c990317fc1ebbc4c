package agents

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
)

var copilotName = lazy.Regexp(`^[A-Za-z0-9][\w.: -]*$`)

// Of two skills with one name, that in the earlier of these places wins, and then the deeper one.
const (
	copilotGitHubRank = 1000 * (iota + 1)
	copilotAgentsRank
	copilotClaudeRank
	copilotUserRank
	copilotCommandRank
)

func (c *copilotSettings) skills(s *site, dir string, rank int) {
	if s.scope == facts.ScopeWorkspace {
		rank -= len(chain(s.folder))
	}
	s.skills(dir, skillForm{rank: rank, read: c.readSkill, takes: func(_ string, inSkill bool) bool { return !inSkill }})
}

// commands adds Claude Code's, which it lists as skills.
func (c *copilotSettings) commands(s *site, dir string) {
	for _, file := range s.Store.List(dir, s.scope) {
		if file.IsDir || !hasEnding(file.Name, []string{".md"}) {
			continue
		}
		if it := s.command(file.Path); it != nil {
			it.Name, it.rank = cmp.Or(it.field("name"), it.Name), copilotCommandRank-len(chain(s.folder))
			it.Activation, it.Obstacle = facts.OnDemand, nil
			c.readSkill(s, it)
		}
	}
}

func (c *copilotSettings) readSkill(_ *site, it *item) {
	it.reach = notFromAbove
	it.listing = len(it.Name) + len(cmp.Or(it.field("description"), it.firstLine()))
	h, obstacle := it.yamlHeader(nil)
	if obstacle == nil || obstacle.Cause == "no-metadata" && it.Kind != facts.KindSkill {
		obstacle = copilotRefusal(h, it.Name)
	}
	switch {
	case slices.Contains(c.disabled, it.Name):
		it.block("disabled", "disabledSkills names it", "")
	case obstacle != nil:
		it.refuse(obstacle)
	case it.flag("disable-model-invocation"):
		it.byHandOnly(calledByName)
	}
}

// copilotRefusal holds each key that it knows to its type.
func copilotRefusal(h header, name string) *facts.Obstacle {
	if quirk := h.quirk("repeated-key"); quirk != nil {
		return trippedBy(quirk)
	}
	for _, key := range h.Keys {
		value, isText := h.text(key.Name)
		switch key.Name {
		case "name", "description", "argument-hint", "allowed-tools":
			if !isText && (key.Name != "allowed-tools" || !strings.HasPrefix(key.Raw, "[") && !is[[]any](h.Fields[key.Name])) {
				return badValue(key.Name, "is not text")
			}
		case "user-invocable", "disable-model-invocation":
			if isText || !strings.EqualFold(value, "true") && !strings.EqualFold(value, "false") {
				return badValue(key.Name, "is not true or false")
			}
		}
		if key.Name == "name" {
			name = value
		}
	}
	switch description, _ := h.text("description"); {
	case len(name) > longestSkillName:
		return badValue("name", "is longer than 64 characters")
	case !copilotName().MatchString(name):
		return badValue("name", "is not ASCII letters and digits, with . _ - : or spaces between")
	case len(utf16.Encode([]rune(description))) > longestDescription:
		return badValue("description", "is longer than 1,024 characters")
	}
	return nil
}
