// Package proposal reads a /learn proposal, which has no schema: it finds the
// memory files that are to change and the text meant for each.
package proposal

import (
	"slices"
	"strings"

	"agy-audit/internal/lazy"
)

// Proposal is what a proposal asks for.
type Proposal struct {
	Title   string
	Changes []*Change
}

// Change is all that is proposed for one file.
type Change struct {
	// Target uses "/", and may be relative or start with "~/" or a drive. It is GlobalScope when no file is named.
	Target string
	// Offset is where the proposal names the target most plainly.
	Offset int
	// InDoubt is true when nothing shows that the text is meant for this file, which may be named only in passing.
	InDoubt bool

	edits []edit
}

// GlobalScope is the target of a proposal that says "Scope: global" and names no file.
const GlobalScope = "~/.gemini/"

// These bound the work on a generated file. A proposal has a handful of each.
const mostMentions, mostEdits = 500, 100

// Parse finds the targets of a proposal, in the order in which it names them.
func Parse(source string) Proposal {
	r := reader{elements: outline(source)}
	r.findMentions()
	if lines := splitLines(source); skillName(lines) != "" {
		r.add(r.skillTarget(skillName(lines)), editOf(added, lines))
		return Proposal{Title: r.title(), Changes: r.changes}
	}
	for at, e := range r.elements {
		r.readPayload(at, e)
	}
	r.addBareTargets()
	r.readLooseText(source)
	r.markDoubts()
	slices.SortStableFunc(r.changes, func(a, b *Change) int { return a.Offset - b.Offset })
	return Proposal{Title: r.title(), Changes: r.changes}
}

type reader struct {
	elements []*element
	mentions []mention
	// plain leaves out the files that are only named in passing, if any is named more plainly.
	plain   []mention
	edits   int
	changes []*Change
	// replaced is the "before" text that waits for its "after".
	replaced edit
}

func (r *reader) title() string {
	if i := slices.IndexFunc(r.elements, func(e *element) bool { return e.kind == heading }); i >= 0 && r.elements[i].level == 1 {
		return strings.Trim(r.elements[i].text, "# \t")
	}
	return ""
}

func (r *reader) findMentions() {
	for at, e := range r.elements {
		if e.isSecondChoice() {
			continue
		}
		for _, m := range e.mentions() {
			if m.at = at; len(r.mentions) < mostMentions {
				r.mentions = append(r.mentions, m)
			}
		}
	}
	if r.mentions = unify(r.mentions); len(r.mentions) == 0 {
		r.findGlobalScope()
	}
	r.plain = plainest(r.mentions)
}

var globalLabel = lazy.Regexp(`(?i)^[\s\d.*+|-]*(?:scope|type|classification|category)[\s*_]*[:|][\s*_]*(?:new )?global\b`)

func (r *reader) findGlobalScope() {
	if at := slices.IndexFunc(r.elements, func(e *element) bool { return e.kind == textLine && globalLabel().MatchString(e.text) }); at >= 0 {
		r.mentions = []mention{{target: GlobalScope, offset: r.elements[at].offset, strength: labelled, at: at}}
	}
}

func (e *element) mentions() []mention {
	var found []mention
	switch {
	case e.kind == textLine || e.kind == heading:
		found = mentionsIn(e.line, e.kind == heading)
	case e.isAlert():
		for _, l := range e.body {
			found = append(found, mentionsIn(l, false)...)
		}
	case e.isDiff():
		for _, file := range splitDiff(e.body) {
			if file.target != "" {
				found = append(found, mention{target: file.target, offset: file.offset, strength: announced})
			}
		}
	case e.isLonePath():
		found = []mention{{target: normalise(e.body[0].text), offset: e.body[0].offset, strength: labelled}}
	}
	return found
}

func (e *element) isAlert() bool {
	return e.kind == quotation && strings.HasPrefix(e.body[0].text, "[!")
}

func (e *element) isLonePath() bool {
	if e.kind != fence || len(e.body) != 1 {
		return false
	}
	target := normalise(e.body[0].text)
	return isTarget(target) && (IsRooted(target) || !strings.Contains(target, " "))
}

// targetOfDiff returns false for a diff of something that is not memory, such as source code.
func (r *reader) targetOfDiff(at int, file fileDiff) (string, bool) {
	if file.target == "" {
		return r.targetAt(at)
	}
	i := slices.IndexFunc(r.mentions, func(m mention) bool { return m.offset == file.offset })
	if i < 0 {
		return "", false
	}
	return r.mentions[i].target, true
}

// otherFile matches a heading about a file that is not memory.
var otherFile = lazy.Regexp("[\\w-]\\.(?:md|json|ya?ml|toml|sh|py|go|tsx?)\\b")

// targetAt returns the file that the text at an element is meant for: the one named
// in the nearest section that names any, or else the proposal's plainest.
func (r *reader) targetAt(at int) (string, bool) {
	for section := r.elements[at].section; section != nil; section = section.section {
		for _, m := range slices.Backward(r.plain) {
			if e := r.elements[m.at]; m.at < at && (e == section || e.section == section && e.kind != heading) {
				return m.target, true
			}
		}
		if section.level > 1 && otherFile().MatchString(section.text) {
			return "", false
		}
	}
	for _, m := range slices.Backward(r.plain) {
		if m.at < at {
			return m.target, true
		}
	}
	if len(r.plain) == 0 {
		return "", false
	}
	return r.plain[0].target, true
}

func plainest(mentions []mention) []mention {
	plain := map[string]bool{}
	for _, m := range mentions {
		if m.strength > inSentence {
			plain[m.target] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(mentions), func(m mention) bool { return len(plain) > 0 && !plain[m.target] })
}

func (r *reader) add(target string, e edit) {
	if c := r.changeOf(target); len(e) > 0 && r.edits < mostEdits {
		c.edits, r.edits = append(c.edits, e), r.edits+1
	}
}

func (r *reader) changeOf(target string) *Change {
	if i := slices.IndexFunc(r.changes, func(c *Change) bool { return c.Target == target }); i >= 0 {
		return r.changes[i]
	}
	best := mention{strength: -1}
	for _, m := range r.mentions {
		if m.target == target && m.strength > best.strength {
			best = m
		}
	}
	r.changes = append(r.changes, &Change{Target: target, Offset: best.offset})
	return r.changes[len(r.changes)-1]
}

// addBareTargets lists the files that are named as targets and were given no text.
func (r *reader) addBareTargets() {
	hasText := len(r.changes) > 0
	for _, m := range r.mentions {
		if m.strength == labelled || m.strength == announced && (!hasText || r.elements[m.at].kind == heading) {
			r.changeOf(m.target)
		}
	}
}
