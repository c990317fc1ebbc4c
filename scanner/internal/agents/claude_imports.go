package agents

import (
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

// claudeTextEndings are the only ones that it imports. A name with no ending passes too.
const claudeTextEndings = " adoc asciidoc astro bash bat c cc cfg cjs clj cljc cljs cmake cmd conf config cpp cs css csv cts cxx dart diff edn ejs elm" +
	" env erb erl ex exs f f90 f95 fish for go gql gradle graphql h hbs hpp hrl hs htm html hxx ini jade java js json jsx kt kts latex less lhs" +
	" lock log lua make makefile md mjs ml mli mts org patch php pl pm properties proto ps1 pug py pyi pyw r rake rb rs rst sass sbt scala scss" +
	" sh sql svelte swift tex text toml ts tsx txt vue xml yaml yml zsh "

func (c *claudeSettings) imports() *importForm {
	return &importForm{
		find: claudeDirectives, refusal: c.importRefusal, once: true, dropsHeader: true,
		base: func(doc *memory.Document, _ string, _ bool) string { return filepath.Dir(doc.Disk) },
	}
}

// claudeDirectives looks in the plain text that a Markdown parser leaves, so **@a.md** counts and (@a.md) does not.
func claudeDirectives(doc *memory.Document) (found []markdown.Directive) {
	for _, run := range doc.Markdown().TextRuns() {
		found = append(found, eachAt(doc.Text, run.Start, run.End, claudePathLength)...)
	}
	for i := range found {
		found[i].Target = strings.ReplaceAll(found[i].Target, `\ `, " ")
	}
	return found
}

func claudePathLength(before, after string) int {
	last, size := utf8.DecodeLastRuneInString(before)
	if followsEscape := strings.HasSuffix(before[:len(before)-size], `\`) && unicode.IsPunct(last); before != "" && !unicode.IsSpace(last) && !followsEscape {
		return 0
	}
	for n := 0; ; n += len(`\ `) {
		n += len(upTo(after[n:], func(r rune) bool { return unicode.IsSpace(r) || r == '\\' || r == '#' }))
		if !strings.HasPrefix(after[n:], `\ `) {
			return len(strings.TrimRight(after[:n], closingMarks))
		}
	}
}

func (c *claudeSettings) importRefusal(_ *expander, written, path string) string {
	ending := strings.ToLower(filepath.Ext(strings.TrimPrefix(filepath.Base(path), ".")))
	switch first := rune(written[0]); {
	case !isASCIIWord(first) && !strings.ContainsRune("./-", first) && !strings.HasPrefix(written, "~/"):
		return "start"
	case ending != "" && !strings.Contains(claudeTextEndings, " "+ending[1:]+" "):
		return "file-type"
	case c.excluder(path) != "":
		return "excluded"
	}
	return ""
}

func isASCIIWord(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_')
}
