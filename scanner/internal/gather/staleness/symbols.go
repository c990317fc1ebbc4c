package staleness

import (
	"maps"
	"path"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/lexicon"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/references"
)

// claim is a term with its document, and the time at which its line was written.
type claim struct {
	references.Term
	t        *document
	when     *commit
	evidence facts.Existence
}

// nameSet finds many names in one pass over a text.
type nameSet struct {
	names map[string]bool
	// shapes has, for each first byte, a bit for each length. Most words fail there, and are never hashed.
	shapes [256]uint64
}

func newNameSet[V any](byName map[string]V) *nameSet {
	set := &nameSet{names: map[string]bool{}}
	for name := range byName {
		set.names[name] = true
		set.shapes[name[0]] |= 1 << (len(name) % 64)
	}
	return set
}

// in returns the names that a text holds as whole words.
func (s *nameSet) in(text string) map[string]bool {
	const fewNames = 12 // A search for each is then faster than a look at each word.
	found := map[string]bool{}
	isHeld := func(name string) bool { return strings.Contains(text, name) }
	if len(s.names) <= fewNames && !slices.ContainsFunc(slices.Collect(maps.Keys(s.names)), isHeld) {
		return found
	}
	for start, end := range references.Words(text) {
		if s.shapes[text[start]]>>((end-start)%64)&1 != 0 && s.names[text[start:end]] {
			found[text[start:end]] = true
		}
	}
	return found
}

// checkSymbols records the names that the source declared when their line was written, and that are nowhere now.
// The search can take as long as all other checks, so it runs beside them. The function that it returns waits for it.
func (p *project) checkSymbols(r *results) (wait func()) {
	claims, times := p.namedSymbols()
	if len(times) == 0 || p.isSparse(references.IsCode) {
		return func() {}
	}
	return p.aside(func(p *project) { r.MissingSymbols = append(r.MissingSymbols, p.missingSymbols(claims, times)...) })
}

// missingSymbols reads the whole source only when a file has lost a name, which only one that has changed since can have.
func (p *project) missingSymbols(claims map[string][]claim, times []*commit) (missing []facts.MissingSymbol) {
	lost := p.lostSymbols(claims, times)
	set := newNameSet(lost)
	for _, wanted := range []func(string) bool{references.IsCode, mayUseSymbols} {
		searched := len(set.names) > 0 && p.searchPresent(wanted, func(_, text string) bool {
			for name := range set.in(text) {
				delete(set.names, name)
			}
			return len(set.names) == 0
		})
		if !searched {
			return nil
		}
	}
	for _, name := range slices.Sorted(maps.Keys(set.names)) {
		for _, loss := range lost[name] {
			missing = append(missing, p.describeSymbol(loss))
		}
	}
	return missing
}

// namedSymbols leaves out a name that a file or folder has, as a component has its file's.
func (p *project) namedSymbols() (claims map[string][]claim, times []*commit) {
	type key struct{}
	claims = map[string][]claim{}
	for _, t := range p.documents {
		if t.vendored || !strings.Contains(t.Text, "`") {
			continue
		}
		terms := memory.Derive(t.Document, key{}, t.prose.Symbols)
		for _, term := range terms[:min(len(terms), mostReferences)] {
			if p.present()[stemKey(term.Name)] != nil {
				continue
			}
			p.askAhead()
			if when, evidence := p.dated(t, t.Markdown().Written(term.Start)); when != nil {
				claims[term.Name], times = append(claims[term.Name], claim{term, t, when, evidence}), append(times, when)
			}
		}
	}
	return claims, times
}

// otherSources are the files beside code in which a name may live on. Documents do not count: they go stale as memory does.
var otherSources = lexicon.SetOf(`.bash .bat .cjs .clj .cshtml .cu .cxx .ejs .env .erb .erl .example .fs .gd .gql .graphql .groovy .hbs .hh .hs .html
	.j2 .jinja .jl .json .jsonc .less .liquid .ml .mm .nix .pl .plist .prisma .proto .pyi .pyx .r .rake .razor .rego .sol .sql .tmpl .twig .vb .xaml .xml .zsh`)

func mayUseSymbols(name string) bool {
	return !references.IsCode(name) && (otherSources[path.Ext(name)] || isSetting(name))
}

// loss is a claim with the file that declared its name then, and does not hold it now.
type loss struct {
	claim
	source version
	line   string
}

func (p *project) lostSymbols(claims map[string][]claim, times []*commit) map[string][]loss {
	lost, set, read := map[string][]loss{}, newNameSet(claims), map[string]bool{}
	for v, then := range p.formerVersions(times, references.IsCode, p.rankSources(claims)) {
		names := set.in(then)
		if len(names) > 0 && !read[v.name] {
			read[v.name] = true
			for name := range set.in(p.read(v.name)) {
				delete(set.names, name)
				delete(lost, name)
				delete(names, name)
			}
		}
		for name := range names {
			_, line := references.Declaration(then, name)
			claims[name] = slices.DeleteFunc(claims[name], func(c claim) bool {
				proven := line != "" && c.t.speaksFor(v.name) && p.history.at(c.when, v.name) == v.id
				if proven {
					lost[name] = append(lost[name], loss{c, v, line})
				}
				return proven
			})
		}
		if len(set.names) == 0 {
			break
		}
	}
	return lost
}

// rankSources puts first the files that have a symbol's name or that a text names, then the deleted ones, and tests last.
func (p *project) rankSources(claims map[string][]claim) func(name string) int {
	named := map[string]bool{}
	for name := range claims {
		named[stemKey(strings.ReplaceAll(name, "_", ""))] = true
	}
	for _, t := range p.documents {
		for _, ref := range t.references {
			named[stemKey(ref.Path)] = true
		}
	}
	joined := strings.NewReplacer("_", "", "-", "")
	return func(name string) int {
		switch lower := strings.ToLower(name); {
		case named[stemKey(name)] || named[joined.Replace(stemKey(name))]:
			return 0
		case strings.Contains(lower, "test") || strings.Contains(lower, ".spec."):
			return 3
		case !p.has(name):
			return 1
		}
		return 2
	}
}

func (p *project) describeSymbol(l loss) facts.MissingSymbol {
	term := l.t.prose.Settle(l.Term)
	removal := p.removalFrom(l.source.name, l.when, func(text string) bool { held, _ := references.Symbol(text, l.Name); return held })
	return facts.MissingSymbol{
		Mention: l.t.mentionAt(term.Start, term.End, term.Form, term.Cues), Past: facts.Past{Existed: l.evidence, Removal: removal},
		Name: l.Name, Source: l.source.name, Successor: p.standIn(l.source.name, p.history.source(l.source.id), l.line, l.Name),
		Logged: l.t.isLogged(term.Start),
	}
}
