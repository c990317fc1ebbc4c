package agents

import (
	"cmp"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

// importForm is how an agent follows a bare @path. Each agent's is in its ID_imports.go.
type importForm struct {
	// find lists the directives that the agent sees in a document.
	find func(*memory.Document) []markdown.Directive
	// refusal says why it passes over the file that a directive names, as in facts.Include. Empty means that it does not.
	refusal func(e *expander, written, path string) string
	// base returns the folder at which a path starts, for a file met at a path. isTop is false for an imported one.
	base func(doc *memory.Document, path string, isTop bool) string
	// once is true when a file is sent once, however often it is imported.
	once bool
	// dropsHeader is true when no file's frontmatter reaches the model.
	dropsHeader bool
}

// directive is an @ as the agent reads it and as a person does. Either reading may be missing.
type directive struct {
	markdown.Directive
	meant *markdown.Directive
}

// directivesOf returns a document's directives from an offset on.
func (s *site) directivesOf(doc *memory.Document, start int, form includeForm) []directive {
	if form == noIncludes || !strings.Contains(doc.Text[start:], "@") {
		return nil
	}
	type key struct{ agent string }
	all := memory.Derive(doc, key{s.agent.ID}, func() []directive {
		written := memory.Derive(doc, key{}, doc.Markdown().Directives)
		if form == linkedIncludes {
			return paired(written, written)
		}
		return paired(s.agent.imports.find(doc), slices.DeleteFunc(slices.Clone(written), func(d markdown.Directive) bool { return d.Linked }))
	})
	return all[sort.Search(len(all), func(i int) bool { return all[i].Start >= start }):]
}

// paired joins the two readings of each directive. Where the agent has two of its own, the last gets the person's.
func paired(seen, meant []markdown.Directive) []directive {
	all, at := make([]directive, len(seen), len(seen)+len(meant)), map[int]int{}
	for i, d := range seen {
		all[i].Directive, at[d.Start] = d, i
	}
	for _, d := range meant {
		if i, found := at[d.Start]; found {
			all[i].meant = &d
		} else {
			all = append(all, directive{markdown.Directive{Start: d.Start, End: d.End}, &d})
		}
	}
	slices.SortStableFunc(all, func(a, b directive) int { return cmp.Compare(a.Start, b.Start) })
	return all
}

// resolve finds where a directive leads, and whether the agent refuses it. ok is false for an @ that asks for no file.
func (e *expander) resolve(d directive, doc *memory.Document, path string, isTop bool) (include facts.Include, at location, ok bool) {
	form := e.agent.imports
	if form == nil {
		at = e.locate(d.Target, path, doc)
		return includeAt(doc, d.Directive), at, at.isMeantBy(d.Directive)
	}
	var refusal string
	if d.Target != "" {
		at.path = memory.Join(form.base(doc, path, isTop), filepath.FromSlash(d.Target))
		if inHome, found := strings.CutPrefix(d.Target, "~/"); found {
			at.path = filepath.Join(e.Store.Home, inHome)
		}
		if at.info = e.stat(at.path); at.info != nil && !at.info.IsDir() {
			if refusal = form.refusal(e, d.Target, at.path); refusal == "" {
				return includeAt(doc, d.Directive), at, true
			}
		}
	}
	if d.meant == nil {
		return include, at, false
	}
	include = includeAt(doc, *d.meant)
	if refusal == "" && d.Target != d.meant.Target {
		at = e.locate(d.meant.Target, path, doc)
	}
	switch {
	case refusal != "", at.info == nil:
		include.Refusal = refusal
	case d.Target == "":
		include.Refusal = "unseen"
	default:
		include.Refusal, include.Misread = "misread", d.Target
	}
	return include, at, at.isMeantBy(*d.meant)
}

// leaves says whether a path lies outside the repository or, for a file of the home, outside a folder there.
func (e *expander) leaves(path, homeFolder string) bool {
	if e.scope == facts.ScopeWorkspace {
		return e.Store.Leaves(path, e.scope)
	}
	return !memory.IsBelow(e.Store.Source.Resolved(homeFolder), e.Store.Source.Resolved(path))
}

// eachAt lists the directives of text[start:end]. length measures the path after an @, and is 0 where there is none.
func eachAt(text string, start, end int, length func(before, after string) int) (found []markdown.Directive) {
	// No path is longer, and so a line of @ signs takes no more than linear time.
	const longestPath = 1024
	for at := start; ; {
		next := strings.IndexByte(text[at:end], '@')
		if next < 0 {
			return found
		}
		at += next + 1
		if n := length(text[start:at-1], text[at:min(end, at+longestPath)]); n > 0 {
			found = append(found, markdown.Directive{Start: at - 1, End: at + n, Target: text[at : at+n]})
		}
	}
}

// upTo returns the start of a text, before the first of some characters.
func upTo(text string, stops func(rune) bool) string {
	if i := strings.IndexFunc(text, stops); i >= 0 {
		return text[:i]
	}
	return text
}

// closingMarks are those that end a sentence, and not the path before them.
const closingMarks = ".,;:!?)]}"

// sendOnce takes out of each text the imports that reach the model already, in another text or by themselves.
func sendOnce(items []*item) {
	sent := map[string]bool{}
	for _, it := range items {
		sent[it.doc.Path] = sent[it.doc.Path] || it.Activation == facts.Always
	}
	for _, activation := range []facts.Activation{facts.Always, facts.OnGlob} {
		for _, it := range items {
			if it.Activation != activation {
				continue
			}
			it.dropStretches(sent)
			for _, stretch := range it.stretches {
				sent[stretch.path] = activation == facts.Always
			}
		}
	}
}

func (it *item) dropStretches(sent map[string]bool) {
	if !slices.ContainsFunc(it.stretches, func(s stretch) bool { return sent[s.path] }) {
		return
	}
	var text strings.Builder
	var kept []stretch
	copied := 0
	for _, s := range it.stretches {
		switch {
		case s.start < copied:
		case sent[s.path]:
			text.WriteString(it.text[copied:s.start])
			copied = s.end
		default:
			kept = append(kept, stretch{path: s.path, bytes: s.bytes}) // where it stands matters only to a cut
		}
	}
	it.text, it.stretches = text.String()+it.text[copied:], kept
	it.Bytes = len(it.text)
}
