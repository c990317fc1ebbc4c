package staleness

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/lexicon"
	"agy-audit/scanner/internal/manifest"
	"agy-audit/scanner/internal/references"
)

// declaration is a dependency in one manifest.
type declaration struct{ name, version, manifest string }

// catalogue holds declarations under each name by which a text may call them.
type catalogue map[string][]declaration

// otherNames are the everyday names of packages that are published under another.
var otherNames = map[string]string{
	"@angular/core": "angular", "@nestjs/core": "nestjs", "@sveltejs/kit": "sveltekit", "@prisma/client": "prisma",
	"@playwright/test": "playwright", "@biomejs/biome": "biome", "@reduxjs/toolkit": "redux", "tailwindcss": "tailwind",
	"laravel/framework": "laravel", "drizzle-orm": "drizzle", "go": "golang",
}

// languages are declared only as a lower bound, and their second number matters.
var languages = []string{"go", "python", "rust", "php", "node", "java", ".NET"}

// builtIn are names that mean the language's own library, or a plain word, once the package is gone.
var builtIn = lexicon.SetOf(`
	api argparse assert asyncio buffer build cli client cmp common config context core crypto dataclasses debug enum errors events exp
	fetch fs golang http https i install io json lib log logging maps mock net npm os path pathlib pip process sdk server slices
	stream sync sys term test text time tools types typing url util utils uuid web yaml`)

// nameKey makes "Next.js" equal "next", and "typing_extensions" equal "typing-extensions".
func nameKey(name string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.ToLower(name), ".js"), "_", "-")
}

func (c catalogue) add(file string, m *manifest.Manifest) {
	for _, name := range slices.Sorted(maps.Keys(m.Dependencies)) {
		keys := []string{nameKey(name), otherNames[name]}
		if path.Base(file) == "go.mod" && strings.Contains(name, "/") {
			_, short, _ := strings.Cut(name, "/")
			keys = append(keys, nameKey(short), nameKey(path.Base(name)))
		}
		if _, artifact, ok := strings.Cut(name, ":"); ok && strings.Contains(artifact, "-") {
			keys = append(keys, nameKey(artifact))
		}
		for _, key := range append(keys, manifest.Family(name)) {
			d := declaration{name, m.Dependencies[name], file}
			if key != "" && !slices.ContainsFunc(c[key], func(e declaration) bool { return e.name == name && e.manifest == file }) {
				c[key] = append(c[key], d)
			}
		}
	}
}

// hasVariant says whether a name is there, or a port that goes by it, as bcryptjs goes by bcrypt.
func (c catalogue) hasVariant(key string) bool {
	return slices.ContainsFunc([]string{"", "js", "-js", "-es", "2"}, func(suffix string) bool { return c[key+suffix] != nil })
}

// checkDependencies records the dependencies that the documents name and the manifests have dropped or moved on from.
func (p *project) checkDependencies(r *results) {
	declared, whole := catalogue{}, true
	for _, file := range p.manifests.current() {
		if file.HasDependencies && file.Manifest == nil {
			whole = false // It may hold what the others lack.
		} else if file.HasDependencies {
			declared.add(file.path, file.Manifest)
		}
	}
	dropped := catalogue{}
	if whole && slices.ContainsFunc(p.manifests.current(), func(file manifestFile) bool { return file.HasDependencies }) && !p.hidesManifest() {
		dropped = p.dropped(declared)
	}
	if len(declared)+len(dropped) == 0 {
		return
	}
	for _, t := range p.documents {
		terms := r.terms(t, func(name string) bool { key := nameKey(name); return declared[key] != nil || dropped[key] != nil })
		versions := versionsGiven(terms)
		for _, term := range terms {
			key := nameKey(term.Name)
			fact, cue := p.checkVersion(t, term, declared[key])
			if fact == nil {
				fact, cue = p.checkDropped(t, term, dropped[key])
			}
			if fact != nil {
				d := declaration{name: fact.Name, version: fact.Declared}
				fact.Mention = t.mentionAt(term.Start, term.End, term.Form, term.Cues)
				fact.Aside = aside().MatchString(t.lineBefore(term.Start))
				fact.NamesCurrent = d.version != "" && slices.ContainsFunc(versions[key], d.is)
				record(r, &r.DependencyMismatches, &r.Doubted.DependencyMismatches, fact, &fact.Mention, cue)
			}
		}
	}
}

