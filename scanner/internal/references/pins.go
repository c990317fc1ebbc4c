package references

import (
	"strings"

	"agy-audit/internal/lazy"
)

// Pin is an exact version that a text gives for something.
type Pin struct {
	Term
	// Image is true for name:tag.
	Image bool
}

// pinSpan is such as postgres:15-alpine, ruff==0.4.1 or pnpm@9.1.0. A port has more digits than a tag's first number.
var pinSpan = lazy.Regexp(`^(?:FROM |image: )?([a-z@][\w./-]*)(:|==|@)(v?\d{1,2}(?:[.-][\w.-]*\w)?)$`)

// Pins returns the image tags and pinned packages in code spans, and the names that a dotted version follows.
func (t *Text) Pins() (found []Pin) {
	text, names := t.doc.Text, namesBeforeVersions(t.doc.Body())
	if len(names) == 0 && !strings.Contains(text, "`") {
		return nil // so the text need not be parsed
	}
	for _, p := range t.passages() {
		if p.kind != codePassage || !strings.ContainsAny(text[p.start:p.end], ":=@") {
			continue
		}
		parts := pinSpan().FindStringSubmatch(text[p.start:p.end])
		if parts == nil || HasExtension(parts[1]) || parts[2] != ":" && !strings.Contains(parts[3], ".") {
			continue
		}
		found = append(found, Pin{Term{
			Start: t.doc.Written(p.start), End: t.doc.Written(p.end), Name: parts[1], Version: parts[3], Form: FormCode,
			Cues: p.setting.or(cuesAround(text, p.start, p.end)),
		}, parts[2] == ":"})
	}
	if len(names) == 0 {
		return found
	}
	for _, term := range t.Terms(func(name string) bool { return names[name] }) {
		if term.Named && !term.AtLeast && strings.Contains(term.Version, ".") {
			found = append(found, Pin{Term: term})
		}
	}
	return found
}

// namesBeforeVersions spares Terms the words that no dotted number follows.
func namesBeforeVersions(text string) map[string]bool {
	const shortest = 2
	names := map[string]bool{}
	for dot := 1; dot < len(text)-1; dot++ {
		if text[dot] != '.' || text[dot-1]-'0' > 9 || text[dot+1]-'0' > 9 {
			continue
		}
		lead := strings.TrimSuffix(strings.TrimRight(text[max(0, dot-cueReach):dot], "0123456789"), "v")
		lead = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(lead, " :(|*`"), "version"), " :(|*`")
		if name := lead[strings.LastIndexAny(lead, " \t\n(|*`[,:")+1:]; len(name) >= shortest && name[0]-'0' > 9 {
			names[name] = true
		}
	}
	return names
}
