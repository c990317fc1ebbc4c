package facts

// History is what is known about saved conversations, never their bodies.
type History struct {
	Conversations []Conversation `json:"conversations,omitempty"`
}

// Conversation is one saved conversation, with all its copies in one store.
type Conversation struct {
	Agent string `json:"agent"`
	ID    string `json:"id"`
	// Path is the conversation's main file.
	Path      string `json:"path"`
	Title     string `json:"title,omitempty"`
	Workspace string `json:"workspace,omitempty"`
	// Steps is absent when the conversation could not be read.
	Steps *int `json:"steps,omitempty"`
	// FirstAt and LastAt are RFC 3339 times in UTC.
	FirstAt string `json:"first_at,omitempty"`
	LastAt  string `json:"last_at,omitempty"`
	// Parent is the ID of the conversation that this one was forked or spawned from.
	Parent string `json:"parent,omitempty"`
	Bytes  int64  `json:"bytes"`
}
