package proposal

import (
	"slices"
	"strings"

	"agy-audit/internal/lazy"
)

var (
	// proposing matches a heading or a lead-in of the text itself.
	proposing = lazy.Regexp(`(?i)propos(?:ed|t[oa]s?|é)|propuest|\b(?:content|addition|draft|new (?:rule|skill|section)|rule text|exact text|to add|after)\b|` +
		`đề xuất|nội dung|usulan|vorschlag|предлага|建议|建議|提议|拟|新增|内容|內容|追加|変更案|제안`)
	// explaining matches a heading or a lead-in of what only supports the proposal.
	explaining = lazy.Regexp(`(?i)^[\s\d.#*_-]*(?:rationale|evidence|background|root cause|problem|why|verification|examples?\b|context\b|what happened|` +
		`not proposed|rejected|alternatives?|next steps|risks)`)
	// outgoing matches the lead-in of the text that is to be replaced.
	outgoing = lazy.Regexp(`(?i)^[\s\d.#*_-]*(?:before|current(?:ly)?|existing|old|original|replace|remove|delete)(?: (?:text|content|rule|version|section|wording|this|lines?|reads|says))*[\s*_:]*(?:\(.*\)[\s*_:]*)?$`)
	// bookkeeping matches a line of a proposed section that is about the proposal.
	bookkeeping = lazy.Regexp(`(?i)^[\s*+-]*(?:-{3,}$|(?:type|scope|classification|category|action|status|rationale|trigger|description)[*_]*:|please (?:review|confirm|approve)|(?:click|reply)\b.*\bproceed)`)
	triggerName = lazy.Regexp(`(?i)\btrigger\W{1,8}(always_on|manual|model_decision|glob)\b`)
)

// readPayload gives the text of a fence or quotation to the file that it is meant for.
func (r *reader) readPayload(at int, e *element) {
	if len(e.body) == 0 || e.isAlert() || e.isLonePath() || e.isSecondChoice() {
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
		if target, ok := r.targetOfText(at); ok {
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

// readLooseText takes a section such as "Proposed rule" as the text of a target that has no other.
func (r *reader) readLooseText(source string) {
	for at, e := range r.elements {
		if e.kind != heading || e.level == 1 || !proposing().MatchString(e.text) || explaining().MatchString(e.text) || e.isSecondChoice() {
			continue
		}
		end := at + 1
		for end < len(r.elements) && r.elements[end].within(e) {
			end++
		}
		target, ok := r.targetAt(end - 1)
		if !ok || r.namesAnother(target, at, end) || len(r.changes) > 0 && !r.isChosen(target) {
			continue
		}
		if c, lines := r.changeOf(target), r.looseLines(source, at+1, end); len(c.edits) == 0 && len(lines) > 0 {
			c.edits = []edit{editOf(added, slices.Concat(statedFrontmatter(source, lines[0]), lines))}
		}
	}
}

func (r *reader) namesAnother(target string, from, to int) bool {
	return slices.ContainsFunc(r.plain, func(m mention) bool { return from <= m.at && m.at < to && m.target != target })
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
