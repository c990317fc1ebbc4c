// Package scope finds signs that text meant for every project is about one of them.
package scope

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"agy-audit/scanner/internal/manifest"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/prose"
)

// The kinds of clue. The first three are proved by one of the person's projects.
const (
	kindPath       = "path"
	kindScript     = "script"
	kindName       = "name"
	kindSourcePath = "source-path"
	kindStatement  = "statement"
	kindWorkLog    = "work-log"
)

// Clue is one such sign.
type Clue struct {
	Kind   string
	Offset int
	// Words are the path, command, name or sentence.
	Words string
	// Project is the folder of the one project that has them, or "".
	Project string
	// Section is the heading above, and SectionOffset its place; -1 before any heading.
	Section       string
	SectionOffset int
}

// Subject is a global text.
type Subject struct {
	// Body has no frontmatter.
	Body string
	// Dirs are the folders of the file's names. A path that starts there is the file's own.
	Dirs []string
	// IsProcedure marks a skill or workflow. Those teach by sample paths and call
	// whichever project they run in "this project", so only proof counts in them.
	IsProcedure bool
}

// Clues returns the signs in a global text, in order.
func Clues(subject Subject, projects *Projects) []Clue {
	f := clueFinder{Subject: subject, text: prose.Parse(subject.Body, 0), projects: projects.without(subject.Dirs)}
	for _, ref := range markdown.ParsePrompt(subject.Body).References() {
		switch {
		case ref.Example || ref.Placeholder || ref.Form == markdown.FormTree || f.isHedged(ref):
		case ref.Path == "":
			f.command(ref)
		default:
			f.path(ref)
		}
	}
	for sentence := range f.text.Sentences() {
		f.sentence(sentence)
	}
	slices.SortStableFunc(f.clues, func(a, b Clue) int { return cmp.Compare(a.Offset, b.Offset) })
	return f.clues
}

type clueFinder struct {
	Subject
	text     *prose.Text
	projects *Projects
	clues    []Clue
}

func (f *clueFinder) add(kind string, offset int, words, project string) {
	block := f.text.BlockAt(offset)
	if block == nil || f.isForEveryProject(block, offset) {
		return
	}
	clue := Clue{Kind: kind, Offset: offset, Words: prose.Excerpt(words), Project: project, SectionOffset: -1}
	if heading := block.Section(); heading != nil {
		clue.Section, clue.SectionOffset = prose.Excerpt(f.text.Of(heading)), heading.Start
	}
	f.clues = append(f.clues, clue)
}

// reach is how many bytes on each side of a clue can speak of it.
const reach = 300

// isForEveryProject says whether a line, or what leads into it, calls itself a
// convention. A title such as "Rules for all projects" says so of misplaced lines too.
func (f *clueFinder) isForEveryProject(block *prose.Block, offset int) bool {
	if everyProject().MatchString(f.text.Source[max(block.Start, offset-reach):min(block.End, offset+reach)]) {
		return true
	}
	for b := block.Parent; b != nil && (b.Kind != prose.Heading || b.Level > 1); b = b.Parent {
		if everyProject().MatchString(f.text.Introduction(b)) {
			return true
		}
	}
	return false
}

// isHedged says whether a reference is made only for the projects that happen to have it.
func (f *clueFinder) isHedged(ref markdown.Reference) bool {
	return (ref.Hedged || ref.Conditional) && !afterFailure().MatchString(f.Body[max(0, ref.Start-reach):ref.Start])
}

func (f *clueFinder) command(ref markdown.Reference) {
	call, ok := manifest.ParseCall(ref.Command)
	if !ok {
		return
	}
	for _, script := range slices.DeleteFunc(call.Scripts, isConventional) {
		if owners := f.projects.withScript(call.Runner, script); len(owners) == 1 {
			f.add(kindScript, ref.Start, f.Body[ref.Start:ref.End], owners[0])
		}
	}
}

func (f *clueFinder) path(ref markdown.Reference) {
	name := path.Join(ref.Dir, ref.Path)
	if strings.HasPrefix(ref.Path, "/") || !isParticular(name) || f.IsProcedure && hasConventionalStem(name) || existsUnder(f.Dirs, name) {
		return
	}
	// In prose, "app/runtime" is a choice of two words.
	if ref.Form == markdown.FormProse && strings.Count(ref.Path, "/") == 1 && !strings.ContainsAny(ref.Path, "._-") && !strings.HasSuffix(ref.Path, "/") {
		return
	}
	// "Save plans in docs/plans/" is a habit, though only one project has the folder so far.
	if (ref.Created || ref.Destination) && (f.IsProcedure || !isSourceFile(name)) {
		return
	}
	switch owners := f.projects.withPath(name); {
	case len(owners) == 1:
		f.add(kindPath, ref.Start, ref.Path, owners[0])
	case len(owners) == 0 && !f.IsProcedure && !ref.Negated && f.speaksForItself(name, ref.Start):
		f.add(kindSourcePath, ref.Start, ref.Path, "")
	}
}

// speaksForItself says whether a path is one project's with no project to prove it. Among the
// memories that an agent saved, which are mostly about the work at hand, any source file is.
func (f *clueFinder) speaksForItself(name string, offset int) bool {
	block := f.text.BlockAt(offset)
	first, _, nested := strings.Cut(name, "/")
	if block == nil || block.Kind == prose.Code || !nested || !isSourceFile(name) {
		return false
	}
	before := f.text.Source[max(block.Start, offset-reach):offset]
	if showsAPath().MatchString(before) || framework().MatchString(before) {
		return false
	}
	for b := block.Parent; b != nil; b = b.Parent {
		if framework().MatchString(f.text.Introduction(b)) {
			return false
		}
	}
	section := block.Section()
	return sourceFolders[first] || section != nil && strings.HasSuffix(f.text.Of(section), "Added Memories") && codeTypes[path.Ext(name)]
}

func (f *clueFinder) sentence(s prose.Sentence) {
	if len(s.Text) > longestSentence {
		return
	}
	var found []Clue
	if name, offset, ok := f.projectNamedIn(s); ok {
		found = append(found, Clue{Kind: kindName, Offset: offset, Words: s.Text[offset-s.Start:][:len(name.name)], Project: name.root})
	}
	if kind := wordingKind(s); kind != "" && !f.IsProcedure {
		found = append(found, Clue{Kind: kind, Offset: s.Start, Words: s.Text})
	}
	if len(found) == 0 || f.text.IsExample(s) {
		return
	}
	for _, clue := range found {
		f.add(clue.Kind, clue.Offset, clue.Words, clue.Project)
	}
}

// longestSentence is the size in bytes past which a sentence is data, not a tip.
const longestSentence = 2000
