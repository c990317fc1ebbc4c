package facts

// Prose is what the wording of memory files and proposals shows.
type Prose struct {
	Repeats      []Repeat      `json:"repeats,omitempty"`
	Conflicts    []Conflict    `json:"conflicts,omitempty"`
	Deadlines    []Deadline    `json:"deadlines,omitempty"`
	ProjectClues []ProjectClue `json:"project_clues,omitempty"`
	// DoubtedClues are the further clues, against which their wording argues.
	DoubtedClues []DoubtedClue `json:"doubted_clues,omitempty"`
	// Proposals are the latest revisions, newest first.
	Proposals []Proposal `json:"proposals,omitempty"`
}

// Passage is a place in a file, with the first words that stand there.
type Passage struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Excerpt string `json:"excerpt"`
}

// Repeat is text that loads more than once in one context.
type Repeat struct {
	// Passage is the text's first place, in the order of loading.
	Passage
	Copies []Copy `json:"copies"`
	// Agents load the first place together with a copy.
	Agents []string `json:"agents"`
}

// Copy is all that one file repeats of another, or of itself. It lies at the longest passage.
type Copy struct {
	Passage
	Passages int `json:"passages"`
	// Bytes is what deleting the passages would save. ProseBytes leaves out
	// headings, code, boilerplate and lone short lines.
	Bytes      int `json:"bytes"`
	ProseBytes int `json:"prose_bytes"`
	// Whole is true when the file holds next to nothing else.
	Whole bool `json:"whole"`
	// OwnBytes is what else such a file holds.
	OwnBytes int `json:"own_bytes,omitempty"`
}

// Conflict is a demand and a ban on one thing that load in one context.
type Conflict struct {
	// Passage is the sentence that loads later, and Other the one that loads first.
	Passage
	Other  Passage  `json:"other"`
	Agents []string `json:"agents"`
}

// Deadline is a date until which a rule says that it holds, past or not.
type Deadline struct {
	Path string `json:"path"`
	Span
	// LastDay is the latest day that the wording can mean, as 2006-01-02.
	LastDay string `json:"last_day"`
	Excerpt string `json:"excerpt"`
	// HasSequel is true when the rule goes on to say what holds afterwards.
	HasSequel bool `json:"has_sequel"`
}

// ProjectClue is a sign that text which reaches every project is about one.
type ProjectClue struct {
	Passage
	// Kind is path, script, name or identifier when exactly one of the person's projects has it, part-of-name
	// for a longer name that is built on a project's, and subsection under a heading that names one. With no
	// project to prove it, it is source-path, local-path (./dir/name), own-folder (one that starts paths on several
	// lines), relative-path, saved-detail (a name in a saved memory), statement, mention ("in this repo") or work-log.
	Kind string `json:"kind"`
	// Section is the heading above, and SectionLine its line; 0 before any heading.
	Section     string `json:"section"`
	SectionLine int    `json:"section_line"`
	// Project is the folder of the project that has the path, script or name.
	Project string `json:"project,omitempty"`
	// Target is the global file that the text is proposed for, when Path is a proposal.
	Target string `json:"target,omitempty"`
}

// DoubtedClue is a clue with what argues against it.
type DoubtedClue struct {
	ProjectClue
	// Cues holds, sorted, some of: destination, every-project, example, framework, hedged,
	// negated, personal, placeholder, pointer, tree, and weak for a sign that habits show too.
	Cues []string `json:"cues"`
}

// Proposal is a /learn proposal.
type Proposal struct {
	Path    string `json:"path"`
	Title   string `json:"title,omitempty"`
	AgeDays int    `json:"age_days"`
	// Workspace is the folder that its relative targets start from, if that is known.
	Workspace string `json:"workspace,omitempty"`
	// Tracked is true when git tracks the file.
	Tracked bool `json:"tracked"`
	// Reviewed marks the proposal that was asked for, which is judged whatever its age.
	Reviewed bool     `json:"reviewed"`
	Targets  []Target `json:"targets"`
}

// TargetState says how far a proposed change could be followed.
type TargetState string

// The states of a target.
const (
	TargetPending TargetState = "pending" // the file does not yet hold the text
	TargetApplied TargetState = "applied"
	TargetNoText  TargetState = "no-text"
	TargetUnknown TargetState = "unknown"
)

// Target is a memory file that a proposal would change.
type Target struct {
	// Path is the file as reports name it, or as the proposal does when it is not on this machine.
	// It is "~/.gemini/" when the proposal asks for global scope and names no file.
	Path string `json:"path"`
	// Line is where the proposal names it.
	Line  int         `json:"line"`
	State TargetState `json:"state"`
	// Why says what keeps the state unknown.
	Why string `json:"why,omitempty"`
	// Global is true for a file that reaches every project.
	Global bool `json:"global"`
	// Effect is set when the target is pending.
	Effect *Effect `json:"effect,omitempty"`
}

// Effect is what would follow if a change were applied as written.
type Effect struct {
	// Agent is the one whose loading was modelled. It may be in use in the proposal's workspace only.
	Agent     string `json:"agent"`
	AgentName string `json:"agent_name"`
	Creates   bool   `json:"creates"`
	// AddedBytes is the growth of the file, and is negative when it shrinks.
	AddedBytes int        `json:"added_bytes"`
	Activation Activation `json:"activation"`
	Obstacle   *Obstacle  `json:"obstacle,omitempty"`
	// Undescribed is true when the agent picks such a file by its description, and it would have none.
	Undescribed bool `json:"undescribed"`
	// Cut is set when the file would grow, and be over the agent's limit.
	Cut *Cut `json:"cut,omitempty"`
	// Before and After are the always-on text of the context, without the change and with it.
	Before Load `json:"before"`
	After  Load `json:"after"`
	// Demoted are the files that the change would put over the budget.
	Demoted []string `json:"demoted,omitempty"`
	// Repeats and Conflicts pair lines of the proposal with what already loads.
	Repeats   []Overlap `json:"repeats,omitempty"`
	Conflicts []Overlap `json:"conflicts,omitempty"`
}

// Load is the size of what is always on in a context.
type Load struct {
	Bytes int `json:"bytes"`
	// LimitBytes is absent for an agent with no known total.
	LimitBytes    int `json:"limit_bytes,omitempty"`
	BytesPerToken int `json:"bytes_per_token"`
}

// Overlap is a line of a proposal and the passage that it repeats or contradicts.
type Overlap struct {
	Line  int     `json:"line"`
	Other Passage `json:"other"`
}
