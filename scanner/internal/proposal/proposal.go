// Package proposal reads a /learn proposal, which has no schema: it finds the
// memory files that are to change and the text meant for each.
package proposal

import (
	"slices"
	"strings"

	"agy-audit/scanner/internal/prose"
)

// Proposal is what a proposal asks for.
type Proposal struct {
	Title   string
	Changes []*Change
}

// Change is all that is proposed for one file.
type Change struct {
	// Target uses "/", and may be relative or start with "~/" or a drive.
	Target string
	// Offset is where the proposal names the target most plainly.
	Offset int
	// Loose is true when the text is a section of prose, with no fence to mark its ends.
	Loose bool

	edits []edit
}

// mostMentions bounds the work on a file that lists names by the thousand.
const mostMentions = 500

// Parse finds the targets of a proposal, in the order in which it names them.
func Parse(source string) Proposal {
	r := reader{elements: outline(source)}
	r.findMentions()
	for at, e := range r.elements {
		r.readPayload(at, e)
	}
	r.addBareTargets()
	r.readLooseText(source)
	slices.SortStableFunc(r.changes, func(a, b *Change) int { return a.Offset - b.Offset })
	return Proposal{Title: r.title(), Changes: r.changes}
}

type reader struct {
	elements []*element
	mentions []mention
	changes  []*Change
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
		for _, m := range e.mentions() {
			if m.at = at; len(r.mentions) < mostMentions {
				r.mentions = append(r.mentions, m)
			}
		}
	}
	r.mentions = unify(r.mentions)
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

var (
	// proposing matches a heading or a lead-in of the text itself.
	proposing = prose.LazyPattern(`(?i)propos(?:ed|t[oa]s?|é)|propuest|\b(?:content|addition|draft|new (?:rule|skill|section)|rule text|exact text|to add|after)\b|` +
		`đề xuất|nội dung|usulan|vorschlag|предлага|建议|建議|提议|拟|新增|内容|內容|追加|変更案|제안`)
	// explaining matches a heading or a lead-in of what only supports the proposal.
	explaining = prose.LazyPattern(`(?i)^[\s\d.#*_-]*(?:rationale|evidence|background|root cause|problem|why|verification|examples?\b|context\b|what happened|` +
		`not proposed|rejected|alternatives?|next steps|risks)`)
	// outgoing matches the lead-in of the text that is to be replaced.
	outgoing = prose.LazyPattern(`(?i)^[\s\d.#*_-]*(?:before|current(?:ly)?|existing|old|original|replace|remove|delete)(?: (?:text|content|rule|version|section|wording|this|lines?|reads|says))*[\s*_:]*(?:\(.*\)[\s*_:]*)?$`)
	// bookkeeping matches a line of a proposed section that is about the proposal.
	bookkeeping = prose.LazyPattern(`(?i)^[\s*+-]*(?:-{3,}$|(?:type|scope|classification|category|action|status|rationale|trigger|description)[*_]*:|please (?:review|confirm|approve)|(?:click|reply)\b.*\bproceed)`)
	triggerName = prose.LazyPattern(`(?i)\btrigger\W{1,8}(always_on|manual|model_decision|glob)\b`)
)

// readPayload gives the text of a fence or quotation to the file that it is meant for.
func (r *reader) readPayload(at int, e *element) {
	if len(e.body) == 0 || e.isAlert() || e.isLonePath() {
		return
	}
	lead := ""
	if at > 0 {
		lead = r.elements[at-1].text
	}
	switch {
	case e.isDiff():
		for _, file := range splitDiff(e.body) {
			if target, ok := r.targetOfDiff(at, file); ok {
				r.add(target, file.edit)
			}
		}
	case outgoing().MatchString(lead):
		r.replaced = editOf(removed, e.body)
	case r.holdsProposedText(at, lead):
		if target, ok := r.targetAt(at); ok {
			r.add(target, slices.Concat(r.replaced, editOf(added, e.body)))
		}
		r.replaced = nil
	}
}

