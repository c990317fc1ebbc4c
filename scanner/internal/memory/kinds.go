package memory

import "agy-audit/scanner/facts"

// Instructs says whether files of a kind tell an agent how to behave.
func Instructs(kind facts.Kind) bool {
	switch kind {
	case facts.KindInstructions, facts.KindRule, facts.KindInclude, facts.KindAutoMemory, facts.KindSkill, facts.KindWorkflow,
		facts.KindSubagent, facts.KindPrompt:
		return true
	}
	return false
}
