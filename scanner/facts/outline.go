package facts

// Outline is what a Markdown text is made of, as far as moving a part of it needs.
type Outline struct {
	// Parts are in the order of the text, each before those that it holds.
	Parts []Part
	Links []Link
}

// Part is a run of whole lines.
type Part struct {
	// Kind is section (a heading with all below it), item, paragraph, or block for the rest, such as code.
	Kind    string `json:"kind"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	// Level and Title are those of a section's heading.
	Level int    `json:"level,omitempty"`
	Title string `json:"title,omitempty"`
	Bytes int    `json:"bytes"`
}

// Link is the target of a link, an image or an include, as it is written.
type Link struct {
	Span
	Target string
	// Defines is the label, if the link is a definition that others refer to.
	Defines string
}

// Break is a line from which the rest of a file could be moved away.
type Break struct {
	Line int `json:"line"`
	// Through is the file's last line. It is absent when the section that starts here reaches that far.
	Through int `json:"through,omitempty"`
	// Bytes is the size of the rest, without its includes.
	Bytes int `json:"bytes"`
}
