package wording

import (
	"path/filepath"
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/prose"
	"agy-audit/scanner/internal/scope"
)

// Draft is text that a proposal would add to a memory file.
type Draft struct {
	// Path names the proposal. File is the memory file on disk, and Name is its name in reports.
	Path, File, Name string
	// Body has no frontmatter. LineAt leads from an offset in it to a line of the proposal.
	Body   string
	LineAt func(offset int) int
}

// Clues returns the signs that a draft for the global file target is about one project.
func (p *Projects) Clues(draft Draft, target string) facts.Prose {
	subject := scope.NewSubject(prose.Of(markdown.Parse(draft.Body)), filepath.Base(draft.File) == "SKILL.md")
	return p.describe(subject.Clues([]string{filepath.Dir(draft.File)}, p.get()), draft.Path, target, draft.LineAt)
}

// Overlaps sets a draft against all that is always on in a context. pathOf names the documents.
func Overlaps(draft Draft, context facts.Context, docs []*memory.Document, pathOf func(*memory.Document) string) (repeats, conflicts []facts.Overlap) {
	beside, text := loadedTogether([]facts.Context{context}, docs).all[0], prose.Of(markdown.Parse(draft.Body))
	parts, last := slices.Concat(beside.parts, []prose.Part{{Text: text, Name: draft.Name, End: len(text.Source)}}), len(beside.parts)
	overlap := func(offset, part int, other prose.Range) facts.Overlap {
		passage := passageOf(beside.docs[part], other)
		passage.Path = pathOf(beside.docs[part])
		return facts.Overlap{Line: draft.LineAt(text.Document.Written(offset)), Other: passage}
	}
	for _, r := range prose.NewRepeatFinder(parts, prose.SingleRules).Find(parts) {
		if r.Copy == last && r.Origin != last {
			repeats = append(repeats, overlap(r.InCopy.Start, r.Origin, r.InOrigin))
		}
	}
	for _, c := range prose.NewConflictFinder(parts).Find(parts) {
		if c.Second.Part == last && c.First.Part != last {
			conflicts = append(conflicts, overlap(c.Second.Start, c.First.Part, c.First.Range))
		}
	}
	return repeats, conflicts
}
