package staleness

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/internal/textfile"
	"agy-audit/scanner/internal/memory"
)

var (
	lockName   = lazy.Regexp(`(\.lock|-lock\.(json|yaml)|shrinkwrap\.json)$`)
	scriptFile = lazy.Regexp(`(^|/)(Dockerfile[^/]*|Makefile|Procfile|[Jj]ustfile|[^/]*compose[^/]*\.ya?ml|[^/]+\.(sh|ps1))$`)
	codeFile   = lazy.Regexp(`\.([cm]?[jt]sx?|astro|c|cc|cpp|cs|css|dart|exs?|go|h|java|kts?|lua|php|ps1|py|rb|rs|scala|scss|sh|svelte|swift|vue|zig)$`)
)

// mostSearchedBytes bounds the search for the use of one package.
const mostSearchedBytes = 16 << 20

// stillInUse says whether a package that a manifest has dropped is still installed through
// another, as its lock file shows, and a script still runs it or the code imports it.
func (p *project) stillInUse(name, manifest string) bool {
	key := [2]string{name, manifest}
	used, known := p.inUse[key]
	if known {
		return used
	}
	var locks, scripts, code []string
	dir := path.Dir(manifest)
	for _, file := range p.tree.Files {
		switch {
		case strings.Contains(file, "lock") && lockName().MatchString(file) && isUnder(path.Dir(file), manifest):
			locks = append(locks, file)
		case !isUnder(dir, file):
		case !strings.HasSuffix(file, ".md") && scriptFile().MatchString(file):
			scripts = append(scripts, file)
		case isCode(file):
			code = append(code, file)
		}
	}
	quoted, module := regexp.QuoteMeta(name), strings.ReplaceAll(name, "-", "_")
	used = p.holds(locks, name, `^\s*(name = |"name": )?["']?(node_modules/|/)?`+quoted+`["'@]`) &&
		(p.holds(scripts, name, `^[^#]*(^|[\s"'])`+quoted+`($|[\s"'])`) ||
			p.holds(code, name, `(from|import|require)[ (]+["']`+quoted+`["'/]`) ||
			p.holds(code, module, `^\s*(from|import|use) `+regexp.QuoteMeta(module)+`\b`))
	p.inUse[key] = used
	return used
}

func isCode(name string) bool { return codeFile().MatchString(path.Ext(name)) }

// holds says whether one of the files has a line that holds a word and matches a pattern.
func (p *project) holds(files []string, word, pattern string) bool {
	line, err := regexp.Compile(pattern)
	budget := mostSearchedBytes
	return err == nil && slices.ContainsFunc(files, func(name string) bool {
		if budget <= 0 || retiredFolder().MatchString(name) {
			return false
		}
		text, _ := textfile.ReadFS(p.source.FS(p.root), name, memory.MaxBytes) // What cannot be read excuses nothing.
		budget -= len(text)
		for each := range strings.Lines(text) {
			if strings.Contains(each, word) && line.MatchString(each) {
				return true
			}
		}
		return false
	})
}
