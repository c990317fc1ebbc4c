package agents

import (
	"path"
	"strings"
	"unicode"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// noteRoutes gives each file in an agent's folder what leads to it, other than an agent's own search.
func (l *layout) noteRoutes() {
	if l.Tree == nil {
		return
	}
	docs, pointers := l.Store.Documents(), l.otherToolsLinks()
	for _, doc := range docs {
		if doc.Scope == facts.ScopeWorkspace && doc.AlwaysOn() {
			notePointers(pointers, doc)
		}
	}
	for _, doc := range docs {
		for _, name := range append([]string{doc.Path}, doc.Aliases...) {
			for ; doc.Scope == facts.ScopeWorkspace && doc.NamedBy == "" && inAgentFolder(name); name = path.Dir(name) {
				if pointers[name] != doc.Path {
					doc.NamedBy = pointers[name]
				}
			}
		}
	}
}

// notePointers gives each path that a document names, and that nothing leads to yet, that document.
func notePointers(pointers map[string]string, doc *memory.Document) {
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(doc.Text, `\`, "/"), endsPath) {
		if !strings.Contains(word, "/") && !registry.IsAgentFolder(word) {
			continue
		}
		word, _, _ = strings.Cut(strings.TrimRight(word, "."), "*")
		for _, name := range []string{path.Join(".", word), path.Join(path.Dir(doc.Path), word)} {
			if pointers[name] == "" {
				pointers[name] = doc.Path
			}
		}
	}
}

func endsPath(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("`'\"()[]{}<>,;:@#|", r) || r > unicode.MaxASCII && unicode.IsPunct(r)
}

func inAgentFolder(name string) bool {
	for step := range strings.SplitSeq(name, "/") {
		if registry.IsAgentFolder(step) {
			return true
		}
	}
	return false
}

// otherToolsLinks maps the targets of the links in the dot folders of tools that are not modelled, such as .roo/rules, to those links.
func (l *layout) otherToolsLinks() map[string]string {
	const deepest = 2
	links := map[string]string{}
	for _, name := range l.Tree.Files {
		if name[0] != '.' || strings.Count(name, "/") > deepest || inAgentFolder(name) {
			continue
		}
		if _, err := l.Store.Source.Readlink(l.abs(name)); err == nil {
			links[l.Store.Name(l.Store.Source.Resolved(l.abs(name)), facts.ScopeWorkspace)] = name
		}
	}
	return links
}
