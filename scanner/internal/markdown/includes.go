package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"

	"agy-audit/internal/lazy"
)

// Directive is a place where a text asks for another file.
type Directive struct {
	// Start and End are offsets of the whole directive, as written.
	Start, End int
	Target     string
	// Linked is true for @[label](path), and false for a bare @path.
	Linked bool
}

// Directives finds the include directives outside code and comments, those of the frontmatter too.
func (d *Document) Directives() (found []Directive) {
	all := directivesIn(d.Text)
	if len(all) == 0 {
		return nil
	}
	quoted := d.quoted()
	if all[0].Start < d.BodyStart {
		quoted = append(Parse(d.Text[:d.BodyStart]).quoted(), quoted...)
	}
	for _, directive := range all {
		if directive.Target != "" && directive.Start < d.openComment && !holds(quoted, directive.Start) {
			directive.Start, directive.End = d.Written(directive.Start), d.Written(directive.End)
			found = append(found, directive)
		}
	}
	return found
}

var linkTarget = lazy.Regexp(`^\]\(\s*(?:<([^>\n]+)>|([^)\n]+?))(?:\s+"[^"\n]*")?\s*\)`)

// longestTarget bounds the search for the end of a link's target, in bytes.
const longestTarget = 1024

func directivesIn(text string) (found []Directive) {
	labelEnd := 0 // of the last label that was tried: no "@[" before it can fare better
	for at := 0; ; {
		next := strings.IndexByte(text[at:], '@')
		if next < 0 {
			return found
		}
		start := at + next
		at = start + 1
		switch {
		case !strings.HasPrefix(text[at:], "["):
			if start == 0 || strings.IndexByte(" \t\n\f\r", text[start-1]) >= 0 {
				at += bareLength(text[at:])
				written := strings.TrimRight(text[start+1:at], ".:!?。，")
				found = append(found, Directive{Start: start, End: start + 1 + len(written), Target: strings.ReplaceAll(written, `\ `, " ")})
			}
		case start >= labelEnd:
			if labelEnd = at + strings.IndexAny(text[at:], "]\n"); labelEnd < at {
				labelEnd = len(text)
			}
			rest := text[labelEnd:min(len(text), labelEnd+longestTarget)]
			if !strings.Contains(rest, ")") {
				continue
			}
			if match := linkTarget().FindStringSubmatch(rest); match != nil {
				at = labelEnd + len(match[0])
				found = append(found, Directive{Start: start, End: at, Target: match[1] + match[2], Linked: true})
			}
		}
	}
}

// bareLength measures the path after a bare "@", in which a space may be escaped.
func bareLength(text string) int {
	for i := range len(text) {
		if strings.IndexByte(" \t\n\f\r[]()<>\"'`*,;", text[i]) >= 0 && (text[i] != ' ' || i == 0 || text[i-1] != '\\') {
			return i
		}
	}
	return len(text)
}

// quoted lists, in order, what an agent's CommonMark parser takes for code or a comment.
func (d *Document) quoted() (all []Range) {
	add := func(r Range) {
		if r.Start < r.End && !holds(d.html, r.Start) {
			all = append(all, r)
		}
	}
	d.Blocks(func(block ast.Node) {
		if comment, ok := block.(*ast.HTMLBlock); ok {
			add(commentExtent(comment))
		} else if IsVerbatim(block) {
			add(Extent(block))
		} else if block.Lines().Len() > 0 {
			d.quotedInlines(block, add)
		}
	})
	return all
}

// quotedInlines adds the code spans and the comments within a paragraph.
func (d *Document) quotedInlines(block ast.Node, add func(Range)) {
	extent := Extent(block)
	done, lastClose := extent.Start, extent.Start+strings.LastIndex(d.Text[extent.Start:extent.End], "-->")
	commentsBefore := func(end int) {
		for done < min(end, lastClose) {
			before, _, found := strings.Cut(d.Text[done:min(end, lastClose)], "<!--")
			if !found {
				return
			}
			start := done + len(before)
			done = start + strings.Index(d.Text[start:], "-->")
			add(Range{start, done})
		}
	}
	_ = ast.Walk(block, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // the walker returns no error
		if code, ok := node.(*ast.Text); ok && entering && node.Parent().Kind() == ast.KindCodeSpan {
			if commentsBefore(code.Segment.Start); done <= code.Segment.Start {
				done = code.Segment.Stop
				add(Range{code.Segment.Start, done})
			}
		}
		return ast.WalkContinue, nil
	})
	commentsBefore(extent.End)
}
