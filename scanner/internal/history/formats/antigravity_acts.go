package formats

import (
	"github.com/tidwall/gjson"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/history"
)

// firstCompaction is the step from which a checkpoint probably is one. Even a chat of one line
// gets a checkpoint by step 5, which claims that earlier parts were cut.
const firstCompaction = 30

// invokedSkill matches both forms of the block that Antigravity adds to a prompt which calls a skill.
var invokedSkill = lazy.Regexp(`<SKILL>[^<]{0,200}?(?:invoked the \(|")([\w.:-]+)[)"]`)

func actsInAntigravityLog(kind string, record []byte) []history.Act {
	switch kind {
	case "CHECKPOINT":
		return checkpointAt(gjson.GetBytes(record, "step_index").Int())
	case "USER_INPUT":
		content := gjson.GetBytes(record, "content").Str
		return skillsInAntigravityPrompt(between(content, "USER_REQUEST"), content)
	}
	return skillActs(record, toolsInAntigravityLog)
}

func actsInAntigravityStep(index, kind int64, metadata, payload history.Message) []history.Act {
	switch {
	case kind == stepCheckpoint:
		return checkpointAt(index)
	case kind == stepUserInput: // which field holds the block is not known
		return skillsInAntigravityPrompt(promptInStep(payload), string(payload))
	case !mayUseSkill(payload) && !mayUseSkill(metadata):
		return nil
	}
	return skillActsOf(toolsInAntigravityStep(kind != stepPlannerResponse, metadata, payload))
}

func checkpointAt(step int64) []history.Act {
	if step < firstCompaction {
		return nil
	}
	return []history.Act{{Kind: history.ProbablyCompacted}}
}

func skillsInAntigravityPrompt(typed, whole string) []history.Act {
	acts := typedSkill(typed)
	for _, match := range invokedSkill().FindAllStringSubmatch(whole, -1) {
		acts = append(acts, history.Act{Kind: history.SkillCalled, Skill: match[1]})
	}
	return acts
}
