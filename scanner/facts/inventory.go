// Package facts holds the input of the policies: what a scan saw, with no
// verdict on it. The JSON form is the Rego input, so its names never change.
//
// A fact that is not known is left out, never sent as null or zero, because
// Rego orders null below every number. Secret values and conversation bodies
// never enter these types.
package facts

// Inventory is everything one scan gathered. The embedded parts are flat in JSON.
type Inventory struct {
	// Today is the date of the scan, as 2006-01-02. Policies have no clock.
	Today string `json:"today"`
	// Scopes are the scopes that were scanned.
	Scopes []Scope `json:"scopes"`
	// Workspace is absent when the workspace scope was not scanned.
	Workspace *Workspace `json:"workspace,omitempty"`
	// Only is the path of the one file to judge, when the scan named a file. The
	// other facts are its surroundings.
	Only string `json:"only,omitempty"`
	// Further are the paths of the files to judge with that one, when the scan named several.
	Further []string `json:"further,omitempty"`

	Memory
	Staleness
	Prose
	Skills
	Config
	Privacy
	History

	// ExcludedFiles counts the agents' files that the settings leave out.
	ExcludedFiles int `json:"excluded_files,omitempty"`
	// Gaps are the things that could not be read.
	Gaps []Gap `json:"gaps,omitempty"`
	// MissingEvidence lists what some checks needed and did not have.
	MissingEvidence []MissingEvidence `json:"missing_evidence,omitempty"`
}

// Scope says whose store a fact comes from.
type Scope string

// The scopes of a scan.
const (
	ScopeWorkspace Scope = "workspace"
	ScopeGlobal    Scope = "global"
	ScopeHistory   Scope = "history"
)

// Workspace is the repository, or the plain folder, that was scanned.
type Workspace struct {
	// Name is the root folder's own name.
	Name string `json:"name"`
	// Start is the scanned folder or file, relative to the root; "." for the root.
	Start string `json:"start"`
	// Git is true when the root is a git work tree.
	Git bool `json:"git"`
}

// Span is a place in a text file. Lines and columns count from 1. Columns are
// UTF-16 code units, as SARIF and editors count them, and EndColumn is exclusive.
type Span struct {
	Line      int `json:"line"`
	Column    int `json:"column,omitempty"`
	EndColumn int `json:"end_column,omitempty"`
}

// Gap is something that was not read, so nothing can be said of it.
type Gap struct {
	Path string `json:"path"`
	// Reason is a word or two that many gaps can share, such as "encrypted".
	Reason string `json:"reason"`
	Detail string `json:"detail,omitempty"`
}

// MissingEvidence is a source of proof that was not to be had.
type MissingEvidence struct {
	// Kind is a stable name, such as "shallow-clone".
	Kind string `json:"kind"`
	// Message says which checks were weakened, and how to supply the evidence.
	Message string `json:"message"`
}
