package facts

// Prose is what the wording of memory files and proposals shows.
type Prose struct{}