func (r *reader) holdsProposedText(at int, lead string) bool {
	e := r.elements[at]
	if explaining().MatchString(lead) || e.section != nil && explaining().MatchString(e.section.text) && !proposing().MatchString(lead) {
		return false
	}
	switch e.info {
	case "markdown", "md", "mdc":
		return true
	case "yaml", "yml":
		return e.body[0].text == "---"
	case "", "text", "txt", "plaintext":
		follows := slices.ContainsFunc(r.mentions, func(m mention) bool { return m.at == at-1 })
		return follows || e.body[0].text == "---" || proposing().MatchString(lead) ||
			e.section != nil && e.section.level > 1 && proposing().MatchString(e.section.text)
	}
	return false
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
var otherFile = prose.LazyPattern("[\\w-]\\.(?:md|json|ya?ml|toml|sh|py|go|tsx?)\\b")

// targetAt returns the file that the text at an element is meant for: the one named
// in the nearest section that names any, or else the proposal's plainest.
func (r *reader) targetAt(at int) (string, bool) {
	candidates := r.plainMentions()
	for section := r.elements[at].section; section != nil; section = section.section {
		for _, m := range slices.Backward(candidates) {
			if e := r.elements[m.at]; m.at < at && (e == section || e.section == section && e.kind != heading) {
				return m.target, true
			}
		}
		if section.level > 1 && otherFile().MatchString(section.text) {
			return "", false
		}
	}
	for _, m := range slices.Backward(candidates) {
		if m.at < at {
			return m.target, true
		}
	}
	if len(candidates) == 0 {
		return "", false
	}
	return candidates[0].target, true
}

// plainMentions leaves out the files that are only named in passing, if any is named more plainly.
func (r *reader) plainMentions() []mention {
	plain := map[string]bool{}
	for _, m := range r.mentions {
		if m.strength > inSentence {
			plain[m.target] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(r.mentions), func(m mention) bool { return len(plain) > 0 && !plain[m.target] })
}

func (r *reader) add(target string, e edit) {
	if c := r.changeOf(target); len(e) > 0 {
		c.edits = append(c.edits, e)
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

// readLooseText takes a section such as "Proposed rule" as the text of a target that has no other.
func (r *reader) readLooseText(source string) {
	for at, e := range r.elements {
		if e.kind != heading || e.level == 1 || !proposing().MatchString(e.text) || explaining().MatchString(e.text) {
			continue
		}
		end := at + 1
		for end < len(r.elements) && r.elements[end].within(e) {
			end++
		}
		target, ok := r.targetAt(end - 1)
		if !ok || r.namesAnother(target, at, end) {
			continue
		}
		if c, lines := r.changeOf(target), r.looseLines(source, at+1, end); len(c.edits) == 0 && len(lines) > 0 {
			c.Loose, c.edits = true, []edit{editOf(added, slices.Concat(statedFrontmatter(source, lines[0]), lines))}
		}
	}
}

func (r *reader) namesAnother(target string, from, to int) bool {
	return slices.ContainsFunc(r.plainMentions(), func(m mention) bool { return from <= m.at && m.at < to && m.target != target })
}

// looseLines returns the lines of some elements, without those that are about the proposal itself.
func (r *reader) looseLines(source string, from, to int) []line {
	var lines []line
	for at := from; at < to; at++ {
		e, end := r.elements[at], len(source)
		if at+1 < len(r.elements) {
			end = r.elements[at+1].offset
		}
		isNaming := slices.ContainsFunc(r.mentions, func(m mention) bool { return m.at == at && m.strength > inSentence })
		isHeader := len(lines) == 0 && e.text == "---" || len(lines) > 0 && lines[0].text == "---"
		if isNaming || !isHeader && bookkeeping().MatchString(e.text) || e.section != nil && explaining().MatchString(e.section.text) {
			continue
		}
		for _, l := range splitLines(source[e.offset:end]) {
			lines = append(lines, line{l.text, e.offset + l.offset})
		}
	}
	return lines
}

// statedFrontmatter writes out a trigger that loose text names beside the rule, as the agent would.
func statedFrontmatter(source string, first line) []line {
	at := triggerName().FindStringSubmatchIndex(source)
	if at == nil || first.text == "---" {
		return nil
	}
	trigger := "manual" // the other two need keys of their own, and cost no budget either
	if strings.EqualFold(source[at[2]:at[3]], "always_on") {
		trigger = "always_on"
	}
	return []line{{"---", at[0]}, {"trigger: " + trigger, at[0]}, {"---", at[0]}}
}
