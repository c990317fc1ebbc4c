package references

import (
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/lexicon"
)

const longestPath = 400

// fileExtensions tell a file's name from a method call or a host name.
var fileExtensions = lexicon.SetOf(`
	adoc astro avsc bash bat bicep c cc cfg cjs clj cljs cmake cmd conf cpp cs cshtml csproj css csv cts cu cxx dart db dockerfile
	ejs elm env erb erl ex exs fish gd gif glsl go gql gradle graphql groovy h hbs hcl hh hlsl hpp hs htm html ico ini ipynb
	j2 java jinja jl jpeg jpg js json json5 jsonc jsonl jsx just kt kts less liquid lock lua m md mdc mdx mjs mk ml mm mod mts
	nix njk pdf php pl plist png prisma properties proto ps1 psm1 py pyi r rake razor rb rego rs rst sass scala scss sh sln sol
	sql svelte svg swift tex tf tfvars tmpl toml ts tscn tsv tsx twig txt vue wasm webp wgsl xaml xml xsd yaml yml zig zsh`)

var plainFileNames = strings.Fields("CODEOWNERS Dockerfile Gemfile Jenkinsfile Justfile Makefile Pipfile Procfile Rakefile justfile")

var (
	// placeInFile is a line number, an anchor or a symbol after a path.
	placeInFile = lazy.Regexp(`(#.*|:L?\d[\d:,L–-]*|::.*|:[A-Za-z_][\w.]*(\(\))?)$`)
	fromRoot    = lazy.Regexp(`^/(Users|home|mnt)/[^/]+/|\.mdc?$`)
	// namespace is a prefix in PHP, such as App\Models\.
	namespace = lazy.Regexp(`^\\?([A-Z]\w*\\+)+$`)
	// routeGroup is a folder such as app/(shop)/.
	routeGroup       = lazy.Regexp(`(^|/)\([\w.-]+\)(/|$)`)
	placeholderStems = lexicon.StemsOf("foo bar baz xxx xyz yyyy my your some example specific path/to/ new name")
	placeholderName  = lazy.Regexp(`(^|[/_.-])((?i:foo|bar|baz|xxx+|xyz|yyyy|my|your|some|example|specific)|N{3,}|X{2,}|[XYN])([/_.-]|$)` +
		`|(^|/)([Mm]y|[Yy]our|[Ss]ome|[Ee]xample|Foo|New|Xxx)[A-Z]|(^|/)path/to/|(^|/)new[_-]|YYYY|Xxx` +
		`|[a-z]Name([/.]|$)|(^|[/_-])(file)?name([/.]|$)`)
)

// writtenPath is a path within a word.
type writtenPath struct {
	start, end              int
	path                    string
	fileURL, mention, alias bool
}

// readPath says whether a word is shaped like a path, and takes off what is not part of it.
func readPath(word string, form Form) (writtenPath, bool) {
	if len(word) > longestPath || strings.HasSuffix(word, `\`) && namespace().MatchString(word) {
		return writtenPath{}, false
	}
	var w writtenPath
	rest, mention := strings.CutPrefix(word, "@")
	rest = strings.TrimPrefix(rest, "mdc:")
	rest, w.fileURL = cutFileScheme(rest)
	w.start, w.mention = len(word)-len(rest), mention
	if strings.ContainsAny(rest, "#:") {
		rest = placeInFile().ReplaceAllString(rest, "")
	}
	if form == FormLink {
		rest, _, _ = strings.Cut(rest, "?")
	}
	w.end, w.path = w.start+len(rest), rest
	if unescaped, err := url.PathUnescape(rest); err == nil && (w.fileURL || form == FormLink) {
		w.path = unescaped
	}
	w.path = strings.ReplaceAll(strings.ReplaceAll(w.path, `\_`, "_"), `\`, "/")
	name := w.path
	if rooted := strings.TrimPrefix(name, "/"); strings.Index(rooted, ":/") == 1 && unicode.IsLetter(rune(rooted[0])) { // a drive
		w.path, name = rooted, rooted[len("C:"):]
	}
	// "@/docs/a.md" and "@/home/kim/a.ts" name a file from a root, as an include does.
	w.alias = strings.HasPrefix(word, "@/") && form != FormLink && !fromRoot().MatchString(name)
	if mention && !w.alias && !HasExtension(name) && (form != FormProse || strings.HasPrefix(name, "/")) {
		return w, false // a scoped package
	}
	return w, isPathShaped(name, form == FormLink || w.fileURL)
}

func cutFileScheme(word string) (string, bool) {
	for _, scheme := range []string{"file://localhost", "file://", "#file:"} {
		if rest, ok := strings.CutPrefix(word, scheme); ok {
			return rest, scheme != "#file:"
		}
	}
	if strings.HasPrefix(word, "file:/") {
		return word[len("file:"):], true
	}
	return word, false
}

func isPathShaped(name string, linked bool) bool {
	switch {
	case strings.ContainsAny(name, ":=;|\"'`^!?") || strings.Contains(name, "//") || strings.HasPrefix(name, "-") || strings.HasPrefix(name, "</"),
		!strings.ContainsFunc(name, unicode.IsLetter) || strings.ContainsFunc(name, unicode.IsControl) || !utf8.ValidString(name),
		!linked && strings.ContainsAny(name, "()") && strings.ContainsAny(routeGroup().ReplaceAllString(name, "/"), "()"):
		return false
	case strings.Contains(name, "/") || slices.Contains(plainFileNames, name) || strings.HasPrefix(name, "Dockerfile."):
		return true
	case strings.HasPrefix(name, "."): // A dot file, unless it may be a bare extension or a method.
		return strings.ContainsAny(name[1:], ".-") || strings.HasSuffix(name, "rc") || strings.HasSuffix(name, "ignore")
	}
	return HasExtension(name)
}

