package cleanup

import (
	"cmp"
	"fmt"
	"slices"

	"agy-audit/internal/text"
)

// Skill is what a skill costs, and what the conversations show of its use by all agents together.
type Skill struct {
	Repository string `json:"repository,omitempty"`
	Name       string `json:"name"`
	Path       string `json:"path"`
	// Agents are the IDs of those that can use it.
	Agents []string `json:"agents"`
	// Tokens estimates what its listing costs on every turn, in the agent where it costs most.
	Tokens int `json:"tokens"`
	// Uses counts the turns that used it. LastUse is the day of the last, if that was recorded.
	Uses    int    `json:"uses"`
	LastUse string `json:"last_use,omitempty"`
	// Conversations counts those that could have used it, the first of them on the day Since.
	// Unreadable counts those that may have, but do not show it.
	Conversations int    `json:"conversations"`
	Since         string `json:"since,omitempty"`
	Unreadable    int    `json:"unreadable,omitempty"`
	// Unused is true when a policy says so. A young skill with no use is not.
	Unused bool `json:"unused,omitempty"`
}

// NoUse says how far a skill without uses was looked for, as a lower-case phrase with no full stop.
func (s Skill) NoUse() string {
	words := "no use seen in " + text.Count(s.Conversations, "conversation")
	if s.Since != "" {
		words += " since " + s.Since
	}
	return fmt.Sprintf("%s, %d unreadable", words, s.Unreadable)
}

// skills takes a finding that would save tokens, and whose key is a skill's name, for the verdict that it is unused.
func (a Audit) skills(findings []Finding) (skills []Skill) {
	unused := map[[2]string]bool{}
	for _, f := range findings {
		if f.Action() == SaveTokens {
			unused[[2]string{f.Path, f.Key}] = true
		}
	}
	for _, in := range a.Inventory.SkillUses {
		skills = append(skills, Skill{
			Repository: a.owner(in.Path), Name: in.Name, Path: in.Path, Agents: in.Agents, Tokens: in.Tokens, Uses: in.Uses, LastUse: in.LastUse,
			Conversations: in.Conversations, Since: in.Since, Unreadable: in.Unreadable, Unused: unused[[2]string{in.Path, in.Name}],
		})
	}
	return orderSkills(skills)
}

func orderSkills(skills []Skill) []Skill {
	slices.SortStableFunc(skills, func(a, b Skill) int {
		switch {
		case a.Unused == b.Unused:
			return cmp.Or(cmp.Compare(b.Tokens, a.Tokens), cmp.Compare(a.Name, b.Name))
		case a.Unused:
			return -1
		}
		return 1
	})
	return skills
}
