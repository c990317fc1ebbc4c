package scope

import (
	"path"
	"slices"
	"strings"

	"agy-audit/scanner/internal/prose"
	"agy-audit/scanner/internal/references"
)

// sharedFolders returns the unconventional top folders that start paths on several lines. A table lists keys as often as files.
func (s *Subject) sharedFolders() map[string]bool {
	firstLine, shared := map[string]int{}, map[string]bool{}
	for _, ref := range s.references {
		top, _, nested := strings.Cut(path.Join(ref.Dir, ref.Path), "/")
		line := strings.LastIndexByte(s.text.Source[:ref.Start], '\n') + 1
		if !nested || isConventional(top) || !s.isWrittenAsPath(ref) || strings.HasPrefix(s.text.Source[line:], "|") || len(s.cuesOf(ref).names()) > 0 {
			continue
		}
		if first, seen := firstLine[top]; seen && first != line {
			shared[top] = true
		}
		firstLine[top] = line
	}
	return shared
}

// isWrittenAsPath tells a path from a branch, a package or a choice of words, which have slashes too.
func (s *Subject) isWrittenAsPath(ref references.Reference) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(ref.Path, "./"), "/")
	block := s.text.BlockAt(ref.Start)
	return block != nil && block.Kind != prose.Code && !strings.ContainsAny(top, ".@$") &&
		(references.HasExtension(ref.Path) || ref.Form != references.FormProse && (strings.HasSuffix(ref.Path, "/") || strings.HasPrefix(ref.Path, "./")))
}

// addSubsections gives each section under a heading that names a project a clue, if it has none.
func (s *Subject) addSubsections(clues []Clue) []Clue {
	titled, taken := map[*prose.Block]Clue{}, map[int]bool{}
	for _, clue := range clues {
		if len(clue.Cues) > 0 {
			continue
		}
		taken[clue.SectionOffset] = true
		if block := s.text.BlockAt(s.text.Document.Plain(clue.Offset)); block.Kind == prose.Heading && (clue.Kind == kindName || clue.Kind == kindStatement) {
			titled[block] = clue
		}
	}
	for _, block := range s.text.Blocks {
		if len(titled) == 0 || block.Kind != prose.Heading || taken[s.text.Document.Written(block.Start)] {
			continue
		}
		for above := block.Parent; above != nil; above = above.Parent {
			if title, ok := titled[above]; ok {
				clues = s.add(clues, Clue{Kind: kindSubsection, Offset: block.Start, Words: s.text.Of(above), Project: title.Project}, cues{})
				break
			}
		}
	}
	return clues
}

// confirm takes the weak cue off the clues to a project that the same text proves elsewhere.
func confirm(clues []Clue) {
	proved := map[string]bool{}
	for _, clue := range clues {
		if clue.Project != "" && len(clue.Cues) == 0 {
			proved[clue.Project] = true
		}
	}
	for i, clue := range clues {
		if proved[clue.Project] {
			clues[i].Cues = slices.DeleteFunc(slices.Clone(clue.Cues), func(cue string) bool { return cue == weakCue })
		}
	}
}
