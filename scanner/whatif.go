package scanner

import (
	"cmp"
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/agents"
	"agy-audit/scanner/internal/memory"
)

// whatIfResult is Antigravity's loading before and after one file changes.
type whatIfResult struct {
	// target is nil when the agent does not look at that path.
	target        *memory.Document
	before, after facts.Context
	// documents are all that were read for after, the target among them.
	documents []*memory.Document
}

// whatIf runs the real loading in a workspace with the file at target holding text. Nothing
// that it reads enters the scan. workspace is empty when only the home is known.
func (s *scan) whatIf(workspace, target, text string) whatIfResult {
	var result whatIfResult
	result.before = s.loadAside(s.sideStore(workspace, target), workspace != "")
	store := s.sideStore(workspace, target)
	store.Source, _ = store.Source.WithDrafts(map[string][]byte{target: []byte(text)}, s.options.Now)
	target = store.Source.Resolved(target)
	result.after, result.documents = s.loadAside(store, workspace != ""), store.Documents()
	if i := slices.IndexFunc(result.documents, func(doc *memory.Document) bool { return doc.Disk == target }); i >= 0 {
		result.target = result.documents[i]
	}
	return result
}

// sideStore reads files in a workspace that need not be the scanned one. Their secrets are masked, not reported.
func (s *scan) sideStore(workspace, target string) *memory.Store {
	places := s.places
	if workspace != "" {
		root, _ := memory.RepoRoot(workspace)
		places.Root, places.Start = resolved(cmp.Or(root, workspace)), resolved(workspace)
		if start := agents.StartFor(places.Root, target); len(start) > len(places.Start) {
			places.Start = start
		}
	}
	return s.store.Aside(places)
}

func (s *scan) loadAside(store *memory.Store, withWorkspace bool) facts.Context {
	var tree *memory.Tree
	switch {
	case withWorkspace && store.Root == s.places.Root && s.tree != nil:
		tree = s.tree
	case withWorkspace:
		tree = &memory.Tree{Partial: true}
	}
	request := s.loadRequest(store, tree)
	request.Agents, request.StartOnly = []string{agents.All()[0].ID}, true
	if store.Root != s.places.Root {
		request.RepoLimits = nil
	}
	contexts := agents.Load(request).Contexts
	return contexts[slices.IndexFunc(contexts, func(c facts.Context) bool { return c.Start })]
}
