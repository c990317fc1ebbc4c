package agents

import (
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

// includeForm is the directive that an agent inlines.
type includeForm int

const (
	noIncludes     includeForm = iota
	linkedIncludes             // @[label](path)
	bareIncludes               // @path
)

const (
	limitIncludeDepth = "include_depth"
	maxIncludeDepth   = 10
	// maxDirectives bounds the work on a few small files that include each other many times over.
	maxDirectives = 2000
	// pointerSlack is how much other text a file may have and still be little but a pointer.
	pointerSlack = 120
)

// expansion is an item's text as the agent gets it.
type expansion struct {
	text string
	// marks tie offsets in text to lines of the item's own file.
	marks   []mark
	inlined []*memory.Document
	// stretches say where in text each included file first stands.
	stretches []stretch
}

// stretch is where an included file stands, with those that it includes. bytes is the size of its own text.
type stretch struct {
	path              string
	start, end, bytes int
}

// mark says that from offset on, the text comes from line: the file's own lines, or what one directive inlined.
type mark struct {
	offset, line int
	inlined      bool
}

// expander inlines the includes of one item.
type expander struct {
	*site
	it  *item
	out strings.Builder
	// read counts the source bytes visited, which bounds the work even when they expand to nothing.
	read int
	// directives counts those that were followed.
	directives int
	// noted and written keep a directive or a file that is met again from being listed again.
	noted   map[facts.Include]bool
	written map[string]bool
}

// expand sets an item's text: its file from offset start on, with the includes inlined.
func (s *site) expand(it *item, start int) {
	form := s.agent.includes
	if it.Activation == facts.Never || it.verbatim {
		form = noIncludes
	}
	if form == bareIncludes && s.agent.imports.dropsHeader {
		start = it.doc.BodyStart
	}
	if doc := it.doc; !doc.CRLF && len(s.directivesOf(doc, start, form)) == 0 && len(s.comments(it, doc)) == 0 { // as most are: spare the copy
		it.expansion = expansion{text: doc.Text[start:], marks: []mark{{line: doc.Line(start)}}}
		it.Bytes = len(it.text)
		return
	}
	e := &expander{site: s, it: it, noted: map[facts.Include]bool{}, written: map[string]bool{}}
	it.expansion = expansion{}
	e.write(it.doc, it.path, start, form, nil)
	it.text = e.out.String()
	it.Bytes = len(it.text)
	if e.read > memory.MaxBytes {
		it.doc.Problem = memory.TooLarge("with its includes it is")
	} else if e.directives > maxDirectives {
		it.doc.Problem = &facts.Problem{Cause: "too-large", Detail: "it includes files more than 2,000 times"}
	}
}

func (e *expander) write(doc *memory.Document, path string, start int, form includeForm, above []*memory.Document) {
	body := doc.Text[start:]
	e.read += len(body)
	copied, comments := start, e.comments(e.it, doc)
	copyUpTo := func(end int) {
		for ; len(comments) > 0 && comments[0].Start < end; comments = comments[1:] {
			e.copy(doc, copied, max(copied, comments[0].Start), above == nil)
			copied = comments[0].End
		}
		end = max(copied, end)
		e.copy(doc, copied, end, above == nil)
		copied = end
	}
	size := len(strings.TrimSpace(body))
	for _, d := range e.directivesOf(doc, start, form) {
		if e.read > memory.MaxBytes || e.directives > maxDirectives {
			break
		}
		if d.Linked != (form == linkedIncludes) {
			if !d.Linked && above == nil && size-(d.End-d.Start) <= pointerSlack {
				e.notePointer(includeAt(doc, d.Directive), doc, path)
			}
			continue
		}
		include, at, asks := e.resolve(d, doc, path, above == nil)
		if !asks {
			continue
		}
		if copyUpTo(d.Start); copied > d.Start {
			continue // it stands in a comment, or in a directive that was followed
		}
		if above == nil {
			e.it.marks = append(e.it.marks, mark{offset: e.out.Len(), line: include.Line, inlined: true})
		}
		if e.inline(include, at, form, append(slices.Clip(above), doc)) {
			copied = d.End
		}
	}
	copyUpTo(len(doc.Text))
}

func includeAt(doc *memory.Document, d markdown.Directive) facts.Include {
	return facts.Include{Path: doc.Path, Span: doc.Span(d.Start, d.End), Written: d.Target}
}

// comments lists those that the agent drops. A file that the model opens itself keeps them.
func (s *site) comments(it *item, doc *memory.Document) []markdown.Range {
	if !s.agent.dropsComments || it.Activation != facts.Always && it.Activation != facts.OnGlob {
		return nil
	}
	found := doc.Markdown().Comments()
	for i, comment := range found {
		if rest := doc.Text[comment.End:]; doc.Text[comment.End-1] == '\n' { // the blank lines after it go too
			found[i].End += len(rest) - len(strings.TrimLeft(rest, "\n"))
		}
	}
	return found
}

// copy writes a part of a document as it is on disk. own is true for the item's own file.
func (e *expander) copy(doc *memory.Document, start, end int, own bool) {
	if own {
		e.it.marks = append(e.it.marks, mark{offset: e.out.Len(), line: doc.Line(start)})
	}
	text := doc.Text[start:end]
	if doc.CRLF {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	e.out.WriteString(text)
}

// writeStretch calls write for an included file, and notes where the file stands if this is its first time.
func (e *expander) writeStretch(path string, bytes int, write func()) {
	i := len(e.it.stretches)
	if e.written[path] {
		write()
		return
	}
	e.written[path] = true
	e.it.stretches = append(e.it.stretches, stretch{path: path, start: e.out.Len(), bytes: bytes})
	write()
	e.it.stretches[i].end = e.out.Len()
}

// isIgnored says whether a .gitignore of the repository lists the target of an include.
func (e *expander) isIgnored(include facts.Include) bool {
	return e.scope == facts.ScopeWorkspace && !include.Outside && e.Store.Ignores(include.Target)
}

// inline writes what a directive names, and says whether that took the directive's place.
func (e *expander) inline(include facts.Include, at location, form includeForm, above []*memory.Document) bool {
	path, info := at.path, at.info
	e.directives++
	include.Target, include.Outside = e.Store.Name(path, e.scope), e.Store.Leaves(path, e.scope)
	if include.Outside {
		include.Target = include.Written
	}
	var target *memory.Document
	if info != nil && !info.IsDir() && !include.Outside && include.Refusal == "" {
		target = e.Store.Open(path, e.scope, facts.KindInclude)
	}
	switch {
	case include.Refusal != "":
		include.State = "refused"
	case info == nil || info.IsDir():
		include.State = "missing"
		include.Ignored = e.isIgnored(include)
	case form == bareIncludes && e.agent.imports.once && (e.written[include.Target] || target != nil && (e.written[target.Path] || target == e.it.doc)):
		return true
	case target != nil && slices.Contains(above, target):
		include.State = "cycle"
	case len(above) > min(maxIncludeDepth, e.limit(limitIncludeDepth, e.scope)):
		include.State = "too-deep"
	case target == nil || target.Problem != nil:
		include.State = "sized"
		e.writeStretch(include.Target, int(info.Size()), func() { e.out.WriteString(placeholder(int(info.Size()))) })
		e.read += min(int(info.Size()), memory.MaxBytes/4)
	default:
		include.State, include.Target = "inlined", target.Path
		if !e.written[target.Path] {
			e.it.inlined = append(e.it.inlined, target)
		}
		start := target.BodyStart
		if form == bareIncludes && !e.agent.imports.dropsHeader {
			start = 0
		}
		e.writeStretch(target.Path, len(target.Text)-start, func() { e.write(target, path, start, form, above) })
	}
	if !e.noted[include] {
		e.noted[include] = true
		e.it.Includes = append(e.it.Includes, include)
	}
	return include.State == "inlined" || include.State == "sized"
}

// notePointer records a bare @path that stands for the whole file, and reads its target, which the agent may open.
func (e *expander) notePointer(include facts.Include, doc *memory.Document, from string) {
	at := e.locate(include.Written, from, doc)
	if at.info == nil || !hasEnding(at.path, proseEndings) || e.Store.Leaves(at.path, e.scope) {
		return
	}
	if target := e.Store.Open(at.path, e.scope, facts.KindInclude); target != nil {
		include.State, include.Target = "pointer", target.Path
		e.it.Includes = append(e.it.Includes, include)
		recordReading(target, facts.Reading{Agent: e.agent.ID, Kind: facts.KindInclude, Activation: facts.MayLoad, Bytes: target.Bytes})
	}
}

// placeholder stands for text of which only the size is known.
func placeholder(size int) string { return strings.Repeat(" ", min(size, memory.MaxBytes)) }
