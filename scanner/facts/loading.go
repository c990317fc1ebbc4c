package facts

// Caveat is a doubt about a file that the agent is still taken to load.
type Caveat struct {
	// Cause is git-ignored, foreign-scope (another agent's key limits it), stranded (its
	// project's folder is not there) or unindexed (the memory's index does not name it).
	Cause string `json:"cause"`
	// Key is the frontmatter key that has no effect, and Instead the one that would.
	Key     string `json:"key,omitempty"`
	Instead string `json:"instead,omitempty"`
}

// BrokenLink is a symbolic link that gives an agent nothing.
type BrokenLink struct {
	// State is dead, or text for a plain file that holds only the path of its target.
	State  string `json:"state"`
	Target string `json:"target"`
	// Installed is true when a checkout does not hold the target: git ignores it, or it lies in a dependency or submodule.
	Installed bool `json:"installed,omitempty"`
}

// Overflow is what does not fit an agent's list of skills.
type Overflow struct {
	// Characters is what the whole list would take, and Limit the room that it has.
	Characters int `json:"characters"`
	Limit      int `json:"limit"`
	// Certain is true when the agent was seen to drop descriptions at this limit.
	Certain bool `json:"certain"`
	// Skills are those that the model is told of by name alone, in the list's order.
	Skills []ListedSkill `json:"skills"`
}

// ListedSkill is an entry of an agent's list of skills.
type ListedSkill struct {
	Name string `json:"name"`
	Path string `json:"path"`
}
