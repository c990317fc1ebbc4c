package staleness

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/manifest"
	"agy-audit/scanner/internal/references"
)

var (
	lockName   = lazy.Regexp(`(\.lock|-lock\.(json|yaml)|shrinkwrap\.json)$`)
	scriptFile = lazy.Regexp(`(^|/)(Dockerfile[^/]*|Makefile|Procfile|[Jj]ustfile|[^/]*compose[^/]*\.ya?ml|[^/]+\.(sh|ps1))$`)
)

// mostSearchedBytes bounds the search for the use of one package.
const mostSearchedBytes = 16 << 20

// stillInUse says whether a package that a manifest has dropped is still installed through
// another, as its lock file shows, and a script still runs it or the code imports it.
func (p *project) stillInUse(name, declarer string) bool {
	key := [2]string{name, declarer}
	used, known := p.inUse[key]
	if known {
		return used
	}
	var locks, scripts, code []string
	dir := path.Dir(declarer)
	if manifest.IsTransitive(declarer) {
		dir = "." // One file may declare for all modules.
	}
	for _, file := range p.tree.Files {
		switch {
		case strings.Contains(file, "lock") && lockName().MatchString(file) && isUnder(path.Dir(file), declarer):
			locks = append(locks, file)
		case !isUnder(dir, file):
		case !strings.HasSuffix(file, ".md") && scriptFile().MatchString(file):
			scripts = append(scripts, file)
		case references.IsCode(file):
			code = append(code, file)
		}
	}
	if manifest.IsTransitive(declarer) {
		group, _, _ := strings.Cut(name, ":")
		word := cmp.Or(manifest.Family(name), group)
		p.inUse[key] = p.holds(code, word, `^\W*(global )?(import|using) `)
		return p.inUse[key]
	}
	quoted, module := regexp.QuoteMeta(name), strings.ReplaceAll(name, "-", "_")
	used = p.holds(locks, name, `^\s*(name = |"name": )?["']?(node_modules/|/)?`+quoted+`["'@]`) &&
		(p.holds(scripts, name, `^[^#]*(^|[\s"'])`+quoted+`($|[\s"'])`) ||
			p.holds(code, name, `(from|import|require)[ (]+["']`+quoted+`["'/]`) ||
			p.holds(code, module, `^\s*(from|import|use) `+regexp.QuoteMeta(module)+`\b`))
	p.inUse[key] = used
	return used
}

// holds says whether one of the files has a line that holds a word and matches a pattern.
func (p *project) holds(files []string, word, pattern string) bool {
	line, err := regexp.Compile(pattern)
	budget := mostSearchedBytes
	return err == nil && slices.ContainsFunc(files, func(name string) bool {
		if budget <= 0 || isRetired(name) {
			return false
		}
		text := p.read(name) // What cannot be read excuses nothing.
		budget -= len(text)
		if !strings.Contains(text, word) {
			return false
		}
		for each := range strings.Lines(text) {
			if strings.Contains(each, word) && line.MatchString(each) {
				return true
			}
		}
		return false
	})
}
