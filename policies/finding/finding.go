// Package finding holds the policies' verdicts.
package finding

import (
	"path"
	"strings"
)

// Severity is how much a finding matters, in SARIF's words.
type Severity string

// The severities, worst first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// What can hide a finding.
const (
	ByBaseline  = "baseline"
	ByWaiver    = "waiver"
	ByDismissal = "dismissal"
	ByBase      = "base"
)

// Finding is one fault. Its JSON form is that of the report.
type Finding struct {
	Policy   string   `json:"policy"`
	Severity Severity `json:"severity"`
	Place
	// Message gives the consequence and the evidence; its first sentence stands alone.
	Message string `json:"message"`
	// Hint gives the remedy.
	Hint string `json:"hint,omitempty"`
	// Fingerprint identifies the fault across scans and moved lines.
	Fingerprint string    `json:"fingerprint"`
	Related     []Related `json:"related,omitempty"`
	// Agents are the IDs of the agents that the finding concerns.
	Agents []string `json:"agents,omitempty"`
	// Measure is the size of a fault that can grow, such as a file's bytes.
	Measure int `json:"measure,omitempty"`
	// Story is equal among the findings that tell of one secret.
	Story string `json:"story,omitempty"`
	// Key tells this fault from its policy's others in the same file.
	Key string `json:"-"`
	// Rank orders the findings of one severity and policy, lowest first.
	Rank int  `json:"-"`
	Fix  *Fix `json:"fix,omitempty"`
	// Repair is made in place of Fix. Move is a remedy that needs the user's consent.
	Repair *Repair `json:"repair,omitempty"`
	Move   *Move   `json:"move,omitempty"`
	// Join is set if it may be told together with others.
	Join *Join `json:"-"`
	// HiddenBy is baseline, waiver, dismissal or base on a finding that is not active.
	HiddenBy string `json:"hidden_by,omitempty"`
	// HiddenReason is the reason that a waiver gives.
	HiddenReason string `json:"hidden_reason,omitempty"`
}

// Place is where something is. Columns are UTF-16 code units from 1, and EndColumn is exclusive.
type Place struct {
	Path      string `json:"path"`
	Line      int    `json:"line,omitempty"`
	Column    int    `json:"column,omitempty"`
	EndColumn int    `json:"end_column,omitempty"`
	// Step is set in a conversation whose format numbers its steps, from 0.
	Step *int `json:"step,omitempty"`
}

// InRepo says whether the place is in the repository, rather than in the home folder or elsewhere.
// A folder of the repository that could pass for the home or a drive is written with "./" before it.
func (p Place) InRepo() bool {
	first, rest, _ := strings.Cut(p.Path, "/")
	isDrive := len(first) == 2 && first[1] == ':' && rest != ""
	climbs := strings.HasPrefix(path.Clean(p.Path)+"/", "../")
	return first != "" && first != "~" && !climbs && !isDrive
}

// Related is a further place that belongs to a finding.
type Related struct {
	Place
	Message string `json:"message,omitempty"`
}

// Fix is an edit that the evidence proves: on the given line of the finding's
// file, Old becomes New.
type Fix struct {
	Description string `json:"description"`
	Line        int    `json:"line"`
	// Column says which occurrence of Old is meant; without it, the first.
	Column int    `json:"column,omitempty"`
	Old    string `json:"old"`
	New    string `json:"new"`
	// Enables is true when the edit switches on a rule that was being ignored.
	Enables bool `json:"enables,omitempty"`
}

// Policy describes a check.
type Policy struct {
	ID          string   `json:"id"`
	Family      string   `json:"family"`
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Severity    Severity `json:"severity"`
	Precision   string   `json:"precision,omitempty"`
	// Params are the parameters with their defaults.
	Params map[string]any `json:"params,omitempty"`
	// Secret marks a policy whose findings are credentials: they are never baselined.
	Secret bool `json:"secret,omitempty"`
	// Needs are facts of which one at least is there whenever the policy fires, such as
	// "secrets.holder=commit". A policy that lists none always runs.
	Needs []string `json:"needs,omitempty"`
	// PerFile marks a policy that judges each of the files without regard to the others.
	PerFile bool `json:"-"`
	Role
	// Doc is the policy's manual page, in Markdown.
	Doc string `json:"-"`
}

// Outcome is the findings of a scan after triage, worst first.
type Outcome struct {
	Active []Finding
	Hidden []Finding
	// StaleBaseline counts the baseline entries that match nothing any more.
	StaleBaseline int
	// Notices are sentences for the user, such as one on an expired or unused waiver.
	Notices []string
	// Loosened are the policies that the settings switch off or lower.
	Loosened []Loosening
}
