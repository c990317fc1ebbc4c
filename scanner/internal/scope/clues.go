// Package scope finds signs that text meant for every project is about one of them.
package scope

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"agy-audit/scanner/internal/manifest"
	"agy-audit/scanner/internal/prose"
	"agy-audit/scanner/internal/references"
)

// The kinds of clue. facts.ProjectClue explains them.
const (
	kindPath         = "path"
	kindScript       = "script"
	kindName         = "name"
	kindIdentifier   = "identifier"
	kindPartOfName   = "part-of-name"
	kindSubsection   = "subsection"
	kindLocalPath    = "local-path"
	kindOwnFolder    = "own-folder"
	kindRelativePath = "relative-path"
	kindSavedDetail  = "saved-detail"
	kindMention      = "mention"
	kindSourcePath   = "source-path"
	kindStatement    = "statement"
	kindWorkLog      = "work-log"
)

// Clue is one such sign.
type Clue struct {
	Kind string
	// Offset is in the text as written.
	Offset int
	// Words are the path, command, name or sentence.
	Words string
	// Project is the folder of the one project that has them, or "".
	Project string
	// Section is the heading above, and SectionOffset its place; -1 before any heading.
	Section       string
	SectionOffset int
	// Cues argue against the clue. They are sorted.
	Cues []string
}

// Subject is a global text, with all that can be said of it before the projects are known. It never changes.
type Subject struct {
	text *prose.Text
	// isProcedure marks a skill or workflow. Those teach by sample paths and call
	// whichever project they run in "this project", so only proof counts in them.
	isProcedure bool
	// references have offsets in text.Source, of which lowered is a copy in lower case.
	references []references.Reference
	lowered    string
	// worded are the clues that need no project.
	worded []Clue
	spans  []span
	// ownFolders are the top folders that several of its lines take for granted.
	ownFolders map[string]bool
}

// NewSubject analyses a global text.
func NewSubject(text *prose.Text, isProcedure bool) *Subject {
	s := &Subject{text: text, isProcedure: isProcedure, lowered: asciiLower(text.Source)}
	for _, ref := range references.In(text.Document).References() {
		if ref.Path == "" || s.isTelling(ref) {
			ref.Start, ref.End = text.Document.Plain(ref.Start), text.Document.Plain(ref.End)
			s.references = append(s.references, ref)
		}
	}
	if isProcedure {
		return s
	}
	s.ownFolders = s.sharedFolders()
	for sentence := range text.Sentences() {
		if kind, against := wordingKind(sentence); kind != "" {
			against["example"] = text.IsExample(sentence)
			s.worded = s.add(s.worded, Clue{Kind: kind, Offset: sentence.Start, Words: sentence.Text}, against)
		}
		s.findSpans(sentence)
	}
	return s
}

// Clues returns the signs in the text, in order. dirs are the folder in which the agent finds the file, and the one
// that a link there leads to. A path that starts in one of them is the file's own, unless that is a project's root.
func (s *Subject) Clues(dirs []string, projects *Projects) (clues []Clue) {
	// A skill's files travel with it, wherever it is kept. A rule may well be about the project that keeps it.
	if s.isProcedure {
		projects = projects.without(dirs)
	} else if len(dirs) > 0 {
		projects = projects.without(dirs[:1])
	}
	dirs = slices.DeleteFunc(slices.Clone(dirs), projects.isRoot)
	for _, ref := range s.references {
		if ref.Path == "" {
			clues = s.addScripts(clues, ref, projects)
		} else if name := path.Join(ref.Dir, ref.Path); !projects.existsUnder(dirs, name) {
			clues = s.addPath(clues, ref, name, projects)
		}
	}
	clues = s.addSubsections(append(s.addIdentifiers(s.addNames(clues, projects), projects), s.worded...))
	confirm(clues)
	slices.SortStableFunc(clues, func(a, b Clue) int { return cmp.Compare(a.Offset, b.Offset) })
	return clues
}

// add completes a clue whose Offset is in text.Source. One in a comment or a tagged example is no part of the text.
func (s *Subject) add(clues []Clue, clue Clue, against cues) []Clue {
	block := s.text.BlockAt(clue.Offset)
	if block == nil {
		return clues
	}
	against["every-project"] = s.isForEveryProject(block, clue.Offset)
	clue.Offset, clue.Words, clue.Cues, clue.SectionOffset = s.text.Document.Written(clue.Offset), prose.Excerpt(clue.Words), against.names(), -1
	if heading := block.Section(); heading != nil {
		clue.Section, clue.SectionOffset = prose.Excerpt(s.text.Of(heading)), s.text.Document.Written(heading.Start)
	}
	return append(clues, clue)
}

