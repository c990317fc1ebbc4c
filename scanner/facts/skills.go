package facts

// Skills is what interactive skills ask and save, what files hide from their readers, and the harm that they ask for.
type Skills struct {
	Questions   []Question    `json:"questions,omitempty"`
	Preferences []Preferences `json:"preferences,omitempty"`
	HiddenTexts []HiddenText  `json:"hidden_texts,omitempty"`
	Dangers     []Danger      `json:"dangers,omitempty"`
}

// Question is a list of options that a file spells out for ask_question.
// Its span is that of the "options" key, or else of the first option.
type Question struct {
	Path string `json:"path"`
	Span
	Options []Option `json:"options"`
}

// Option is one answer to a question.
type Option struct {
	// Label is the answer without markup, numbering, "(Recommended)" or description.
	Label string `json:"label"`
	Span
}

// Preferences is a user_prefs.json that a skill uses, and that parses.
type Preferences struct {
	Path string `json:"path"`
	// Shared is false for a file in the folder of the skill that uses it.
	Shared bool            `json:"shared"`
	Keys   []PreferenceKey `json:"keys,omitempty"`
	// Prefixes are the labels in brackets with which saved strings start.
	Prefixes []PreferencePrefix `json:"prefixes,omitempty"`
}

// PreferenceKey is a key at the root of the file.
type PreferenceKey struct {
	Name string `json:"name"`
	Span
	// Object is true when the key holds an object, and so keys of its own.
	Object bool `json:"object"`
}

// PreferencePrefix is the start of a saved string, such as "(Current Setting) ".
type PreferencePrefix struct {
	// Key leads to the string from the root, as in "forms.checks[0]".
	Key string `json:"key"`
	Span
	// Text is as in the file: every leading label, each with its space.
	Text string `json:"text"`
}

// HiddenText is all that one line hides in one way.
type HiddenText struct {
	Path string `json:"path"`
	Span
	// Kind is tags, bidi, zero-width or variation-selectors.
	Kind string `json:"kind"`
	// Count is the number of hidden characters, and Longest that of the longest run.
	Count   int `json:"count"`
	Longest int `json:"longest"`
	// CodePoints are the first few distinct characters, as in "U+200B", for bidi and zero-width.
	CodePoints []string `json:"code_points,omitempty"`
	// Reveals is what the characters spell, or for bidi the text in its stored
	// order. It is masked and shortened, and absent when nothing could be read.
	Reveals string `json:"reveals,omitempty"`
}
