package history

// ActKind is something that a conversation did which outlasts its step.
type ActKind int

// The kinds of act.
const (
	// SkillCalled is the model's doing, and SkillTyped the person's, with which a turn starts.
	SkillCalled ActKind = iota + 1
	SkillTyped
	// SkillRead and SkillWritten are done to a skill's file with an ordinary tool.
	SkillRead
	SkillWritten
	// Compacted says that a summary took the place of the earlier turns.
	Compacted
	ProbablyCompacted
)

// Act is a use of a skill, or a compaction. Nothing in it is masked.
type Act struct {
	Kind ActKind
	// Skill is the name that was called, and Path the skill's file, with "/". Either may be empty.
	Skill, Path string
	// ID, if set, is the same wherever one file repeats the act.
	ID string
}

// WantsActs says whether it is worth picking out the acts. Only the cleanup report needs them.
func (r *Reader) WantsActs() bool { return r.WantsText() && r.handlers.Act != nil }

// Did passes on the acts of one record.
func (r *Reader) Did(acts []Act, f *File, locate Locator) {
	for _, act := range acts {
		r.handlers.Act(act, f, locate(nil))
	}
}

// ShowsActs says whether its steps were read, so that an act would have been seen.
func (c *Conversation) ShowsActs() bool {
	steps, _ := c.Steps()
	return steps > 0 && c.WasRead() && (c.Record == nil || !c.Record.failed || len(c.LogSteps) > 0)
}
