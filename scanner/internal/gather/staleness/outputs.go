package staleness

import (
	"path"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/references"
)

// markStillNamed marks the removed files that the code still opens or serves by name.
// A build or the program itself may make those, whatever became of the copy that git held.
func (p *project) markStillNamed(missing []facts.MissingPath) {
	sought := map[string][]*facts.MissingPath{}
	for i := range missing {
		if fact := &missing[i]; mayBeMade(fact) {
			name := strings.TrimPrefix(path.Clean(fact.Name), "/")
			sought[name] = append(sought[name], fact)
		}
	}
	if len(sought) == 0 {
		return
	}
	p.searchPresent(mayLoadFiles, func(_, text string) bool {
		for name, all := range sought {
			if !endsString(text, name) {
				continue
			}
			for _, fact := range all {
				fact.StillNamed = true
			}
			delete(sought, name)
		}
		return len(sought) == 0
	})
}

// mayLoadFiles holds for code, and for the pages and manifests that name a build's bundles.
func mayLoadFiles(name string) bool {
	return references.IsCode(name) || path.Ext(name) == ".html" || path.Base(name) == "manifest.json"
}

// mayBeMade leaves out what only people write: documents, scripts and source. A bare "app.js" may be a bundle.
func mayBeMade(fact *facts.MissingPath) bool {
	if !fact.IsFile || fact.Removal == nil || fact.Rename != nil || fact.Form == string(references.FormLink) ||
		slices.Contains([]string{".bat", ".md", ".ps1", ".sh"}, path.Ext(fact.Name)) {
		return false
	}
	return !references.IsCode(fact.Name) || !strings.Contains(fact.Name, "/") && path.Ext(fact.Name) == ".js"
}

// endsString says whether a quoted string in the code is a path that ends in name.
func endsString(code, name string) bool {
	for {
		before, after, found := strings.Cut(code, name)
		if !found {
			return false
		}
		if before != "" && after != "" && strings.ContainsAny(before[len(before)-1:], `/"'`) && strings.ContainsAny(after[:1], `"'`) {
			return true
		}
		code = after
	}
}
