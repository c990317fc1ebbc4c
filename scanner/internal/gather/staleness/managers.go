package staleness

import (
	"maps"
	"path"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/manifest"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/references"
)

// lockFiles holds, for each family, the files by which its package managers are known.
var lockFiles = map[manifest.Runner]map[string][]string{
	manifest.Package: {
		"npm": {"package-lock.json", "npm-shrinkwrap.json"}, "pnpm": {"pnpm-lock.yaml"}, "yarn": {"yarn.lock"}, "bun": {"bun.lock", "bun.lockb"},
	},
	manifest.Python: {"poetry": {"poetry.lock"}, "uv": {"uv.lock"}, "pdm": {"pdm.lock"}, "pipenv": {"Pipfile.lock"}},
}

// familyOf returns "" for a name that is no package manager's.
func familyOf(name string) manifest.Runner {
	name = strings.ToLower(name)
	for _, family := range []manifest.Runner{manifest.Package, manifest.Python} {
		if lockFiles[family][name] != nil {
			return family
		}
	}
	return ""
}

// namedManagers finds "use Yarn" and "Package manager: npm", but not "the npm registry".
func namedManagers(r *results, t *document) (named []command) {
	for _, term := range r.terms(t, func(name string) bool { return familyOf(name) != "" }) {
		if term.Chosen || strings.Contains(strings.ToLower(t.lineAround(term.Start)), "package manager") {
			named = append(named, command{
				Call:      manifest.Call{Tool: strings.ToLower(term.Name), Runner: familyOf(term.Name)},
				Reference: references.Reference{Start: term.Start, End: term.End, Form: term.Form, Cues: term.Cues},
				folder:    t.scope,
			})
		}
	}
	return named
}

// checkManager gives nil when any package in reach uses the tool.
func (p *project) checkManager(t *document, c command) (fact *facts.OtherManager, cue string) {
	fact = &facts.OtherManager{Tool: c.Tool, Installs: c.Installs, Added: c.added(), Past: facts.Past{Existed: facts.NotKnown}}
	for _, file := range p.manifests.current() {
		if c.installs(file) {
			cue = cueForUsers
		}
		if file.Runner != c.Runner || !c.near(file.path) {
			continue
		}
		managers := p.managersOf(file)
		if file.Manifest == nil || managers[c.Tool] != "" {
			return nil, ""
		}
		for _, manager := range slices.Sorted(maps.Keys(managers)) {
			if source := managers[manager]; fact.Source == "" || source == file.path && path.Dir(source) == path.Dir(fact.Source) ||
				strings.Count(source, "/") < strings.Count(fact.Source, "/") {
				fact.Manager, fact.Source = manager, source
			}
		}
	}
	if fact.Manager == "" {
		return nil, ""
	}
	if offers(t.lineAround(c.Start), fact.Manager) {
		cue = cueAlternative
	}
	if fact.Mention = t.mention(c.Reference); cue != "" {
		return fact, cue
	}
	when, evidence := p.dated(t, c.Start)
	for _, lock := range lockFiles[c.Runner][c.Tool] {
		if lock = path.Join(path.Dir(fact.Source), lock); !p.has(lock) && p.history.at(when, lock) != "" {
			fact.Existed = evidence
			fact.Removal, _ = p.removalOf(lock)
		}
	}
	return fact, ""
}

// added returns the first package that an install names, without its version. A placeholder is none.
func (c command) added() string {
	if !c.Installs || c.Call.Dir != "" || c.Workspace != "" {
		return ""
	}
	for _, word := range c.Command[2:] {
		if !strings.HasPrefix(word, "-") && !references.IsPlaceholder(word) {
			return unversioned(word)
		}
	}
	return ""
}

// installs says whether a command installs a manifest's own package, as its users do.
func (c command) installs(file manifestFile) bool {
	return c.Installs && c.Workspace == "" && file.Manifest != nil &&
		slices.ContainsFunc(c.Command, func(word string) bool { return unversioned(word) == file.Name })
}

func unversioned(name string) string {
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		return name[:at]
	}
	return name
}

// offers says whether a line names a manager, other than to rule it out.
func offers(line, manager string) bool {
	if !slices.Contains(strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return r < 'a' || r > 'z' }), manager) {
		return false
	}
	terms := references.In(markdown.Parse(line)).Terms(func(name string) bool { return strings.EqualFold(name, manager) })
	return !slices.ContainsFunc(terms, func(term references.Term) bool { return term.Negated })
}

// managersOf maps a package's managers to the files that show them.
func (p *project) managersOf(file manifestFile) map[string]string {
	managers := map[string]string{}
	for manager, locks := range lockFiles[file.Runner] {
		for _, lock := range locks {
			if lock = path.Join(path.Dir(file.path), lock); p.has(lock) {
				managers[manager] = lock
			}
		}
	}
	if file.Manifest != nil && lockFiles[file.Runner][file.Manager] != nil {
		managers[file.Manager] = file.path
	}
	return managers
}
