package facts

// MissingSymbol is a name that the source declared when the line was written, and that no source or config
// file has now. Vendored skills are not searched for these.
type MissingSymbol struct {
	Mention
	Past
	Name string `json:"name"`
	// Source is the file that declared it.
	Source string `json:"source"`
	// Successor is the name that an otherwise equal declaration has there now.
	Successor string `json:"successor,omitempty"`
	// Logged is true when the file's name, a heading or a date shows the line to be a record of the past.
	Logged bool `json:"logged,omitempty"`
}

// MovedPin is a version or an image's tag that a config file had when the line was written, and that none has now.
// Vendored skills are not searched for these, nor is a line that has a DependencyMismatch of the same name.
type MovedPin struct {
	Mention
	Past
	Name    string `json:"name"`
	Version string `json:"version"`
	// Source is the file that had it, and Successor the version that stands in its place there.
	Source    string `json:"source"`
	Successor string `json:"successor,omitempty"`
	// Image is true for the tag of a container image.
	Image bool `json:"image,omitempty"`
	// Range is true when Source gave it as the start of a range, as in ^1.2.0.
	Range bool `json:"range,omitempty"`
	// Logged is as for a MissingSymbol.
	Logged bool `json:"logged,omitempty"`
}

// DeadGlob is a pattern that matched a file when its line was written, and matches none now.
type DeadGlob struct {
	Mention
	Past
	// Key is the frontmatter key, for a pattern that decides when a rule loads. It is absent for one in the text.
	Key string `json:"key,omitempty"`
	// Matched is one of the files that it matched. Removal and Rename are that file's, and
	// the Replacement is a pattern that follows all of them.
	Matched string  `json:"matched"`
	Rename  *Rename `json:"rename,omitempty"`
	// Covered is true when another of the rule's patterns matches the renamed file.
	Covered bool `json:"covered,omitempty"`
	// Logged is as for a MissingSymbol.
	Logged bool `json:"logged,omitempty"`
}

// DivergedCopy is a file whose body another one shared, until only that other one was changed.
type DivergedCopy struct {
	Path  string `json:"path"`
	Other string `json:"other"`
	// Removal is the change to Other that ended their equality.
	Removal Removal `json:"removal"`
	// Lacks counts the lines that only Other has, and Keeps those that only this file has.
	Lacks int `json:"lacks"`
	Keeps int `json:"keeps"`
}

// MergeConflict is a run of git's conflict markers outside a code block.
type MergeConflict struct {
	Path string `json:"path"`
	// Line and EndLine are those of its first and last marker.
	Line    int `json:"line"`
	EndLine int `json:"end_line"`
	// Whole is true when it has both the opening and the closing marker.
	Whole bool `json:"whole"`
}