func (s *Subject) addScripts(clues []Clue, ref references.Reference, projects *Projects) []Clue {
	call, ok := manifest.ParseCall(ref.Command)
	if !ok {
		return clues
	}
	for _, script := range slices.DeleteFunc(slices.Clone(call.Scripts), isConventional) {
		if owners := projects.withScript(call.Runner, script); len(owners) == 1 {
			clue := Clue{Kind: kindScript, Offset: ref.Start, Words: s.text.Document.Text[ref.Start:ref.End], Project: owners[0]}
			clues = s.add(clues, clue, s.cuesOf(ref))
		}
	}
	return clues
}

// isTelling says whether a path could tell one project from another.
func (s *Subject) isTelling(ref references.Reference) bool {
	name := path.Join(ref.Dir, ref.Path)
	// In prose, "app/runtime" is a choice of two words.
	isChoice := ref.Form == references.FormProse && strings.Count(ref.Path, "/") == 1 && !strings.ContainsAny(ref.Path, "._-") && !strings.HasSuffix(ref.Path, "/")
	return !isChoice && !strings.HasPrefix(ref.Path, "/") && isParticular(name) && (!s.isProcedure || !hasConventionalStem(name))
}

func (s *Subject) addPath(clues []Clue, ref references.Reference, name string, projects *Projects) []Clue {
	owners, block := projects.withPath(name), s.text.BlockAt(ref.Start)
	kind := s.kindOfPath(ref, name, block)
	if len(owners) > 1 || len(owners) == 0 && kind == "" {
		return clues
	}
	against := s.cuesOf(ref)
	// "Save plans in docs/plans/" is a habit, though only one project has the folder so far.
	against["destination"] = (ref.Created || ref.Destination) && (s.isProcedure || !isSourceFile(name))
	if len(owners) == 1 {
		return s.add(clues, Clue{Kind: kindPath, Offset: ref.Start, Words: ref.Path, Project: owners[0]}, against)
	}
	before := s.text.Source[max(block.Start, ref.Start-reach):ref.Start]
	against["negated"], against["framework"] = ref.Negated, s.isAboutFramework(block, before)
	against["example"] = against["example"] || showsAPath.matches(before)
	against[weakCue] = kind == kindRelativePath
	return s.add(clues, Clue{Kind: kind, Offset: ref.Start, Words: ref.Path}, against)
}

// kindOfPath says what marks a path as one project's, where no project proves it. It is "" if nothing does.
func (s *Subject) kindOfPath(ref references.Reference, name string, block *prose.Block) string {
	first, _, nested := strings.Cut(name, "/")
	switch {
	case s.isProcedure || block == nil || block.Kind == prose.Code || !nested:
		return ""
	case isSourceFile(name) && (sourceFolders[first] || s.isSavedMemory(block) && references.IsCode(name)):
		return kindSourcePath
	case !s.isWrittenAsPath(ref) || hasConventionalStem(name):
		return ""
	case strings.HasPrefix(ref.Path, "./") && ref.Form != references.FormProse && ref.Form != references.FormLink && !hasConventionalStem(path.Base(name)):
		return kindLocalPath
	case s.ownFolders[first]:
		return kindOwnFolder
	}
	return kindRelativePath
}

func (s *Subject) addNames(clues []Clue, projects *Projects) []Clue {
	named := slices.DeleteFunc(slices.Clone(projects.all), func(p *project) bool {
		return p.name == "" || !strings.Contains(s.lowered, p.name)
	})
	if len(named) == 0 {
		return clues
	}
	for sentence := range s.text.Sentences() {
		if p, offset := s.projectNamedIn(sentence, named); p != nil {
			clue := Clue{Kind: kindName, Offset: offset, Words: s.text.Source[offset:][:len(p.name)], Project: p.root}
			clues = s.add(clues, clue, cues{"pointer": pointer().MatchString(sentence.Text), "example": s.text.IsExample(sentence)})
		}
	}
	return clues
}
