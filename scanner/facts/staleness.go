package facts

// Staleness is what the repository and its history say about the things that memory files name.
type Staleness struct {
	MissingPaths   []MissingPath   `json:"missing_paths,omitempty"`
	PathCounts     []PathCount     `json:"path_counts,omitempty"`
	MissingScripts []MissingScript `json:"missing_scripts,omitempty"`
	OtherManagers  []OtherManager  `json:"other_managers,omitempty"`
	// DependencyMismatches are the dependencies named that the manifests lack, or have in another version.
	DependencyMismatches []DependencyMismatch `json:"dependency_mismatches,omitempty"`
	MissingSymbols       []MissingSymbol      `json:"missing_symbols,omitempty"`
	MovedPins            []MovedPin           `json:"moved_pins,omitempty"`
	DeadGlobs            []DeadGlob           `json:"dead_globs,omitempty"`
	DivergedCopies       []DivergedCopy       `json:"diverged_copies,omitempty"`
	MergeConflicts       []MergeConflict      `json:"merge_conflicts,omitempty"`
	MachinePaths         []MachinePath        `json:"machine_paths,omitempty"`
	LastEdits            []LastEdit           `json:"last_edits,omitempty"`
	Doubted              Doubted              `json:"doubted,omitzero"`
}

// Doubted is what seems missing or out of date too, but is worded so that it may be no claim about
// the project. Git is not searched for proof of it, nor asked whether it ignores it. Each has one of these cues:
//
//   - alternative: its line also gives the right package manager or version
//   - bare: a file's name with no folder
//   - for-users: it installs one of the project's own packages
//   - future: an entry of a drawn tree, which is often a plan
//   - placeholder: a name that stands for others
//   - wordlike: nothing tells it from plain words, as in "async/await" or "a moment"
type Doubted struct {
	MissingPaths         []MissingPath        `json:"missing_paths,omitempty"`
	OtherManagers        []OtherManager       `json:"other_managers,omitempty"`
	DependencyMismatches []DependencyMismatch `json:"dependency_mismatches,omitempty"`
	// Unlisted counts those past the first 20 of a file, or the first 500 of a scan.
	Unlisted int `json:"unlisted,omitempty"`
}

// Mention is a place where a memory file names something.
type Mention struct {
	Path string `json:"path"`
	Span
	// Written is the text at that place.
	Written string `json:"written"`
	// Form is code, link, mention, fenced, argument, tree or prose.
	Form string `json:"form"`
	// Cues are signs that the text does not claim that the thing is there:
	// example, placeholder, negated, hedged, conditional, created or destination, and those of Doubted.
	Cues []string `json:"cues"`
	// Vendored is true in a skill that was written for any project: an installer lists it, or it has its own licence.
	Vendored bool `json:"vendored,omitempty"`
	// General is true in any other skill of the repository that names no path which few other projects would have.
	General bool `json:"general,omitempty"`
}

// Existence says when something that is missing was there.
type Existence string

// The kinds of existence, strongest evidence first.
const (
	WhenWritten Existence = "when-written" // in the commit that added the line
	WhenSaved   Existence = "when-saved"   // by the date of a file that git does not hold
	Once        Existence = "once"
	NeverThere  Existence = "never"
	NotKnown    Existence = "unknown" // history is absent or incomplete
)

// Past is what git knows of something that is missing.
type Past struct {
	Existed Existence `json:"existed"`
	Removal *Removal  `json:"removal,omitempty"`
}

// Removal is the change that took something away.
type Removal struct {
	// State is committed, staged or unstaged. Only the first has a Commit and a Date.
	State  string `json:"state"`
	Commit string `json:"commit,omitempty"`
	Date   string `json:"date,omitempty"`
}

// MissingPath is a path that leads nowhere, and that git does not ignore. A pattern, a bare
// name or a mere word with a slash is listed only if git has held it, or it is a link.
type MissingPath struct {
	Mention
	Past
	// Name is the path as meant: unescaped, and whole for an entry of a tree.
	Name string `json:"name"`
	// Target is where it was, or would be, relative to its project.
	Target string `json:"target"`
	// IsFile is true when it ends like a file's name.
	IsFile bool `json:"is_file"`
	// Anchor is the folder that holds its first part: "skill" for the skill's own, or "project".
	Anchor string `json:"anchor,omitempty"`
	// FolderExists is true when only its last part is missing.
	FolderExists bool    `json:"folder_exists"`
	Rename       *Rename `json:"rename,omitempty"`
	// Namesake is the only path in the project with the same last part, in any case.
	Namesake string `json:"namesake,omitempty"`
	// Near is a path that differs from it only by a slip, or by its extension. Neither is ever the text's own file.
	Near string `json:"near,omitempty"`
	// Alias is true for an import such as @/lib/money. Name leaves out the "@".
	Alias bool `json:"alias,omitempty"`
	// Lookalike is true when Target only ends like Name, and nothing in the text or the tree points to its folder.
	Lookalike bool `json:"lookalike,omitempty"`
	// StillNamed is true for a removed data file or bundle whose name ends a string in the code, which may make it.
	StillNamed bool `json:"still_named,omitempty"`
	// Bracketed is true for one of several code spans in brackets, as in "(`a.go`, `b.go`)".
	Bracketed bool `json:"bracketed,omitempty"`
	// Header is true in a generator's note on where the file came from.
	Header bool        `json:"header,omitempty"`
	Layout *Layout     `json:"layout,omitempty"`
	Folder *GoneFolder `json:"folder,omitempty"`
	// Entries are what a tree draws under this folder. They have no facts of their own.
	Entries []Mention `json:"entries,omitempty"`
}

