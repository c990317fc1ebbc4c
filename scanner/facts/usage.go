package facts

// SkillUse is what a skill costs, and what the conversations of all agents show of its use.
type SkillUse struct {
	Path string `json:"path"`
	Name string `json:"name"`
	// Agents are the IDs of those that can use it.
	Agents []string `json:"agents"`
	// Bytes and Tokens are what its listing costs on every turn, in the agent where it costs most. They are 0 if none lists it.
	Bytes  int `json:"bytes"`
	Tokens int `json:"tokens"`
	// Uses counts the turns that used it. LastUse is the day of the last, if that was recorded.
	Uses    int    `json:"uses"`
	LastUse string `json:"last_use,omitempty"`
	// Conversations counts those that had the skill as it is now, and whose steps were read. Forks, copies
	// and subagents count with their origin. The first began on the day Since, Days ago.
	Conversations int    `json:"conversations"`
	Since         string `json:"since,omitempty"`
	Days          int    `json:"days"`
	// Unreadable counts those that may have had it, and whose steps could not be read or were excluded.
	Unreadable int `json:"unreadable"`
	// UsableElsewhere is true for a global skill when the conversations of other projects were left out.
	UsableElsewhere bool `json:"usable_elsewhere,omitempty"`
}

// CompactedInstruction is a standing instruction that was typed before a summary took the place of its turn.
type CompactedInstruction struct {
	// Text is the sentence as it was typed, redacted.
	Text string `json:"text"`
	// Conversations counts the unrelated ones in which that happened. The rest is about the first.
	Conversations int    `json:"conversations"`
	Workspace     string `json:"workspace,omitempty"`
	// Typed and Compaction are the two places.
	Typed      InstructionPlace `json:"typed"`
	Compaction InstructionPlace `json:"compaction"`
	// Probable is true where the agent's record does not tell a compaction from other summaries.
	Probable bool `json:"probable,omitempty"`
	// HeldBy is the memory file that says it and loads by itself, if any. Cause is looked for only without one.
	HeldBy string            `json:"held_by,omitempty"`
	Cause  *InstructionCause `json:"cause,omitempty"`
}

// InstructionCause is a rule on the subject of a typed instruction that does not spare typing it.
type InstructionCause struct {
	// Kind is opposite, or unloaded for a rule that says the same and does not reach the model.
	Kind string `json:"kind"`
	Path string `json:"path"`
	Line int    `json:"line"`
	// Text is the rule's sentence, redacted.
	Text string `json:"text"`
	// AgentName names an agent in which it was typed, and Why a short phrase on why the rule does not load there.
	AgentName string `json:"agent_name,omitempty"`
	Why       string `json:"why,omitempty"`
}
