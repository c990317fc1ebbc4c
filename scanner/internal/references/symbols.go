package references

import (
	"path"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/lexicon"
)

var codeTypes = lexicon.SetOf(".c .cc .cjs .cpp .cs .cts .dart .ex .exs .go .h .hpp .java .js .jsx .kt .kts .lua .m .mjs .mts .php .py .rb .rs .scala .sh .svelte .swift .ts .tsx .vue .zig")

// IsCode says whether a file's name is that of source code.
func IsCode(name string) bool { return codeTypes[path.Ext(name)] }

// declaring matches the end of what stands before a name that is being declared.
var declaring = lazy.Regexp(`(?:\b(?:class|const|def|defp|enum|fn|fun|func|function|interface|let|module|object|protocol|record|struct|trait|type|val|var)\*?|\bfunc \([^)]*\)|^export)\s+$`)

// Symbol says whether source code holds a name as a whole word, and whether it declares it there.
func Symbol(source, name string) (held, declared bool) {
	const longestLead = 200
	isPart := func(at int) bool {
		return at >= 0 && at < len(source) && (source[at] == '_' || lexicon.IsWordRune(rune(source[at])))
	}
	for from := 0; !declared; {
		i := strings.Index(source[from:], name)
		if i < 0 {
			break
		}
		start := from + i
		if from = start + len(name); isPart(start-1) || isPart(from) {
			continue
		}
		lead := source[max(0, start-longestLead):start]
		lead = lead[strings.LastIndexByte(lead, '\n')+1:]
		held, declared = true, declaring().MatchString(lead) || lead == "" && strings.HasPrefix(strings.TrimLeft(source[from:], " "), "=")
	}
	return held, declared
}