// Layout is the list, table or tree in which a path is an entry.
type Layout struct {
	// Listed counts its entries, and Found those that are there.
	Listed int `json:"listed"`
	Found  int `json:"found"`
}

// GoneFolder is the topmost folder that went with a path.
type GoneFolder struct {
	Name    string  `json:"name"`
	Removal Removal `json:"removal"`
}

// LinkEdit rewrites a link from its label to the end of its path.
type LinkEdit struct {
	Column int    `json:"column"`
	Old    string `json:"old"`
	New    string `json:"new"`
}

// Rename is where git says that a path went.
type Rename struct {
	To string `json:"to"`
	// Replacement is To in the form of what was written. It is absent when the
	// rename leaves doubt, or when the place cannot simply be overwritten.
	Replacement string `json:"replacement,omitempty"`
	// Labelled is the whole edit for a link whose label repeats the old name.
	Labelled *LinkEdit `json:"labelled,omitempty"`
	// Archived is true when the file was put away, and Self when To is the text that names it.
	Archived bool `json:"archived,omitempty"`
	Self     bool `json:"self,omitempty"`
	// Split is another file that took over part of it.
	Split string `json:"split,omitempty"`
}

// PathCount is how many of the paths in a file lead somewhere, if any does. Bare names are not counted.
type PathCount struct {
	Path  string `json:"path"`
	Found int    `json:"found"`
}

// MissingScript is a script, target, recipe or task that no manifest in reach defines.
type MissingScript struct {
	Mention
	Past
	Tool string `json:"tool"`
	Name string `json:"name"`
	// Manifest is the file that had it, or else the nearest one. It is absent if there is none.
	Manifest string `json:"manifest,omitempty"`
	// Certain is false when the command may work all the same: it may name a
	// program, or a manifest may define scripts that cannot be read from it.
	Certain bool `json:"certain"`
	// Shown is true when the text itself gives the script's definition.
	Shown bool `json:"shown"`
	// InSentence is true when more than a label leads up to the command on its line.
	InSentence bool `json:"in_sentence,omitempty"`
	// AllMissing is true when none of the scripts that the text runs is defined.
	AllMissing bool `json:"all_missing,omitempty"`
	// Homegrown is true in a workflow that names a file or folder which few other projects would have.
	Homegrown bool `json:"homegrown,omitempty"`
	// Near is a script in reach that is spelt almost the same.
	Near string `json:"near,omitempty"`
}

// OtherManager is a command of a package manager that is not the project's.
type OtherManager struct {
	Mention
	// Past is that of the tool's own lock file.
	Past
	Tool     string `json:"tool"`
	Installs bool   `json:"installs"`
	// Added is the first package that an install names.
	Added string `json:"added,omitempty"`
	// Manager is the project's package manager, and Source the file that shows it.
	Manager string `json:"manager"`
	Source  string `json:"source"`
}

// DependencyMismatch is a dependency that the manifests lack, or have in another version.
type DependencyMismatch struct {
	Mention
	Past
	Name     string `json:"name"`
	Manifest string `json:"manifest"`
	// Declared is the version in the manifest. It is absent for a dependency that was removed.
	Declared string `json:"declared,omitempty"`
	// Older is true when the text gives a version below Declared, and AtLeast when it gives it as a lower bound.
	Older   bool `json:"older"`
	AtLeast bool `json:"at_least"`
	// Aside is true when it stands in brackets after a code span, and so may tell what that needs.
	Aside bool `json:"aside,omitempty"`
	// NamesCurrent is true when the file gives the declared version in another place.
	NamesCurrent bool `json:"names_current"`
	// InUse is true for a removed dependency that a script runs or the code imports, and that is still locked where there are locks.
	InUse bool `json:"in_use,omitempty"`
}

// MachinePath is an absolute path, in a file that git tracks, into a home folder or onto a drive.
type MachinePath struct {
	Mention
	// User is the name of the home folder.
	User string `json:"user,omitempty"`
	// FileURL is true for a file: address.
	FileURL bool `json:"file_url,omitempty"`
	// Target is the file of the repository that it seems to mean.
	Target string `json:"target,omitempty"`
}

// LastEdit is the last commit that changed an always-on file. A file with uncommitted edits has none.
type LastEdit struct {
	Path    string `json:"path"`
	Commit  string `json:"commit"`
	Date    string `json:"date"`
	AgeDays int    `json:"age_days"`
	// CommitsSince counts the later commits, and ActiveDays the days until the newest of them.
	CommitsSince int `json:"commits_since"`
	ActiveDays   int `json:"active_days"`
}
