// Package references finds what a text mentions: paths, commands, and the names and versions of libraries.
// Each comes with the cues that argue against taking it at its word.
package references

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gmtext "github.com/yuin/goldmark/text"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/markdown"
)

// Form is the way in which a reference is written.
type Form string

// The forms.
const (
	FormCode     Form = "code"     // a whole code span, or a command in one
	FormLink     Form = "link"     // the target of a link or image
	FormMention  Form = "mention"  // @path
	FormFenced   Form = "fenced"   // a command in a fenced block
	FormArgument Form = "argument" // a path among the words of a command or a fenced line
	FormTree     Form = "tree"     // an entry of a drawn directory tree
	FormProse    Form = "prose"
)

// Reference is a path or a command that a text names. Either Path or Command is set.
// A path is only shaped like one: "async/await" is a reference too.
type Reference struct {
	// Start and End are offsets in the text as written. They leave out a path's "@", scheme, anchor and line number.
	Start, End int
	Form       Form
	// Path uses "/" and is unescaped. It keeps a leading "./", "../", "~/", "/" or "C:/", and a
	// trailing "/". In a tree it is the whole path, of which the text holds the last part.
	Path string
	// FileURL is true when the path was written as a file: address.
	FileURL bool
	// Alias is true for an import such as @/lib/money. Its Path starts after the "@".
	Alias bool
	// Command holds the words of one simple command, without quotes and variable settings.
	Command []string
	// Dir is where earlier "cd" commands of the same span or block have led.
	Dir string
	Cues
}

// References returns the paths and commands that the text names, in order.
// Comments and the labels of links are passed over.
func (t *Text) References() []Reference {
	if !mayHoldReference(t.doc.Body()) {
		return nil
	}
	f := referenceFinder{text: t.doc.Text}
	for _, passage := range t.passages() {
		f.passage(passage)
	}
	slices.SortStableFunc(f.found, func(a, b Reference) int { return cmp.Compare(a.Start, b.Start) })
	for i, ref := range f.found {
		f.found[i].Start, f.found[i].End = t.doc.Written(ref.Start), t.doc.Written(ref.End)
	}
	return f.found
}

// mayHoldReference is false for mere words and sentences, which need not be parsed or searched.
func mayHoldReference(text string) bool {
	for i := range len(text) {
		switch text[i] {
		case '/', '\\', '`', '~', '[':
			return true
		case '.':
			if i+1 < len(text) && text[i+1] > ' ' {
				return true
			}
		}
	}
	return strings.Contains(text, " run ") || drawsTree(text) || slices.ContainsFunc(plainFileNames, func(name string) bool { return strings.Contains(text, name) })
}

type referenceFinder struct {
	text string
	// setting holds the cues that the current passage takes from its heading and lead-in.
	setting Cues
	found   []Reference
	// treeEnd is where the last tree outside a fence ends.
	treeEnd int
}

func (f *referenceFinder) passage(p passage) {
	if p.kind == prosePassage && p.start < f.treeEnd {
		return
	}
	f.setting = p.setting
	switch p.kind {
	case prosePassage:
		f.prose(p.start, p.end)
	case codePassage:
		f.codeSpan(p.start, p.end)
	case linkPassage:
		f.addPath(p.start, p.end, Reference{Form: FormLink})
	case fencedPassage:
		f.fence(p.fence)
	case treePassage:
		f.unfencedTree(p.start, p.end)
	}
}

func (f *referenceFinder) add(ref Reference) {
	ref.Cues = ref.or(f.setting).or(cuesAround(f.text, ref.Start, ref.End))
	f.found = append(f.found, ref)
}

// addPath adds text[start:end], with what ref already says, if it is shaped like a path.
func (f *referenceFinder) addPath(start, end int, ref Reference) {
	written, ok := readPath(f.text[start:end], ref.Form)
	if !ok {
		return
	}
	ref.Start, ref.End = start+written.start, start+written.end
	ref.Path, ref.FileURL = written.path, written.fileURL
	if ref.Alias = written.alias; written.mention && ref.Form == FormProse {
		ref.Form = FormMention
	}
	ref.Placeholder = IsPlaceholder(ref.Path)
	f.add(ref)
}

func (f *referenceFinder) codeSpan(start, end int) {
	if code := f.text[start:end]; !strings.Contains(code, " ") || isSpacedPath(code) {
		f.addPath(start, end, Reference{Form: FormCode})
		return
	}
	f.commandLine(start, end, FormCode, "")
}

func (f *referenceFinder) prose(start, end int) {
	if !mayHoldReference(f.text[start:end]) {
		return
	}
	for from, to := range pathWords(f.text[start:end]) {
		f.addPath(start+from, start+to, Reference{Form: FormProse})
	}
	if !strings.Contains(f.text[start:end], " run ") {
		return
	}
	for _, at := range proseCommand().FindAllStringIndex(f.text[start:end], -1) {
		from, to := start+at[0], start+at[1]
		f.add(Reference{Start: from, End: to, Form: FormProse, Command: strings.Fields(f.text[from:to])})
	}
}

// fence reads a block as a tree or as commands. Source code is left alone: its
// paths are imports and samples.
func (f *referenceFinder) fence(block *ast.FencedCodeBlock) {
	lines := markdown.Lines(block)
	var language string
	if block.Info != nil {
		language, _, _ = strings.Cut(strings.ToLower(f.text[block.Info.Segment.Start:block.Info.Segment.Stop]), " ")
	}
	switch {
	case language == "" && slices.ContainsFunc(lines, f.hasCodeSpan) && !isTree(f.text, lines):
		f.swallowedProse(lines)
	case isTree(f.text, lines):
		f.tree(lines)
	case slices.Contains(commandLanguages, language):
		f.script(lines)
	}
}

// script reads a block of commands. A comment speaks of its own line or, standing alone, of those down to the next gap.
func (f *referenceFinder) script(lines []gmtext.Segment) {
	dir, negated, underWarning := "", f.setting.Negated, false
	for _, line := range lines {
		command, comment, _ := strings.Cut(f.text[line.Start:line.Stop], "#")
		warned := warnsOff(comment)
		if strings.TrimSpace(command) == "" {
			underWarning = warned
		}
		f.setting.Negated = negated || underWarning || warned
		dir = f.commandLine(line.Start, line.Stop, FormFenced, dir)
	}
}

var spanInLine = lazy.Regexp("`([^`\\s][^`\\n]*)`")

func (f *referenceFinder) hasCodeSpan(line gmtext.Segment) bool {
	return spanInLine().MatchString(f.text[line.Start:line.Stop])
}

// swallowedProse reads a block that holds Markdown, as when a closing fence with the wrong
// indent opens a new block. It may also be a template, so its code spans are in doubt.
func (f *referenceFinder) swallowedProse(lines []gmtext.Segment) {
	f.setting.Conditional = true
	for _, line := range lines {
		if !f.hasCodeSpan(line) {
			f.commandLine(line.Start, line.Stop, FormFenced, "")
		}
		for _, at := range spanInLine().FindAllStringSubmatchIndex(f.text[line.Start:line.Stop], -1) {
			f.codeSpan(line.Start+at[2], line.Start+at[3])
		}
	}
}

// LinkTarget reads a string as the target of a link. It is false if that is not shaped like a path.
func LinkTarget(target string) (Reference, bool) {
	written, ok := readPath(target, FormLink)
	return Reference{Start: written.start, End: written.end, Form: FormLink, Path: written.path, FileURL: written.fileURL}, ok
}
