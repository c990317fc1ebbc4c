package references

import (
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/markdown"
)

var (
	aliasImport  = lazy.Regexp(`\bfrom ["']@(/[\w./-]+)["']`)
	pythonImport = lazy.Regexp(`^\s*from (\w+(?:\.\w+)+) import `)
	// pythonCall is "python -m app.cli" or "uvicorn app.main:api".
	pythonCall = lazy.Regexp(`\bpython[\d.]* -m (\w+(?:\.\w+)+)|corn (\w+(?:\.\w+)+):\w`)
)

// Modules returns the modules that samples of code import, and that commands run. The Path of a Python module has
// slashes for its dots. Most are a library's or made up, so only history can show that one was the project's.
func (t *Text) Modules() (found []Reference) {
	if body := t.doc.Body(); !mayNameModule(body) || !strings.ContainsAny(body, "`~") {
		return nil
	}
	for _, p := range t.passages() {
		switch p.kind {
		case codePassage:
			found = t.appendModule(found, p.start, p.end, p.setting)
		case fencedPassage:
			for _, line := range markdown.Lines(p.fence) {
				found = t.appendModule(found, line.Start, line.Stop, p.setting)
			}
		default:
		}
	}
	return found
}

func mayNameModule(code string) bool {
	return strings.Contains(code, "from ") || strings.Contains(code, " -m ") || strings.Contains(code, "corn ")
}

func (t *Text) appendModule(found []Reference, start, end int, setting Cues) []Reference {
	text := t.doc.Text
	code := text[start:end]
	if !mayNameModule(code) {
		return found
	}
	ref, at := Reference{Form: FormFenced, Cues: Cues{Example: true}}, []int(nil)
	switch {
	case strings.Contains(code, "@/"):
		ref.Alias, at = true, aliasImport().FindStringSubmatchIndex(code)
	case strings.Contains(code, " import "):
		at = pythonImport().FindStringSubmatchIndex(code)
	case !strings.Contains(code, "from "):
		ref, at = Reference{Form: FormArgument}, pythonCall().FindStringSubmatchIndex(code)
	}
	if at == nil {
		return found
	}
	if at = at[2:]; at[0] < 0 {
		at = at[2:]
	}
	start, end = start+at[0], start+at[1]
	if ref.Path = text[start:end]; !ref.Alias {
		ref.Path = strings.ReplaceAll(ref.Path, ".", "/")
	}
	ref.Start, ref.End, ref.Cues = t.doc.Written(start), t.doc.Written(end), ref.or(setting).or(cuesAround(text, start, end))
	return append(found, ref)
}
