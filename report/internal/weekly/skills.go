package weekly

import (
	"cmp"
	"fmt"
	"strings"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/report/internal/view"
)

// skillRow words one skill for a table.
type skillRow struct {
	cleanup.Skill
	Where, AgentNames string
}

func (v summary) SkillRows() []skillRow {
	return view.Map(v.Skills, func(s cleanup.Skill) skillRow {
		return skillRow{s, v.Where(s.Repository, finding.Place{Path: s.Path}), strings.Join(view.Map(s.Agents, v.agentName), ", ")}
	})
}

// SkillsIntro says what the table holds, and what the unused skills cost.
func (v summary) SkillsIntro() string {
	const intro = "A skill's name and description cost tokens on every turn, whether or not it is used."
	unused, tokens := 0, 0
	for _, s := range v.Skills {
		if s.Unused {
			unused, tokens = unused+1, tokens+s.Tokens
		}
	}
	if unused == 0 {
		return intro
	}
	return fmt.Sprintf("%s Unused: %s, ~%s in all.", intro, text.Count(unused, "skill"), text.Count(tokens, "token"))
}

// LastUseWords is the day of the last use, or how far one was looked for.
func (s skillRow) LastUseWords() string {
	if s.Uses == 0 {
		return s.NoUse()
	}
	return cmp.Or(s.LastUse, unknownDay)
}

// LastUseKey sorts a skill with no use before all days. It is empty if the day is not known.
func (s skillRow) LastUseKey() string {
	if s.Uses == 0 {
		return "0"
	}
	return strings.ReplaceAll(s.LastUse, "-", "")
}

// Use is used, unused, or "no use seen" where no policy has drawn that conclusion.
func (s skillRow) Use() string {
	switch {
	case s.Unused:
		return "unused"
	case s.Uses == 0:
		return "no use seen"
	}
	return "used"
}