// versionsGiven lists, for each name, the distinct versions that the terms give it.
func versionsGiven(terms []references.Term) map[string][]string {
	versions := map[string][]string{}
	for _, term := range terms {
		if key := nameKey(term.Name); term.Version != "" && !slices.Contains(versions[key], term.Version) {
			versions[key] = append(versions[key], term.Version)
		}
	}
	return versions
}

// dropped lists what the manifests declared at some time when a text was edited, and declare no more.
func (p *project) dropped(declared catalogue) catalogue {
	times := map[int]bool{0: true}
	for _, t := range p.documents {
		p.noteEdits(t, times)
	}
	orders, all, seen := slices.Sorted(maps.Keys(times)), catalogue{}, map[string]bool{}
	for _, name := range p.manifests.known(func(f manifest.Format) bool { return f.HasDependencies }) {
		ids := []string{p.history.atHead(name)}
		for _, edit := range p.history.edits[name] {
			if p.history.stoodAt(name, edit.commit, orders) {
				ids = append(ids, edit.Before)
			}
		}
		for _, id := range ids {
			if !seen[name+id] {
				seen[name+id] = true
				all.add(name, p.manifests.version(name, id))
			}
		}
	}
	p.addOnceHeld(all, seen)
	names := strings.Join(slices.Collect(maps.Keys(declared)), " ")
	maps.DeleteFunc(all, func(key string, former []declaration) bool {
		// On the JVM and in .NET a library is many packages, and "JUnit" is still right with junit-jupiter.
		return declared.hasVariant(key) || slices.Contains(languages, former[0].name) || builtIn[key] ||
			manifest.IsTransitive(former[0].manifest) && strings.Contains(names, key)
	})
	return all
}

// addOnceHeld adds what the top manifests declared at other times, from versions spread evenly over their recent past.
func (p *project) addOnceHeld(all catalogue, seen map[string]bool) {
	const mostCommits, mostVersions = 2000, 24
	for len(p.history.commits) < mostCommits && p.history.readCommit() {
		continue
	}
	var versions []version
	for _, c := range p.history.commits[:min(mostCommits, len(p.history.commits))] {
		for _, change := range c.changes {
			if change.Before == "" || strings.Count(change.Path, "/") > 1 || seen[change.Path+change.Before] {
				continue
			}
			if format, ok := manifest.FormatOf(change.Path); ok && format.HasDependencies && !isRetired(change.Path) {
				versions = append(versions, version{change.Path, change.Before})
			}
		}
	}
	for i := len(versions) - 1; i >= 0; i -= 1 + len(versions)/mostVersions {
		all.add(versions[i].name, p.manifests.version(versions[i].name, versions[i].id))
	}
}

// noteEdits marks the commits that stand for the times when a text was written.
func (p *project) noteEdits(t *document, times map[int]bool) {
	if t.name == "" || p.history.atHead(t.name) == "" {
		if when, _ := p.dated(t, 0); when != nil {
			times[when.order] = true
		}
		return
	}
	for name, since := t.name, -1; name != ""; {
		edits := p.history.editsOf(name)
		name = ""
		for edit := range edits {
			if edit.commit.order <= since {
				continue
			}
			if times[edit.commit.order] = true; edit.Status == 'A' {
				name, since = formerName(edit), edit.commit.order
				break
			}
		}
	}
}

// formerName returns the file that an added one replaces: one of the same content or name.
func formerName(added edit) string {
	for _, other := range added.commit.changes {
		if other.Status == 'D' && (other.Before == added.After || path.Base(other.Path) == path.Base(added.Path)) {
			return other.Path
		}
	}
	return ""
}

