package facts

// Memory is what the agents keep in files, and how they load it.
type Memory struct {
	// Agents are the agents that were detected or asked for.
	Agents []Agent `json:"agents,omitempty"`
	// Files is an array because OPA checks the fields of array items, not of map values.
	Files    []File    `json:"files"`
	Contexts []Context `json:"contexts,omitempty"`
	Settings []Setting `json:"settings,omitempty"`
}

// Agent is a coding agent in use.
type Agent struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Assumed is true when it was not asked for, and nothing shows it to be in use.
	Assumed bool `json:"assumed,omitempty"`
}

// Kind is the role of a memory file.
type Kind string

// The kinds of memory file.
const (
	KindInstructions Kind = "instructions" // AGENTS.md and its like
	KindRule         Kind = "rule"
	KindSkill        Kind = "skill"
	KindWorkflow     Kind = "workflow"
	KindInclude      Kind = "include"  // known only because another file inlines it
	KindResource     Kind = "resource" // a text file that travels with a skill
	KindKnowledge    Kind = "knowledge"
	KindAutoMemory   Kind = "auto-memory"
	KindProposal     Kind = "proposal"
	KindManifest     Kind = "manifest"
	KindSettings     Kind = "settings"
	KindPreferences  Kind = "preferences"
	KindFolder       Kind = "folder" // only one that could not be listed, or a link to one that is broken
)

// File is one memory file. A file with several names appears once.
type File struct {
	// Path uses "/", and is relative to the repository root or starts with "~/".
	Path  string `json:"path"`
	Scope Scope  `json:"scope"`
	Kind  Kind   `json:"kind"`
	// Bytes is the size on disk.
	Bytes int `json:"bytes"`
	// Aliases are the links that lead to this file.
	Aliases []string `json:"aliases,omitempty"`
	// Link is set when the file is a link that does not work.
	Link *BrokenLink `json:"link,omitempty"`
	// NamedBy is the always-on file or the other tool's link that points to this file or to its folder.
	// It is looked for only when an agent is assumed.
	NamedBy string `json:"named_by,omitempty"`
	// AgeDays counts from the file's own date, which a checkout resets.
	AgeDays int `json:"age_days"`
	// Problem is set when the file could not be read; the text facts are then absent.
	Problem *Problem `json:"problem,omitempty"`
	// Text is the whole file with LF line ends and every secret masked.
	// Settings and resources have none.
	Text string `json:"text,omitempty"`
	// BodyLine is the first line after the frontmatter.
	BodyLine    int          `json:"body_line,omitempty"`
	Frontmatter *Frontmatter `json:"frontmatter,omitempty"`
	// Readings say how each agent in use treats the file.
	Readings []Reading `json:"readings,omitempty"`
	// Flaws are the faults of a manifest or settings file.
	Flaws []Flaw `json:"flaws,omitempty"`
	// Breaks are given for a file that is cut or demoted, from its top.
	Breaks []Break `json:"breaks,omitempty"`

	// Disk and Digest let a fix find the file and notice that it has changed.
	// They stay out of JSON: a digest would let anyone test guesses at a secret.
	Disk   string   `json:"-"`
	Digest [32]byte `json:"-"`
}

// Problem is why a file was not read.
type Problem struct {
	// Cause is binary, too-large, link-loop, broken-link, outside, not-regular, sign-in or unreadable.
	Cause  string `json:"cause"`
	Detail string `json:"detail"`
}

// Flaw is a fault in a file that configures loading.
type Flaw struct {
	// Cause is syntax or names-nothing.
	Cause  string `json:"cause"`
	Line   int    `json:"line,omitempty"`
	Detail string `json:"detail"`
}

// Frontmatter is the header between "---" lines, as a tolerant reader sees it.
type Frontmatter struct {
	// State is absent, valid or invalid.
	State string `json:"state"`
	// Fields holds the top-level keys that have a value: a string, a list or an object.
	// Scalars stay as typed, so true is "true".
	Fields map[string]any `json:"fields"`
	// Keys locates each top-level key, including those with no value.
	Keys []Key `json:"keys,omitempty"`
	// Error is set when State is invalid.
	Error *Quirk `json:"error,omitempty"`
	// Quirks are forms that we read and an agent may not.
	Quirks []Quirk `json:"quirks,omitempty"`
}

// Key is a top-level frontmatter key. Its span is that of the value on the key's line.
type Key struct {
	Name string `json:"name"`
	Span
	// Raw is the value as typed on that line.
	Raw string `json:"raw"`
}

