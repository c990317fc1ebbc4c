package staleness

import (
	"iter"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/lexicon"
	"agy-audit/scanner/internal/memory"
)

// These bound one search of the files on disk, and one of their old versions.
// The second may grow by a file for every few commits, since those had to be read anyway.
const (
	mostPresentBytes                = 128 << 20
	mostFormerFiles, commitsPerFile = 200, 5
	// usualFileBytes is what a file counts for. A larger one counts as several.
	usualFileBytes = 16 << 10
)

// texts keeps the files that read has given, up to mostSearchedBytes, since several searches cover the same ones.
type texts struct {
	mutex  sync.Mutex
	byName map[string]string
	bytes  int
}

// read returns a file of the project, or "" if it is a link, too large or no text.
func (p *project) read(name string) string {
	p.texts.mutex.Lock()
	defer p.texts.mutex.Unlock()
	if text, known := p.texts.byName[name]; known {
		return text
	}
	file := filepath.Join(p.root, name)
	if info, err := p.source.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := p.source.ReadFile(file)
	text := searchable(string(content))
	if p.texts.bytes += len(text); p.texts.bytes <= mostSearchedBytes {
		p.texts.byName[name] = text
	}
	return text
}

// searchPresent gives the wanted files on disk to visit, until that is done. It is false if there were too many.
func (p *project) searchPresent(wanted func(name string) bool, visit func(name, text string) (done bool)) bool {
	budget := mostPresentBytes
	for _, name := range p.tree.Files {
		if !wanted(name) || !sortedHas(p.index().files, name) && p.ignores(name) {
			continue
		}
		text := p.read(name)
		if visit(name, text) {
			break
		}
		if budget -= len(text); budget < 0 {
			p.searchCut = true
			return false
		}
	}
	return true
}

// isSparse says whether a sparse checkout keeps a wanted file off the disk.
func (p *project) isSparse(wanted func(name string) bool) bool {
	for _, names := range p.index().hidden {
		if slices.ContainsFunc(names, func(name string) bool { return wanted(name) && !p.has(name) && !p.isOpaque(name) }) {
			return true
		}
	}
	return false
}

// version is a file as some commits had it.
type version struct{ name, id string }

// formerVersions yields the wanted files as the commits had them, with their text, if they have changed since.
// Low ranks come first, so that a search which is cut has seen the likeliest.
func (p *project) formerVersions(times []*commit, wanted func(name string) bool, rank func(name string) int) iter.Seq2[version, string] {
	var orders []int
	for _, c := range times {
		orders = append(orders, c.order)
	}
	slices.Sort(orders)
	oldest := orders[len(orders)-1]
	var versions []version
	seen, ranks := map[string]bool{}, map[string]int{}
	add := func(name, id string) {
		if id == "" || seen[id] || isRetired(name) || memory.InDependency(name) {
			return
		}
		if _, known := ranks[name]; !known {
			ranks[name] = rank(name)
		}
		seen[id], versions = true, append(versions, version{name, id})
	}
	for _, name := range p.edited(wanted) {
		add(name, p.history.atHead(name))
	}
	for _, c := range p.history.commits[:oldest] {
		for _, change := range c.changes {
			if wanted(change.Path) && p.history.stoodAt(change.Path, c, orders) {
				add(change.Path, change.Before)
			}
		}
	}
	slices.SortStableFunc(versions, func(a, b version) int { return ranks[a.name] - ranks[b.name] })
	return p.readVersions(versions, mostFormerFiles+oldest/commitsPerFile)
}

func (p *project) readVersions(versions []version, budget int) iter.Seq2[version, string] {
	const step = 32 // files between two looks at the budget
	return func(yield func(version, string) bool) {
		read := 0
		for v, text := range p.history.sources(versions) {
			if budget -= 1 + len(text)/usualFileBytes; !yield(v, text) {
				return
			}
			if read++; read%step == 0 && read < len(versions) && budget <= 0 {
				p.searchCut = true
				return
			}
		}
	}
}

// edited lists the wanted files that have changed since HEAD, as far as the index and their size show.
func (p *project) edited(wanted func(name string) bool) []string {
	names := slices.DeleteFunc(slices.Clone(p.uncommitted()), func(name string) bool { return !wanted(name) })
	for _, name := range p.tree.Files {
		if p.commit != "" || !wanted(name) {
			continue
		}
		size, staged := p.sizes()[name]
		if info, err := p.source.Lstat(filepath.Join(p.root, name)); staged && err == nil && info.Size() != size {
			names = append(names, name)
		}
	}
	return names
}

// stoodAt says whether the version of a file that a commit replaced was the current one at any of the sorted orders.
func (h *history) stoodAt(name string, replacedIn *commit, orders []int) bool {
	edits := h.edits[name]
	older, _ := slices.BinarySearchFunc(edits, replacedIn.order+1, func(e edit, order int) int { return e.commit.order - order })
	at, _ := slices.BinarySearch(orders, replacedIn.order+1)
	return at < len(orders) && (older == len(edits) || orders[at] <= edits[older].commit.order)
}

// removalFrom finds the change since a commit that took something out of a file. It bisects, since a file can have thousands.
func (p *project) removalFrom(name string, since *commit, holds func(text string) bool) *facts.Removal {
	edits := p.history.edits[name]
	later := sort.Search(len(edits), func(i int) bool { return edits[i].commit.order >= since.order })
	if held := sort.Search(later, func(i int) bool { return holds(p.history.source(edits[i].After)) }); held > 0 {
		return edits[held-1].commit.removal()
	}
	if holds(p.history.source(p.history.atHead(name))) {
		return &facts.Removal{State: "unstaged"}
	}
	return nil
}

var plainToken = lazy.Regexp(`^\w[\w.-]{0,63}$`)

// standIn returns what a file has now in place of one word of an old line, if a single new line differs only there.
func (p *project) standIn(name, then, line, word string) (found string) {
	before, after, _ := strings.Cut(strings.TrimSpace(line), word)
	for other := range strings.Lines(p.read(name)) {
		rest, starts := strings.CutPrefix(strings.TrimSpace(other), before)
		middle, ends := strings.CutSuffix(rest, after)
		if !starts || !ends || middle == found || !plainToken().MatchString(middle) || strings.Contains(then, before+middle+after) {
			continue
		}
		if found != "" {
			return ""
		}
		found = middle
	}
	return found
}

var (
	settingTypes = lexicon.SetOf(".cfg .conf .csproj .dockerfile .gradle .hcl .ini .mk .props .properties .ps1 .sh .tf .toml .yaml .yml")
	settingNames = lexicon.SetOf(`.nvmrc .tool-versions Containerfile Gemfile Justfile Makefile Pipfile build.gradle.kts composer.json
		devcontainer.json global.json go.mod justfile package.json pom.xml settings.gradle.kts`)
)

// isSetting says whether a file is one in which a project pins what it builds and runs with.
func isSetting(name string) bool {
	base := path.Base(name)
	return settingTypes[path.Ext(base)] && !strings.Contains(base, "-lock.") || settingNames[base] || strings.HasPrefix(base, "Dockerfile") ||
		base[0] == '.' && strings.HasSuffix(base, "-version") || strings.HasPrefix(base, "requirements") && path.Ext(base) == ".txt"
}
