package agents

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

const (
	skillFile                  = "SKILL.md"
	limitDescriptionCharacters = "description_characters"
)

// skillForm is how an agent reads a skills folder.
type skillForm struct {
	depth  skillDepth
	needs  skillNeeds
	rank   int
	prefix string
}

// skillDepth says whether skills may be grouped in subfolders.
type skillDepth int

const (
	oneDeep skillDepth = iota
	anyDepth
	depthUnknown
)

// skillNeeds is the metadata without which an agent does not load a skill.
type skillNeeds int

const (
	needsHeader  skillNeeds = iota // frontmatter that parses
	needsBoth                      // a name and a description
	needsNothing                   // it can still be called by its folder's name
	needsUnknown
)

// skills adds the skills in dir, and the files there that were meant to be skills.
func (s *site) skills(dir string, form skillForm) (added []*item) {
	files := s.Store.Walk(dir, s.scope)
	folders := map[string]bool{}
	for _, file := range files {
		if strings.EqualFold(file.Name, skillFile) && filepath.Dir(file.Path) != dir {
			folders[filepath.Dir(file.Path)] = true
		}
	}
	for _, file := range files {
		folder, owner := filepath.Dir(file.Path), outermost(folders, dir, file.Path)
		proper := filepath.Join(dir, filepath.Base(folder), skillFile)
		switch {
		case strings.HasPrefix(file.Path, dir+string(filepath.Separator)+"."):
			// Agents and installers keep their own state in dot folders here, but a repository can hide text in one.
			if s.scope == facts.ScopeWorkspace {
				s.bundled(file.Path)
			}
		case owner == folder && file.Name == skillFile && (form.depth == anyDepth || file.Path == proper):
			if it := s.skill(file.Path, form); it != nil {
				added = append(added, it)
			}
		case owner == folder && file.Name == skillFile:
			s.deepSkill(file.Path, proper, form)
		case owner == folder && strings.EqualFold(file.Name, skillFile):
			s.suspect(file.Path, facts.KindSkill, "file-name", "its name is not exactly "+skillFile, proper)
		case owner == "" && hasEnding(file.Name, []string{".md"}):
			s.straySkill(dir, file, len(folders) == 0)
		default:
			s.bundled(file.Path)
		}
	}
	return added
}

func (s *site) deepSkill(path, proper string, form skillForm) {
	it := s.misplace(path, facts.KindSkill, "subfolder", "it is more than one folder deep", proper)
	if it != nil && form.depth == depthUnknown {
		it.Activation = facts.MayLoad
	}
}

// outermost returns the highest skill folder that holds path.
func outermost(folders map[string]bool, top, path string) (owner string) {
	for dir := filepath.Dir(path); len(dir) > len(top); dir = filepath.Dir(dir) {
		if folders[dir] {
			owner = dir
		}
	}
	return owner
}

// straySkill handles Markdown that belongs to no skill. Beside real skills it may be a shared
// note, so there it counts as a skill only if it describes itself as one.
func (s *site) straySkill(dir string, file memory.Entry, alone bool) {
	doc := s.resource(file.Path)
	if doc == nil || doc.Problem != nil || isReadme(file.Name) || isInstructionsName(file.Name) {
		return
	}
	flat := filepath.Dir(file.Path) == dir
	described := doc.Frontmatter.Fields["description"] != nil && (flat || doc.Frontmatter.Fields["name"] != nil)
	if described || flat && alone {
		name, _ := doc.Frontmatter.Fields["name"].(string)
		if !strings.EqualFold(file.Name, skillFile) || !filepath.IsLocal(name) {
			name = strings.ToLower(stem(file.Name))
		}
		s.misplace(file.Path, facts.KindSkill, "file-name", "a skill must be "+skillFile+" in a folder of its own", filepath.Join(dir, name, skillFile))
	}
}

func (s *site) skill(path string, form skillForm) *item {
	it := s.addReadable(path, facts.KindSkill, facts.OnDemand)
	if it == nil {
		return nil
	}
	it.rank, it.verbatim = form.rank, true
	it.Name = form.prefix + cmp.Or(it.field("name"), filepath.Base(filepath.Dir(path)))
	byHandOnly := it.flag("disable-model-invocation")
	it.Expects.Description = !byHandOnly
	switch {
	case !it.readsHeader():
	case it.doc.Frontmatter.State == markdown.Absent:
		it.block("no-metadata", "it has no frontmatter", "")
	case form.needs == needsBoth && it.field("name") == "":
		it.block("no-metadata", "it has no name", "")
	case form.needs == needsBoth && it.doc.Frontmatter.Fields["description"] == nil:
		it.block("no-metadata", "it has no description", "")
		it.Expects.Description = true
	case form.needs == needsUnknown && it.field("name") == "":
		it.Activation, it.why = facts.MayLoad, "it has no name"
	case byHandOnly:
		it.Activation, it.why = facts.Manual, "only when called by name"
	}
	switch {
	case it.Obstacle == nil:
	case form.needs == needsNothing:
		it.Activation = facts.Manual
	case form.needs == needsUnknown:
		it.Activation = facts.MayLoad
	}
	it.listing = len(it.Name) + len(it.field("description"))
	s.expand(it, it.doc.BodyStart)
	return it
}

// list says that the model is told of a skill by the first characters of a description.
func (it *item) list(description string, limit int) {
	it.listing = len(it.Name) + len(firstCharacters(description, limit))
}

// command adds a prompt that the person calls by its file's name.
func (s *site) command(path string) *item {
	it := s.addReadable(path, facts.KindWorkflow, facts.Manual)
	if it != nil {
		it.Name, it.verbatim = stem(filepath.Base(path)), true
		if !it.readsHeader() {
			it.Activation = facts.MayLoad
		}
		s.expand(it, it.doc.BodyStart)
	}
	return it
}

// shadow blocks each skill whose name a better-ranked one has. Between equals the winner is not known.
func shadow(items []*item) {
	ranked := slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.rank == 0 || it.Obstacle != nil })
	slices.SortStableFunc(ranked, func(a, b *item) int { return cmp.Compare(a.rank, b.rank) })
	winners := map[string]*item{}
	for _, it := range ranked {
		switch winner, taken := winners[it.Name]; {
		case !taken:
			winners[it.Name] = it
		case winner.rank < it.rank:
			it.block("shadowed", winner.doc.Path+" wins", winner.doc.Path)
		default:
			it.doubt("shadowed", winner.doc.Path+" has the same name", winner.doc.Path)
		}
	}
}
