package references

import (
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/lexicon"
)

// Term is a word that may name a library or a language, with the version given for it.
type Term struct {
	// Start and End are the byte offsets of the name and its version.
	Start, End int
	Name       string
	// Version is such as "18" or "1.21". AtLeast is true for "18+", ">=18" and "18 or later".
	Version string
	AtLeast bool
	// Form is FormCode for a whole code span, or else FormProse.
	Form Form
	// Named is true when the text shows the word to be a name, as in "use Redux", and not in "a moment".
	Named bool
	// Chosen is true when it is what to use, as in "use Redux".
	Chosen bool
	Cues
}

var (
	versionAfter = lazy.Regexp("^(?:(?i: css| js| orm| ui))?[`*]*(?:@|[ :(|*`]+)(?:version )?(>= ?|≥ ?|[v^~])?" +
		`(\d{1,3}(?:\.\d+){0,2})(?:\.x)?(\+| or (?:later|newer|higher|above))?(?:$|[^\w%/.–-]|\.(?:$|\D))`)
	usingWords = lexicon.PhrasesOf(`use, uses, using, with, via, prefer, import, install, usa, usar, dùng, 使用`)
	// leavingWords, anywhere in its sentence, show that a library is on its way out.
	leavingWords = lexicon.PhrasesOf(`deprecated, deprecation, legacy, replacing, phase out, phased out, phasing out, away from, sunset`)
	// pastWords show that a version is named as history or as a plan.
	pastWords = lexicon.PhrasesOf(`since, from, before, after, until, prior to, than, unlike, added in, introduced in, requires at least,
		upgrade, upgrading, migrate, migrating, migration, compatible, compatibility, support, supports`)
)

// Terms returns the words outside fenced blocks for which wanted is true.
func (t *Text) Terms(wanted func(name string) bool) (found []Term) {
	text := t.doc.Text
	add := func(start, end int, form Form, setting Cues) {
		if wanted(text[start:end]) {
			term := newTerm(text, start, end, form, setting)
			term.Start, term.End = t.doc.Written(term.Start), t.doc.Written(term.End)
			found = append(found, term)
		}
	}
	for _, p := range t.passages() {
		if p.kind != prosePassage && p.kind != codePassage {
			continue
		}
		for start := p.start; start < p.end; start++ {
			length := termLength(text[start:p.end])
			if end := start + len(strings.TrimRight(text[start:start+length], "._/-")); end > start && p.kind == prosePassage {
				add(start, end, FormProse, p.setting)
			} else if end > start && start == p.start && (end == p.end || text[end] == '@') {
				add(start, end, FormCode, p.setting)
			}
			start += length
		}
	}
	return found
}

func termLength(text string) int {
	for i := range len(text) {
		c := text[i]
		if letter := c | 0x20; (letter < 'a' || letter > 'z') && (c < '-' || c > '9') && c != '_' && (c != '@' || i > 0) {
			return i
		}
	}
	return len(text)
}

func newTerm(text string, start, end int, form Form, setting Cues) Term {
	term := Term{Start: start, End: end, Name: text[start:end], Form: form, Cues: setting.or(cuesAround(text, start, end))}
	before := lexicon.SentenceBefore(text[max(0, start-cueReach):start])
	lead := lexicon.Spell(before)
	capitalised := term.Name != strings.ToLower(term.Name) && lead != " " && !strings.HasPrefix(before, "#")
	term.Chosen = usingWords.In(lead.Last(1))
	term.Named = form == FormCode || capitalised || strings.ContainsAny(term.Name, "@/") || term.Chosen ||
		strings.HasSuffix(before, "**") && strings.HasPrefix(text[end:], "**")
	after := text[end:min(len(text), end+cueReach)]
	term.Negated = term.Negated || leavingWords.In(lead) || leavingWords.In(lexicon.Spell(lexicon.SentenceAfter(after)))
	if at := versionAfter().FindStringSubmatchIndex(after); at != nil {
		term.Version, term.End = after[at[4]:at[5]], end+at[5]
		term.AtLeast = at[6] >= 0 || at[2] >= 0 && !strings.ContainsAny(after[at[2]:at[3]], "v^~")
		term.Negated = term.Negated || pastWords.In(lead.Last(3))
	}
	return term
}
