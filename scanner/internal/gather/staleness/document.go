package staleness

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

// Text is a memory file as seen from one project.
type Text struct {
	*memory.Document
	// References have offsets in the document's Text.
	References []markdown.Reference
	// Cites is true when an agent listed these paths as its sources, so they were there at the time.
	Cites bool

	// name is the file's path in the project, or "" if it is kept outside.
	name string
	// folder holds the file, and scope is the folder that it speaks for.
	folder, scope string
	prompt        *markdown.Prompt
	lines         []string
	births        map[int]*commit
}

// Parse finds what the text's body names, leaving out the includes that an agent tries to
// inline, since their own policy reports them. Texts may be parsed side by side.
func (t *Text) Parse(includes []facts.Span) {
	t.prompt = markdown.ParsePrompt(t.Body())
	t.References = t.prompt.References()
	for i := range t.References {
		t.References[i].Start += t.BodyStart
		t.References[i].End += t.BodyStart
	}
	if t.Kind == facts.KindSkill {
		t.doubtClonedPaths()
	}
	if len(includes) == 0 {
		return
	}
	t.References = slices.DeleteFunc(t.References, func(ref markdown.Reference) bool {
		at := t.Span(ref.Start, ref.End)
		return !isMachinePath(ref) && slices.ContainsFunc(includes, func(include facts.Span) bool {
			return include.Line == at.Line && include.Column <= at.Column && at.Column < include.EndColumn
		})
	})
}

// doubtClonedPaths marks the arguments that follow a "git clone" in a skill. Its own
// installation notes are about the repository that it came from.
func (t *Text) doubtClonedPaths() {
	const reach = 400 // bytes
	end := 0
	for i, ref := range t.References {
		if len(ref.Command) > 2 && ref.Command[0] == "git" && ref.Command[1] == "clone" {
			end = ref.End + reach
		} else if ref.Form == markdown.FormArgument && ref.Start < end {
			t.References[i].Conditional = true
		}
	}
}

// NewText places a document in the project.
func (p *Project) NewText(doc *memory.Document, refs []markdown.Reference) *Text {
	t := &Text{Document: doc, References: refs, folder: ".", scope: ".", births: map[int]*commit{}}
	if name, ok := memory.Below(p.root, doc.Disk); ok {
		t.name, t.folder = name, path.Dir(name)
		// web/.agents/rules/a.md speaks for web.
		above, _, _ := strings.Cut("/"+t.folder, "/.")
		t.scope = path.Clean("./" + above)
	}
	return t
}

// ownFolder is the folder whose paths the text means before any others.
func (t *Text) ownFolder() string {
	if t.Kind == facts.KindSkill {
		return t.folder
	}
	return t.scope
}

// hasBeside says whether a file that is kept outside the project names one of its own neighbours.
func (t *Text) hasBeside(ref markdown.Reference) bool {
	if t.name != "" || absolutePath.MatchString(ref.Path) {
		return false
	}
	_, err := os.Lstat(filepath.Join(filepath.Dir(t.Disk), ref.Path))
	return err == nil
}

// saved is the file's own date.
func (t *Text) saved() time.Time {
	info, err := os.Stat(t.Disk)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime().Truncate(time.Second)
}

func (t *Text) mention(start, end int, form markdown.Form, cues markdown.Cues) facts.Mention {
	return facts.Mention{Path: t.Path, Span: t.Span(start, end), Written: t.Text[start:end], Form: string(form), Cues: cues.Names()}
}

// Mention describes the place of a reference.
func (t *Text) Mention(ref markdown.Reference) facts.Mention {
	return t.mention(ref.Start, ref.End, ref.Form, ref.Cues)
}

// terms returns the wanted words of the body, with offsets in the whole text.
func (t *Text) terms(wanted func(name string) bool) []markdown.Term {
	terms := t.prompt.Terms(wanted)
	for i := range terms {
		terms[i].Start += t.BodyStart
		terms[i].End += t.BodyStart
	}
	return terms
}

// lineAround returns the line that holds an offset.
func (t *Text) lineAround(offset int) string {
	line, _, _ := strings.Cut(t.Text[strings.LastIndexByte(t.Text[:offset], '\n')+1:], "\n")
	return line
}

// dated returns the commit that stands for the time when a line was written, and how good
// that evidence is. A file that git does not hold is dated by its own date.
func (p *Project) dated(t *Text, offset int) (*commit, facts.Existence) {
	if c := p.writtenIn(t, t.Line(offset)); c != nil || t.name != "" && p.objects.at(p.history.head(), t.name) != "" {
		return c, facts.WhenWritten
	}
	saved := t.saved()
	for i := 0; i < len(p.history.commits) || p.history.readCommit(); i++ {
		if c := p.history.commits[i]; c.time.Before(saved) {
			if i == 0 && t.name != "" {
				break // A new file beside uncommitted changes: nothing says which came first.
			}
			return c, facts.WhenSaved
		}
	}
	return nil, facts.NotKnown
}
