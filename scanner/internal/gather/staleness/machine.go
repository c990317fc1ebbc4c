package staleness

import (
	"path"
	"slices"

	"agy-audit/scanner/facts"
)

// machinePaths returns the paths of one machine in a text that git tracks.
func (p *project) machinePaths(t *document) (found []facts.MachinePath) {
	for _, ref := range t.references {
		if !isMachinePath(ref) || !p.index().has(t.name) {
			continue
		}
		fact := facts.MachinePath{Mention: t.mention(ref), FileURL: ref.FileURL}
		if home := homeFolder().FindStringSubmatch(ref.Path); home != nil {
			fact.User = home[1]
		}
		candidates := p.absoluteCandidates(t, ref)
		if i := slices.IndexFunc(candidates, func(c candidate) bool { return p.has(c.target()) }); i >= 0 {
			fact.Target = candidates[i].target()
		} else if name := path.Base(ref.Path); ref.FileURL && name != "." && p.has(name) {
			fact.Target = name // The checkout had another name there.
		}
		found = append(found, fact)
	}
	return found
}
