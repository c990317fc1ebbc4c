package staleness

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/manifest"
)

// manifestFile is a manifest on disk. Its Manifest is nil if it could not be read.
type manifestFile struct {
	path string
	manifest.Format
	*manifest.Manifest
}

// manifests reads a project's manifests, as they are and as they were.
type manifests struct {
	project *project
	// current lists those on disk.
	current func() []manifestFile
	// committed caches old versions by object ID.
	committed map[string]*manifest.Manifest
	// unread says why each manifest that was needed could not be read.
	unread map[string]error
	// paths are the manifests among the files of the commits up to seen.
	paths map[string]manifest.Format
	seen  int
}

func newManifests(p *project) *manifests {
	m := &manifests{project: p, committed: map[string]*manifest.Manifest{}, unread: map[string]error{}, paths: map[string]manifest.Format{}}
	m.current = sync.OnceValue(func() (files []manifestFile) {
		for _, name := range p.tree.Files {
			if format, ok := manifest.FormatOf(name); ok && !isRetired(name) {
				parsed, err := manifest.Read(p.source.FS(p.root), name, format)
				if err != nil {
					m.unread[name] = err
				}
				files = append(files, manifestFile{name, format, parsed})
			}
		}
		return files
	})
	return m
}

// known lists the manifests of HEAD and of the commits read so far, whether or not they are still there.
func (m *manifests) known(wanted func(manifest.Format) bool) []string {
	if m.seen == 0 {
		for _, file := range m.current() {
			m.paths[file.path] = file.Format
		}
		m.note(m.project.index().files...)
	}
	for commits := m.project.history.commits; m.seen < len(commits); m.seen++ {
		for _, change := range commits[m.seen].changes {
			if change.Status != 'M' {
				m.note(change.Path)
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.paths)), func(name string) bool { return !wanted(m.paths[name]) })
}

func (m *manifests) note(names ...string) {
	for _, name := range names {
		if format, ok := manifest.FormatOf(name); ok && !isRetired(name) && !m.project.wasGuest(name) {
			m.paths[name] = format
		}
	}
}

// wasGuest says whether a manifest went with a whole folder of other projects, such as copies kept for reference.
// The top has a manifest of its own, and the folder is none of those in which a workspace keeps its packages.
func (p *project) wasGuest(name string) bool {
	top, rest, _ := strings.Cut(name, "/")
	return strings.Contains(rest, "/") && !p.has(top) && !slices.Contains(sourceFolders, top) && p.has(path.Base(name))
}

// version parses a committed manifest. One that is absent or does not parse declares nothing.
func (m *manifests) version(name, id string) *manifest.Manifest {
	parsed, ok := m.committed[id]
	if !ok {
		format, _ := manifest.FormatOf(name)
		var err error
		if parsed, err = format.Parse(m.project.history.text(id)); err != nil {
			parsed = &manifest.Manifest{}
		}
		m.committed[id] = parsed
	}
	return parsed
}

// past says whether one of the manifests declared something when a line was written, and which.
func (m *manifests) past(t *document, offset int, names func() []string, declares func(*manifest.Manifest) bool) (facts.Past, string) {
	p := m.project
	when, evidence := p.dated(t, offset)
	for _, name := range names() {
		if declares(m.version(name, p.history.at(when, name))) {
			return facts.Past{Existed: evidence, Removal: m.removal(name, declares)}, name
		}
	}
	return facts.Past{Existed: facts.NotKnown}, ""
}

// removal finds the newest change after which a manifest no longer declared something.
func (m *manifests) removal(name string, declares func(*manifest.Manifest) bool) *facts.Removal {
	p := m.project
	if declares(m.version(name, p.history.atHead(name))) {
		return &facts.Removal{State: "unstaged"}
	}
	for edit := range p.history.editsOf(name) {
		if declares(m.version(name, edit.Before)) && !declares(m.version(name, edit.After)) {
			return edit.commit.removal()
		}
	}
	return nil
}