// Quirk is an oddity in frontmatter.
type Quirk struct {
	Kind   string `json:"kind"`
	Line   int    `json:"line"`
	Key    string `json:"key,omitempty"`
	Detail string `json:"detail,omitempty"`
}

// Activation says when a file's text reaches the model.
type Activation string

// The activations.
const (
	Always   Activation = "always"
	OnGlob   Activation = "glob"
	OnDemand Activation = "on-demand"
	Manual   Activation = "manual"
	MayLoad  Activation = "may-load" // the agent's behaviour is not known
	Never    Activation = "never"
)

// Reading is how one agent treats one file.
type Reading struct {
	Agent string `json:"agent"`
	// Kind is the file's role for this agent, which a link can make differ from the file's own.
	Kind       Kind       `json:"kind"`
	Activation Activation `json:"activation"`
	// Obstacle is why the file does not load, or may not.
	Obstacle *Obstacle `json:"obstacle,omitempty"`
	Caveats  []Caveat  `json:"caveats,omitempty"`
	// Link is the path at which the agent finds the file, if that leads through a link.
	Link string `json:"link,omitempty"`
	// Expects is what the agent needs in the frontmatter.
	Expects Expects `json:"expects"`
	// Name is the name by which a skill or workflow is called.
	Name string `json:"name,omitempty"`
	// Bytes is the size of the body with its includes, before any cut.
	Bytes    int       `json:"bytes"`
	Globs    []Glob    `json:"globs,omitempty"`
	Includes []Include `json:"includes,omitempty"`
	Cut      *Cut      `json:"cut,omitempty"`
}

// Obstacle is what keeps an agent from loading a file.
type Obstacle struct {
	// Cause is one of: frontmatter, no-trigger, unknown-trigger, no-globs, no-metadata, metadata, quirk,
	// subfolder, file-name, folder, excluded, disabled, overridden, shadowed, unreadable,
	// link, no-manifest, others-folder, others-name (a place or name that is another agent's).
	Cause string `json:"cause"`
	// Detail is a short phrase, such as "it is in a subfolder".
	Detail string `json:"detail"`
	// Instead is what would load: the nearest trigger, the right place, or the file that wins.
	Instead string `json:"instead,omitempty"`
	// Key is the frontmatter key at fault, and Quirk the kind of quirk that the agent cannot get past.
	Key   string `json:"key,omitempty"`
	Quirk string `json:"quirk,omitempty"`
}

// Expects is an agent's demand on a file's frontmatter.
type Expects struct {
	// Frontmatter is true when the agent reads frontmatter in this file.
	Frontmatter bool `json:"frontmatter"`
	// YAML is true when the agent is thought to read it with a YAML parser.
	YAML bool `json:"yaml"`
	// Tried is true when the agent was run on odd frontmatter, so that a quirk which is no obstacle is harmless.
	Tried bool `json:"tried,omitempty"`
	// List is true when the agent is known to take a YAML list of globs.
	List bool `json:"list"`
	// Triggers are the values of "trigger" that the agent knows, if it needs one.
	Triggers []string `json:"triggers,omitempty"`
	// Description is true when the agent picks this file by its description.
	Description bool `json:"description"`
	// MostBytes is the size past which the agent cuts a rule that loads by itself.
	MostBytes int `json:"most_bytes,omitempty"`
}

// Glob is one pattern of a rule.
type Glob struct {
	Pattern string `json:"pattern"`
	// Key is the frontmatter key that holds it.
	Key string `json:"key"`
	// Matches is absent for a global rule, which serves other projects too.
	Matches *bool `json:"matches,omitempty"`
	// Bracketed is true when the agent takes a list's brackets for part of the pattern.
	Bracketed bool `json:"bracketed,omitempty"`
	// Instead is another spelling that would match, when this one does not.
	Instead string `json:"instead,omitempty"`
}

// Include is a file that the agent inlines.
type Include struct {
	// Path is the file that holds the directive, which may itself be included.
	Path string `json:"path"`
	Span
	// Written is the target as typed, and Target the file that it names.
	Written string `json:"written"`
	Target  string `json:"target"`
	// State is inlined, sized (counted by size, not read), missing, cycle, too-deep, refused (the agent passes
	// over a file that is there), or pointer (the file holds little else, and this agent does not inline the form).
	State string `json:"state"`
	// Refusal says why: start, absolute or no-ending (the path's form), file-type, outside, too-many, excluded,
	// unseen or bom (the agent sees no directive there), or misread (it takes the path for Misread).
	Refusal string `json:"refusal,omitempty"`
	Misread string `json:"misread,omitempty"`
	// Outside is true when a file of the repository names one that is not in it.
	Outside bool `json:"outside,omitempty"`
	// Ignored is true when the file is missing and .gitignore lists it, so each checkout may have its own.
	Ignored bool `json:"ignored,omitempty"`
}

