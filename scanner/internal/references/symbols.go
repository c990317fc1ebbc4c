package references

import (
	"iter"
	"path"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/lexicon"
)

var codeTypes = lexicon.SetOf(`.astro .c .cc .cjs .cpp .cs .css .cts .dart .ex .exs .go .h .hpp .java .js .jsx .kt .kts .lua .m .mjs .mts
	.php .ps1 .py .rb .rs .scala .scss .sh .svelte .swift .ts .tsx .vue .zig`)

// IsCode says whether a file's name is that of source code.
func IsCode(name string) bool { return codeTypes[path.Ext(name)] }

var (
	// symbolSpan is a name, perhaps with its owners before it and its arguments after it, or as a tag.
	symbolSpan = lazy.Regexp(`^(?:new |await |[@$<])?((?:[A-Za-z_]\w*(?:\(\))?(?:\.|::|->|#))*[A-Za-z_]\w*)(?:<.*>)?(\(.*\);?| ?/?>)?$`)
	// compound tells a name from a plain word: it has a hump or an underscore.
	compound = lazy.Regexp(`[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z]`)
)

// Symbols returns the functions, types and variables that code spans name. A plain word counts only as a call.
func (t *Text) Symbols() (found []Term) {
	const shortest, longestSpan = 4, 200
	text := t.doc.Text
	for _, p := range t.passages() {
		code := text[p.start:p.end]
		if p.kind != codePassage || len(code) > longestSpan || HasExtension(code) {
			continue
		}
		at := symbolSpan().FindStringSubmatchIndex(code)
		if at == nil {
			continue
		}
		for start, end := range Words(code[:at[3]]) {
			name := code[start:end]
			if len(name) >= shortest && (strings.HasPrefix(code[end:], "(") || compound().MatchString(name)) {
				found = append(found, Term{Start: p.start + start, End: p.start + end, Name: name, Form: FormCode, Cues: p.setting})
			}
		}
	}
	return found
}

// Settle reads the sentence around a term that Symbols gave, and gives it the offsets of the text as written.
// Few terms turn out to matter, so this is left until one does.
func (t *Text) Settle(term Term) Term {
	text := t.doc.Text
	start := strings.LastIndexByte(text[:term.Start], '`') + 1
	end := term.End + max(0, strings.IndexByte(text[term.End:], '`'))
	term.Cues = term.or(cuesAround(text, start, end))
	term.Start, term.End = t.doc.Written(term.Start), t.doc.Written(term.End)
	return term
}

// wordBytes has a bit for each byte of an ASCII name.
var wordBytes = [4]uint64{0x03ff000000000000, 0x07fffffe87fffffe}

func isWordByte(c byte) bool { return wordBytes[c>>6]>>(c&63)&1 != 0 }

// Words yields the bounds of each run of ASCII letters, digits and underscores.
func Words(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && isWordByte(text[end]) {
				end++
			}
			if end > start && !yield(start, end) {
				return
			}
		}
	}
}

var (
	// keywordLead is the end of what stands before a name that a keyword declares.
	keywordLead = lazy.Regexp(`(?:\b(?:class|const|def|defp|enum|fn|fun|func|function|interface|let|module|object|protocol|record|struct|trait|type|typealias|val|var)\*?` +
		`|\bfunc \([^)]*\)|\bfun <[^>]*>|^export|^#define)\s+(?:\w+\.)?$`)
	// memberLead is all that stands before a member, in the languages that have no keyword for one.
	memberLead = lazy.Regexp(`^\s*(?:abstract|async|final|internal|override|private|protected|public|static|void)\s[\w\s<>\[\],.?*&]*\$?$`)
	// typeLead and parameters stand around a function that has at most a type before it.
	typeLead   = lazy.Regexp(`^\s*(?:[A-Za-z][\w<>\[\],.?]*[ *&]+)?$`)
	parameters = lazy.Regexp(`^\([^()"']*\)(?:: [^={]+| async| const)? \{`)
	// foreignLine is a comment, or takes its name from elsewhere.
	foreignLine = lazy.Regexp(`^\s*(?://|/?\*|# |-- |import\b|use\b|declare\b|extern\b|(?:if|for|switch|while|return|new) )|\brequire\(`)
)

// Symbol says whether source code holds a name as a whole word, and whether it declares it there.
func Symbol(source, name string) (held, declared bool) {
	held, line := Declaration(source, name)
	return held, line != ""
}

// Declaration is Symbol, with the line that declares the name, or "".
func Declaration(source, name string) (held bool, line string) {
	const reach = 200
	for from := 0; ; {
		i := strings.Index(source[from:], name)
		if i < 0 {
			return held, ""
		}
		start := from + i
		if from = start + len(name); start > 0 && isWordByte(source[start-1]) || from < len(source) && isWordByte(source[from]) {
			continue
		}
		held = true
		lead := source[max(0, start-reach):start]
		lead = lead[strings.LastIndexByte(lead, '\n')+1:]
		rest, _, _ := strings.Cut(source[from:min(len(source), from+reach)], "\n")
		if declares(lead, rest) && !foreignLine().MatchString(lead+name+rest) {
			return true, lead + name + rest
		}
	}
}

func declares(lead, rest string) bool {
	next := strings.TrimLeft(rest, " ")
	return keywordLead().MatchString(lead) && !strings.HasPrefix(rest, ".") ||
		lead == "" && strings.HasPrefix(next, "=") ||
		next != "" && strings.ContainsAny(next[:1], "(=;{") && memberLead().MatchString(lead) ||
		parameters().MatchString(rest) && typeLead().MatchString(lead)
}
