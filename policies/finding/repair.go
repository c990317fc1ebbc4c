package finding

// Repair is a fix that takes several edits, or a new name. It is made whole or not at all.
type Repair struct {
	Description string `json:"description"`
	Edits       []Edit `json:"edits,omitempty"`
	// Rename is the path at which the finding's file belongs.
	Rename string `json:"rename,omitempty"`
	// Enables is true when it switches on a rule that was being ignored.
	Enables bool `json:"enables,omitempty"`
}

// Edit makes Old into New on one line. Column says which occurrence is meant; without it, the first.
type Edit struct {
	// Path is the file to change, if it is not the finding's.
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line"`
	Column int    `json:"column,omitempty"`
	Old    string `json:"old"`
	New    string `json:"new"`
}

// Move holds the arguments of the "move" command that a finding's hint prints.
type Move struct {
	Line    int    `json:"line"`
	Through int    `json:"through,omitempty"`
	To      string `json:"to"`
}

// Remedy returns the finding's Repair, or else its Fix in that form. It is nil if there is neither.
func (f Finding) Remedy() *Repair {
	if f.Repair != nil || f.Fix == nil {
		return f.Repair
	}
	return &Repair{Description: f.Fix.Description, Enables: f.Fix.Enables, Edits: []Edit{{Line: f.Fix.Line, Column: f.Fix.Column, Old: f.Fix.Old, New: f.Fix.New}}}
}