// Cut is where an agent stops reading a file.
type Cut struct {
	// Line is the first line that is lost, whole or in part.
	Line int `json:"line"`
	// ResumeLine is the first whole line of the tail that the agent keeps, if it cuts out the middle.
	ResumeLine int `json:"resume_line,omitempty"`
	// Size and Limit are in Unit: bytes, characters or lines.
	Size  int    `json:"size"`
	Limit int    `json:"limit"`
	Unit  string `json:"unit"`
	// Shared is true when earlier files have used up part of the limit.
	Shared bool `json:"shared"`
	// Certain is false when it is not known what the agent does with such a file.
	Certain      bool     `json:"certain"`
	KeptBytes    int      `json:"kept_bytes"`
	LostLines    int      `json:"lost_lines"`
	LostHeadings []string `json:"lost_headings,omitempty"`
}

// Fate is what becomes of a file in one context.
type Fate string

// The fates.
const (
	FateLoaded   Fate = "loaded"
	FateCut      Fate = "cut"
	FateDemoted  Fate = "demoted"
	FateOnDemand Fate = "on-demand"
	FateMayLoad  Fate = "may-load"
	FateIgnored  Fate = "ignored"
	FateBelow    Fate = "below" // loads only in a session started in its own folder
)

// Context is what one agent loads when started in one folder.
type Context struct {
	Agent string `json:"agent"`
	// Folder is relative to the repository root; "." for the root.
	Folder string `json:"folder"`
	// Start marks the scanned folder's context. It lists every file; the
	// others list only what is always on.
	Start   bool    `json:"start"`
	Entries []Entry `json:"entries"`
	// Bytes is what asks to be always on: after cuts, before demotion.
	Bytes int `json:"bytes"`
	// ListingBytes is what the names and descriptions of ListedSkills skills cost on every turn.
	ListedSkills int `json:"listed_skills"`
	ListingBytes int `json:"listing_bytes"`
	// BytesPerToken turns these sizes into an estimate of tokens.
	BytesPerToken int `json:"bytes_per_token"`
	// Budget is absent for an agent with no known total.
	Budget *Budget `json:"budget,omitempty"`
	// Unbudgeted is true for such an agent.
	Unbudgeted bool `json:"unbudgeted,omitempty"`
	// Overflow is set when the list of skills has no room for every description.
	Overflow *Overflow `json:"overflow,omitempty"`
}

// Budget is an agent's limit on all always-on text together.
type Budget struct {
	LimitBytes int `json:"limit_bytes"`
	// Bytes is what counts against the limit, and Characters is the same text
	// counted in characters.
	Bytes      int `json:"bytes"`
	Characters int `json:"characters"`
	// ProjectOnly is true for a limit in bytes that the files in the home do not count against.
	ProjectOnly bool `json:"project_only,omitempty"`
}

// Entry is one file in a context.
type Entry struct {
	Path       string     `json:"path"`
	Kind       Kind       `json:"kind"`
	Activation Activation `json:"activation"`
	Fate       Fate       `json:"fate"`
	// Bytes is the size that reaches the model when the file loads, with its includes.
	Bytes int `json:"bytes"`
	// CutLine is the first lost line.
	CutLine int `json:"cut_line,omitempty"`
	// ResumeLine is the first line that is sent again, when the agent cuts out the middle.
	ResumeLine int `json:"resume_line,omitempty"`
	// LostBytes is the size of what a certain cut takes.
	LostBytes int `json:"lost_bytes,omitempty"`
	// Why is a short phrase on the fate, such as "no trigger" or "*.ts".
	Why string `json:"why,omitempty"`
	// ForFile marks an entry that only the file named in the scan's options brings in.
	ForFile bool `json:"for_file,omitempty"`
	// Listed is true for a skill or command of which the model is told on every turn.
	Listed bool `json:"listed,omitempty"`
	// ListingBytes is what that costs. Policies find it in skill_uses.
	ListingBytes int `json:"-"`
	// Includes are given in the start context only.
	Includes []Inlined `json:"includes,omitempty"`
}

// Inlined is a file whose text stands in an entry's.
type Inlined struct {
	Path  string `json:"path"`
	Fate  Fate   `json:"fate"`
	Bytes int    `json:"bytes"`
}

// Setting is a true-or-false agent setting that was found on disk.
type Setting struct {
	Agent string `json:"agent"`
	// Topic is what it controls, such as "telemetry".
	Topic string `json:"topic"`
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Key   string `json:"key"`
	Value bool   `json:"value"`
}
