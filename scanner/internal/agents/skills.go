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
	calledByName               = "only when called by name"

	// These are the limits of the Agent Skills specification, which some agents enforce.
	longestSkillName   = 64
	longestDescription = 1024
)

// skillForm is how an agent reads a skills folder.
type skillForm struct {
	depth  skillDepth
	needs  skillNeeds
	rank   int
	prefix string

	// The rest is for an agent that was run, in place of depth and needs.

	// takes says whether it loads the SKILL.md of a folder, which is "." for the skills folder itself.
	// inSkill is true when a folder above has one too.
	takes func(folder string, inSkill bool) bool
	// read applies its demands on the header, and its settings.
	read func(*site, *item)
	// dotted is true when a folder whose name starts with a dot is not passed over.
	dotted bool
	// own is a folder that it keeps for itself.
	own string
}

// hides says whether a folder is one in which agents and installers keep their own state.
func (form skillForm) hides(folder string) bool {
	first, _, _ := strings.Cut(folder, "/")
	return folder != "." && (first == form.own || strings.Contains("/"+folder, "/.") && (!form.dotted || first != folder))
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
	needsHeader skillNeeds = iota // frontmatter that parses
	needsUnknown
)

// skills adds the skills in dir, and the files there that were meant to be skills.
func (s *site) skills(dir string, form skillForm) (added []*item) {
	files := s.skillFiles(dir)
	folders, atTop := map[string]bool{}, s.Store.Has(dir, skillFile, s.scope)
	for _, file := range files {
		if strings.EqualFold(file.Name, skillFile) && filepath.Dir(file.Path) != dir {
			folders[filepath.Dir(file.Path)] = true
		}
	}
	for _, file := range files {
		folder, owner := filepath.Dir(file.Path), outermost(folders, dir, file.Path)
		proper := filepath.Join(dir, filepath.Base(folder), skillFile)
		name, _ := memory.Below(dir, folder)
		switch {
		case form.hides(name), strings.HasPrefix(file.Name, ".") && name == ".":
			if s.scope == facts.ScopeWorkspace { // a repository can hide text there
				s.bundled(file)
			}
		case file.Name == skillFile && form.loads(name, owner != folder && owner != "", atTop):
			if it := s.skill(file.Path, form); it != nil {
				added = append(added, it)
			}
		case owner == folder && file.Name == skillFile && atTop && form.loads(name, false, false):
			if it := s.addReadable(file.Path, facts.KindSkill, facts.Never); it != nil {
				it.block("overridden", "a SKILL.md above it makes the whole folder one skill", "")
			}
		case owner == folder && file.Name == skillFile:
			s.deepSkill(file.Path, proper, form)
		case owner == folder && strings.EqualFold(file.Name, skillFile):
			s.miscasedSkill(file.Path, proper)
		case owner == "" && hasEnding(file.Name, []string{".md"}):
			s.straySkill(dir, file, len(folders) == 0)
		default:
			s.bundled(file)
		}
	}
	return added
}

// skillFiles lists a skills folder. A skill may have a name, such as vendor, that a walk takes for a dependency's.
func (s *site) skillFiles(dir string) (files []memory.Entry) {
	for _, entry := range s.Store.WalkWithDependencies(dir, s.scope) {
		switch {
		case !entry.IsDir || filepath.Dir(entry.Path) != dir:
			files = append(files, entry)
		case s.Store.Has(entry.Path, skillFile, s.scope):
			files = append(files, s.Store.WalkWithDependencies(entry.Path, s.scope)...)
		}
	}
	return files
}

// loads says whether the agent takes a folder's SKILL.md for a skill. atTop is true when the skills folder has one itself.
func (form skillForm) loads(folder string, inSkill, atTop bool) bool {
	if form.takes != nil {
		return form.takes(folder, inSkill || atTop && folder != ".")
	}
	return folder != "." && !inSkill && (form.depth == anyDepth || !strings.Contains(folder, "/"))
}

func (s *site) miscasedSkill(path, proper string) {
	if it := s.misplace(path, facts.KindSkill, "file-name", "its name is not exactly "+skillFile, proper); it != nil && !s.agent.wasRun {
		it.Activation = facts.MayLoad
	}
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
	it.Expects.Description = !it.flag("disable-model-invocation")
	it.listing = len(it.Name) + len(it.field("description"))
	if form.read != nil {
		form.read(s, it)
	} else {
		it.readDocumentedSkill(form.needs)
	}
	s.expand(it, it.doc.BodyStart)
	return it
}

// readDocumentedSkill is for an agent that is known only from its documentation.
func (it *item) readDocumentedSkill(needs skillNeeds) {
	switch {
	case !it.readsHeader():
	case it.doc.Frontmatter.State == markdown.Absent:
		it.refuse(lacks("frontmatter"))
	case needs == needsUnknown && it.field("name") == "":
		it.Activation, it.why = facts.MayLoad, "it has no name"
	case it.flag("disable-model-invocation"):
		it.byHandOnly(calledByName)
	}
	if it.Obstacle != nil && needs == needsUnknown {
		it.Activation = facts.MayLoad
	}
}

func (it *item) refuse(obstacle *facts.Obstacle) {
	it.Activation, it.Obstacle = facts.Never, obstacle
	it.Expects.Description = it.Expects.Description || obstacle.Cause == "no-metadata"
}

func (it *item) byHandOnly(why string) {
	it.Activation, it.why, it.Expects.Description = facts.Manual, why, false
}

func (it *item) isListed() bool { return it.Activation == facts.OnDemand && it.listing > 0 }

// firstLine is what stands in for a missing description.
func (it *item) firstLine() string {
	const longest = 100
	line, _, _ := strings.Cut(strings.TrimLeft(it.doc.Body(), "# \t\n"), "\n")
	return firstCharacters(line, longest)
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

// shadow blocks each skill whose name a better-ranked one has. Between equals the first wins, if that is known.
func shadow(items []*item, firstIsKnownToWin bool) {
	ranked := slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.rank == 0 || it.Obstacle != nil && !it.isListed() })
	slices.SortStableFunc(ranked, func(a, b *item) int { return cmp.Compare(a.rank, b.rank) })
	winners := map[string]*item{}
	for _, it := range ranked {
		switch winner, taken := winners[it.Name]; {
		case !taken:
			winners[it.Name] = it
		case winner.rank < it.rank, firstIsKnownToWin:
			it.block("shadowed", winner.doc.Path+" wins", winner.doc.Path)
		default:
			it.doubt("shadowed", winner.doc.Path+" has the same name", winner.doc.Path)
		}
	}
}