// HasExtension says whether a path ends like the name of a file.
func HasExtension(name string) bool {
	extension := path.Ext(name)
	return len(extension) > 1 && fileExtensions[extension[1:]]
}

// isSpacedPath tells "docs/Release Notes.md" from "cat docs/notes.md".
func isSpacedPath(code string) bool {
	words := strings.Fields(code)
	if len(words) < 2 || !strings.Contains(code, "/") || !HasExtension(code) && !strings.HasSuffix(code, "/") {
		return false
	}
	first, _ := utf8.DecodeRuneInString(code)
	startsLikePath := strings.Contains(words[0], "/") && !strings.HasPrefix(code, "./") && !strings.Contains(words[0], "bin/")
	return (startsLikePath || unicode.IsUpper(first) && words[0] != strings.ToUpper(words[0])) &&
		!slices.ContainsFunc(words[:len(words)-1], func(word string) bool {
			return HasExtension(word) || strings.HasSuffix(word, "/") || len(word) > 1 && word[0] == '-'
		})
}

// IsPlaceholder says whether a name stands for one that the reader is to fill in.
func IsPlaceholder(name string) bool {
	return strings.ContainsAny(name, "<>{}[]$*%…") || strings.Contains(name, "...") ||
		(strings.ContainsAny(name, "XYN") || placeholderStems.In(name)) && placeholderName().MatchString(name)
}

// Spellings returns the paths that a pattern such as src/{a,b}.ts spells out, or nil if it is none or they are too many.
func Spellings(pattern string) (paths []string) {
	const most = 16
	before, rest, _ := strings.Cut(pattern, "{")
	choices, after, closed := strings.Cut(rest, "}")
	if !closed || !strings.Contains(choices, ",") || strings.Contains(choices, "{") {
		return nil
	}
	endings := []string{after}
	if strings.Contains(after, "{") {
		endings = Spellings(after)
	}
	if (1+strings.Count(choices, ","))*len(endings) > most {
		return nil
	}
	for choice := range strings.SplitSeq(choices, ",") {
		for _, ending := range endings {
			paths = append(paths, before+strings.TrimSpace(choice)+ending)
		}
	}
	return paths
}

// pathWords yields the bounds of the words of prose that hold a dot or a slash.
func pathWords(prose string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := 0; start < len(prose); {
			end := start + pathWordLength(prose[start:])
			if end == start {
				_, size := utf8.DecodeRuneInString(prose[start:])
				start += size
				continue
			}
			if strings.ContainsAny(prose[start:end], `./\`) {
				if from, to := trimWord(prose[start:end]); from < to && !yield(start+from, start+to) {
					return
				}
			}
			start = end
		}
	}
}

// pathWordLength measures the word at the start of prose. A script that is written
// without spaces ends the word, unless it spells a file's name, as in docs/设计.md.
func pathWordLength(prose string) int {
	for i, r := range prose {
		switch {
		case 'a' <= r && r <= 'z':
		case r < utf8.RuneSelf && (r <= ' ' || strings.ContainsRune("\"'`,;|!", r)):
			return i
		case r == '(' && i > 0 && prose[i-1] != '/':
			return i
		case r < utf8.RuneSelf:
		case lexicon.IsUnspaced(r) && i > 0 && prose[i-1] == '/':
			return i + len(unspacedFileName().FindString(prose[i:min(len(prose), i+longestPath)]))
		case lexicon.IsUnspaced(r) || !unicode.IsLetter(r) && !unicode.IsMark(r):
			return i
		}
	}
	return len(prose)
}

var unspacedFileName = lazy.Regexp(`^[\pL\pM\d_/-]+\.[a-z]+`)

// trimWord leaves out the emphasis, brackets and punctuation around a word.
func trimWord(word string) (from, to int) {
	trimmed := strings.TrimRight(word, ".:?)")
	if name := strings.TrimSuffix(trimmed, `\`); HasExtension(name) { // It escapes the mark that follows.
		trimmed = name
	}
	if rest := strings.TrimLeft(trimmed, "(["); strings.HasPrefix(rest, "*") && !strings.HasPrefix(strings.TrimLeft(rest, "*"), "/") && !strings.HasPrefix(rest, "*.") {
		trimmed = strings.TrimLeft(rest, "*")
	} else if strings.HasPrefix(trimmed, "(") || strings.HasPrefix(trimmed, "[") && !strings.Contains(trimmed, "]/") {
		trimmed = rest
	}
	from = strings.Index(word, trimmed)
	if !strings.HasSuffix(trimmed, "/*") && !strings.HasSuffix(trimmed, "/**") || from > 0 {
		trimmed = strings.TrimRight(trimmed, "*.:?)]")
	}
	if len(trimmed) > 2 && trimmed[1] != '/' && (trimmed[0] == '<' && trimmed[len(trimmed)-1] == '>' || trimmed[0] == '_' && trimmed[len(trimmed)-1] == '_') {
		return from + 1, from + len(trimmed) - 1
	}
	return from, from + len(trimmed)
}
