package proposal

import (
	"path"
	"slices"
	"strings"
)

// isSecondChoice says whether an element is, or stands under, the heading of an alternative.
func (e *element) isSecondChoice() bool {
	for s := e; s != nil; s = s.section {
		if s.kind == heading && s.level > 1 && secondChoice().MatchString(s.text) {
			return true
		}
	}
	return false
}

// skillName returns the name in a header that is a skill's: it has a name and a description, and no trigger.
func skillName(lines []line) (name string) {
	if len(lines) == 0 || lines[0].text != "---" {
		return ""
	}
	described := false
	for _, l := range lines[1:] {
		switch key, value, _ := strings.Cut(l.text, ":"); key {
		case "name":
			name = strings.Trim(value, ` "'`)
		case "description":
			described = true
		case "trigger":
			return ""
		case "---":
			if described && !strings.ContainsAny(name, `/\.`) {
				return name
			}
			return ""
		}
	}
	return ""
}

// skillTarget returns where the proposal puts the skill of that name, or else where a project keeps it.
func (r *reader) skillTarget(name string) string {
	for _, m := range r.mentions {
		if strings.HasSuffix(m.target, "/"+name+"/SKILL.md") {
			return m.target
		}
	}
	return path.Join(".agents/skills", name, "SKILL.md")
}

// targetOfText is targetAt, but a whole skill is not meant for a file that is only mentioned.
func (r *reader) targetOfText(at int) (string, bool) {
	target, ok := r.targetAt(at)
	name := skillName(r.elements[at].body)
	if name == "" || ok && (path.Base(target) == "SKILL.md" || target == GlobalScope || r.isChosen(target)) {
		return target, ok
	}
	return r.skillTarget(name), true
}

func (r *reader) isChosen(target string) bool {
	return slices.ContainsFunc(r.mentions, func(m mention) bool { return m.target == target && m.strength > inSentence })
}

// markDoubts finds the targets that only a sentence names. In any language, such a sentence
// chooses the file if it names no other and leads into the text.
func (r *reader) markDoubts() {
	for _, c := range r.changes {
		named := slices.ContainsFunc(r.mentions, func(m mention) bool { return m.target == c.Target })
		c.InDoubt = named && !r.isChosen(c.Target) && !slices.ContainsFunc(r.mentions, func(m mention) bool {
			return m.target == c.Target && r.leadsIntoText(m)
		})
	}
}

func (r *reader) leadsIntoText(m mention) bool {
	const near = 2
	rivals := slices.ContainsFunc(r.mentions, func(other mention) bool { return other.at == m.at && other.target != m.target })
	section := r.elements[m.at].section
	next := r.elements[m.at+1 : min(len(r.elements), m.at+1+near)]
	leads := slices.ContainsFunc(next, func(e *element) bool { return e.section == section && (e.kind == fence || e.kind == quotation) })
	return !rivals && (leads || section != nil && section.level > 1 && proposing().MatchString(section.text))
}
