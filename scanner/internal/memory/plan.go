package memory

import (
	"cmp"
	"slices"
	"time"

	"agy-audit/internal/glob"
	"agy-audit/scanner/facts"
)

// Plan says what a scan is to cover. It is settled before the first stage runs, and never changes.
type Plan struct {
	Places
	Now    time.Time
	Scopes []facts.Scope
	// Agents are IDs. Empty means those that are detected.
	Agents []string
	// Exclude holds for all scopes, and RepoExclude for the workspace.
	Exclude, RepoExclude []string
	// InGit is true when Root is a git work tree.
	InGit bool
	// Commit is the hash of the commit that the workspace is read from. It is empty for the work tree.
	Commit string
	// Only is the file to judge alone, as its document's Disk has it. It is empty when all are judged.
	Only string
	// Named is that file as the user named it. It is empty for the proposal that a review found by itself.
	Named NamedFile
	// Further are the files that are judged with that one, by their documents' Disk.
	Further map[string]NamedFile
	// Review is true when Only is a proposal, to be judged whatever its age.
	Review bool
}

// NamedFile is how to open the file that is judged alone.
type NamedFile struct {
	Path  string
	Scope facts.Scope
	Kind  facts.Kind
}

// Judging returns the plan narrowed to one file.
func (p Plan) Judging(file NamedFile) Plan {
	target, _, _ := NewStore(p, nil, nil).resolve(file.Path, file.Scope)
	p.Only, p.Named = cmp.Or(target, file.Path), file
	return p
}

// ScansFile says whether the scan's path is a file. That of a review is a folder, though one file is judged.
func (p Plan) ScansFile() bool { return p.Only != "" && !p.Review }

// Covers says whether a scope is scanned.
func (p Plan) Covers(scope facts.Scope) bool { return slices.Contains(p.Scopes, scope) }

// Judges says whether findings about a document are wanted. The others are only its surroundings.
func (p Plan) Judges(doc *Document) bool {
	_, further := p.Further[doc.Disk]
	return p.Only == "" || doc.Disk == p.Only || further
}

// Excludes says whether the settings leave out a path, given as reports show it.
func (p Plan) Excludes(name string, scope facts.Scope) bool {
	return glob.MatchAny(p.Exclude, name) || scope == facts.ScopeWorkspace && glob.MatchAny(p.RepoExclude, name)
}
