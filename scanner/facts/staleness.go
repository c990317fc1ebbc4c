package facts

// Staleness is what the repository and its history say about the things that memory files name.
type Staleness struct{}
