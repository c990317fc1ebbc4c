package staleness

// ignored says which of the paths the project's ignore files match, as a file or as a folder.
func (p *project) ignored(names []string) map[string]bool {
	if len(names) > 0 && p.commit == "" && p.repository.Usable() {
		return p.repository.Ignored(names)
	}
	// git can speak neither for an unpacked archive nor for a commit that is not checked out.
	found := map[string]bool{}
	for _, name := range names {
		found[name] = p.ignores(name + "/")
	}
	return found
}
