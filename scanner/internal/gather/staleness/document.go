package staleness

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/references"
)

// document is a memory file as seen from one project.
type document struct {
	*memory.Document
	mentions
	// cites is true when an agent listed these paths as its sources, so they were there at the time.
	cites bool
	// vendored is true for a skill that was written elsewhere, for any project.
	vendored bool
	// general is true for a skill that names no path of the project.
	general bool

	// name is the file's path in the project, or "" if it is kept outside.
	name string
	// folder holds the file, and scope is the folder that it speaks for.
	folder, scope string
	lines         []string
	// births caches the commit that added each line.
	births map[int]*commit
}

// mentions are what a text names, with offsets in its document's Text.
type mentions struct {
	prose      *references.Text
	references []references.Reference
	modules    []references.Reference
}

// findMentions leaves out the includes that an agent tries to inline, since their own policy reports them.
func (t *document) findMentions(includes []facts.Span) mentions {
	type key struct{ skill bool }
	isSkill := t.Kind == facts.KindSkill
	found := memory.Derive(t.Document, key{isSkill}, func() mentions {
		prose := references.In(t.Markdown())
		refs := prose.References()
		if isSkill {
			doubtClonedPaths(refs)
		}
		return mentions{prose, refs, prose.Modules()}
	})
	if len(includes) == 0 {
		return found
	}
	byStart := func(a, b facts.Span) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) }
	includes = slices.SortedFunc(slices.Values(includes), byStart)
	found.references = slices.DeleteFunc(slices.Clone(found.references), func(ref references.Reference) bool {
		at := t.Span(ref.Start, ref.End)
		i, same := slices.BinarySearchFunc(includes, at, byStart)
		return !isMachinePath(ref) && (same || i > 0 && includes[i-1].Line == at.Line && at.Column < includes[i-1].EndColumn)
	})
	return found
}

// doubtClonedPaths marks the arguments that follow a "git clone" in a skill. Its own
// installation notes are about the repository that it came from.
func doubtClonedPaths(refs []references.Reference) {
	const reach = 400 // bytes
	end := 0
	for i, ref := range refs {
		if len(ref.Command) > 2 && ref.Command[0] == "git" && ref.Command[1] == "clone" {
			end = ref.End + reach
		} else if ref.Form == references.FormArgument && ref.Start < end {
			refs[i].Conditional = true
		}
	}
}

// locate sets where a document lies in the project.
func (p *project) locate(t *document) *document {
	t.folder, t.scope, t.births = ".", ".", map[int]*commit{}
	if name, ok := memory.Below(p.root, t.Disk); ok {
		t.name, t.folder = name, path.Dir(name)
		// web/.agents/rules/a.md speaks for web.
		above, _, _ := strings.Cut("/"+t.folder, "/.")
		t.scope = path.Clean("./" + above)
	}
	return t
}

// ownFolder is the folder whose paths the text means before any others.
func (t *document) ownFolder() string {
	if t.Kind == facts.KindSkill {
		return t.folder
	}
	return t.scope
}

// speaksFor says whether a file lies in the text's part of the project, or in a folder above it.
func (t *document) speaksFor(name string) bool {
	return isUnder(t.scope, name) || isUnder(path.Dir(name), t.scope+"/")
}

// hasBeside says whether a file that is kept outside the project names one of its own neighbours.
func (p *project) hasBeside(t *document, ref references.Reference) bool {
	if t.name != "" || absolutePath().MatchString(ref.Path) {
		return false
	}
	_, err := p.source.Lstat(filepath.Join(filepath.Dir(t.Disk), ref.Path))
	return err == nil
}

// saved is the file's own date.
func (p *project) saved(t *document) time.Time {
	info, err := p.source.Stat(t.Disk)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime().Truncate(time.Second)
}

func (t *document) mentionAt(start, end int, form references.Form, cues references.Cues) facts.Mention {
	return facts.Mention{
		Path: t.Path, Span: t.Span(start, end), Written: t.Text[start:end], Form: string(form), Cues: cues.Names(),
		Vendored: t.vendored, General: t.general,
	}
}

// mention describes the place of a reference.
func (t *document) mention(ref references.Reference) facts.Mention {
	return t.mentionAt(ref.Start, ref.End, ref.Form, ref.Cues)
}

// lineReach bounds what is read of a very long line, on each side of a reference.
const lineReach = 2048

// lineAround returns the line that holds an offset.
func (t *document) lineAround(offset int) string {
	return t.lineBefore(offset) + t.restOfLine(offset)
}

func (t *document) restOfLine(offset int) string {
	rest, _, _ := strings.Cut(t.Text[offset:min(len(t.Text), offset+lineReach)], "\n")
	return rest
}

// dated returns the commit that stands for the time when a line was written, and how good
// that evidence is. A file that git does not hold is dated by its own date.
func (p *project) dated(t *document, offset int) (*commit, facts.Existence) {
	if c := p.writtenIn(t, t.Line(offset)); c != nil || t.name != "" && p.history.atHead(t.name) != "" {
		return c, facts.WhenWritten
	}
	saved := p.saved(t)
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