func (p *project) checkDropped(t *document, term references.Term, former []declaration) (fact *facts.DependencyMismatch, cue string) {
	// A file or folder of that name is likelier meant, and shows that the thing is still in use.
	if len(former) == 0 || p.present()[stemKey(term.Name)] != nil {
		return nil, ""
	}
	for _, d := range former {
		if !t.speaksFor(d.manifest) {
			continue
		}
		once := &facts.DependencyMismatch{Past: facts.Past{Existed: facts.Once}, Name: d.name, Manifest: d.manifest}
		if !term.Named && term.Version == "" {
			return once, cueWordlike
		}
		past, had := p.manifests.past(t, term.Start, func() []string { return []string{d.manifest} }, d.isIn)
		if had != "" {
			return &facts.DependencyMismatch{Past: past, Name: d.name, Manifest: had, InUse: p.stillInUse(d.name, had)}, ""
		}
		if fact == nil && !t.vendored && (d.version != "" || path.Base(d.manifest) != "go.mod") {
			fact = once
		}
	}
	if fact != nil {
		fact.Removal = p.manifests.removal(fact.Manifest, declaration{name: fact.Name, manifest: fact.Manifest}.isIn)
		fact.InUse = p.stillInUse(fact.Name, fact.Manifest)
	}
	return fact, ""
}

// isIn is false for an indirect Go requirement, which has no version, and comes and goes unasked.
func (d declaration) isIn(m *manifest.Manifest) bool {
	return hasDependency(m, d.name) && (m.Dependencies[d.name] != "" || path.Base(d.manifest) != "go.mod")
}

// checkVersion gives nil when any manifest has the version.
func (p *project) checkVersion(t *document, term references.Term, current []declaration) (fact *facts.DependencyMismatch, cue string) {
	own := slices.DeleteFunc(slices.Clone(current), func(d declaration) bool { return !isUnder(t.scope, d.manifest) })
	if len(own) > 0 {
		current = own
	}
	current = slices.DeleteFunc(slices.Clone(current), func(d declaration) bool { return !firstVersion().MatchString(d.version) })
	if term.Version == "" || len(current) == 0 || slices.ContainsFunc(current, func(d declaration) bool { return d.allows(term.Version) }) {
		return nil, ""
	}
	d := slices.MinFunc(current, func(a, b declaration) int { return strings.Count(a.manifest, "/") - strings.Count(b.manifest, "/") })
	fact = &facts.DependencyMismatch{
		Past: facts.Past{Existed: facts.NotKnown},
		Name: d.name, Manifest: d.manifest, Declared: d.version, Older: d.compare(term.Version) < 0, AtLeast: term.AtLeast,
	}
	if slices.ContainsFunc(firstVersion().FindAllString(t.restOfLine(term.End), -1), d.is) {
		return fact, cueAlternative
	}
	fact.Past, _ = p.manifests.past(t, term.Start, func() []string { return []string{d.manifest} }, func(m *manifest.Manifest) bool {
		then := declaration{d.name, m.Dependencies[d.name], d.manifest}
		return firstVersion().MatchString(then.version) && then.is(term.Version)
	})
	return fact, ""
}

func (d declaration) is(version string) bool { return d.compare(version) == 0 }

var firstVersion = lazy.Regexp(`\d+(\.\d+)*`)

// allows says whether a version fits the constraint, as far as its breaking numbers go.
func (d declaration) allows(version string) bool {
	floor := strings.HasPrefix(d.version, ">") || slices.Contains(languages, d.name)
	for alternative := range strings.SplitSeq(d.version, "||") {
		if order := (declaration{name: d.name, version: alternative}).compare(version); order == 0 || order > 0 && floor {
			return true
		}
	}
	return strings.HasPrefix(d.version, "<") || strings.HasPrefix(d.version, "!")
}

// compare orders a version against the declared one by the numbers that mark a break:
// the first, and for a language or a 0.x release the second.
func (d declaration) compare(version string) int {
	given, declared := strings.Split(version, "."), strings.Split(firstVersion().FindString(d.version), ".")
	count := 1
	if declared[0] == "0" || slices.Contains(languages, d.name) && d.name != "node" {
		count = min(2, len(given), len(declared))
	}
	return slices.CompareFunc(given[:count], declared[:count], func(a, b string) int {
		x, _ := strconv.Atoi(a)
		y, _ := strconv.Atoi(b)
		return cmp.Compare(x, y)
	})
}
