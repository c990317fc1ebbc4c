package staleness

import (
	"encoding/json"
	"path"
	"slices"

	"agy-audit/internal/textfile"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

var (
	licenceNames = []string{"LICENSE", "LICENSE.md", "LICENSE.txt", "LICENCE", "LICENCE.md", "LICENCE.txt", "license.txt"}
	// skillLocks are where installers list, under "skills", those that they have fetched.
	skillLocks = []string{"skills-lock.json", ".skill-lock.json", "boost.json"}
)

// markVendored marks the skills that were written elsewhere, for any project:
// an installer lists them, or they carry a licence of their own. Those that only seem so are marked as general.
func (p *project) markVendored() {
	installed := map[string][]string{}
	for _, t := range p.documents {
		if t.Kind != facts.KindSkill || t.name == "" || t.folder == "." {
			continue
		}
		t.vendored = t.Frontmatter != nil && t.Frontmatter.Fields["license"] != nil ||
			slices.ContainsFunc(licenceNames, func(name string) bool { return p.has(path.Join(t.folder, name)) })
		for dir := t.folder; dir != "." && !t.vendored; {
			dir = path.Dir(dir)
			if _, ok := installed[dir]; !ok {
				installed[dir] = p.installedSkills(dir)
			}
			t.vendored = slices.Contains(installed[dir], path.Base(t.folder))
		}
		t.general = !t.vendored && !p.namesOwnPath(t)
	}
}

// installedSkills reads the installers' lists in a folder. One that does not parse names no skill, so nothing is excused.
func (p *project) installedSkills(dir string) (names []string) {
	for _, lock := range skillLocks {
		if lock = path.Join(dir, lock); !p.has(lock) {
			continue
		}
		text, _ := textfile.ReadFS(p.source.FS(p.root), lock, memory.MaxBytes)
		var list struct{ Skills []string }
		if json.Unmarshal([]byte(text), &list) == nil {
			names = append(names, list.Skills...)
		}
		var table struct {
			Skills map[string]struct{ SourceType string }
		}
		_ = json.Unmarshal([]byte(text), &table)
		for name, skill := range table.Skills {
			if skill.SourceType != "local" {
				names = append(names, name)
			}
		}
	}
	return names
}
