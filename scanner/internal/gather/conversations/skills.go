package conversations

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agy-audit/internal/estimate"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/usage"
	"agy-audit/scanner/internal/memory"
)

// firstSkillYear is before any skill was written. An older date is an installer's, and says nothing of a file's age.
const firstSkillYear = 2020

// Ledger holds what the conversations show of skills. It serves the scans of any number of projects.
type Ledger struct {
	// uses are by the name that was called, or by that of the file's folder.
	uses  map[string][]use
	chats []chat
	// onlyHere is true when the conversations of other projects were left out.
	onlyHere bool
}

// chat is a conversation, as far as skills go.
type chat struct {
	agent, family string
	// folders are its workspaces, with links resolved.
	folders     []string
	first, last time.Time
	readable    bool
}

type use struct {
	chat
	// file is the skill's file with links resolved, if the use names one that is still there.
	file string
	turn uint64
	at   time.Time
}

func (s *stage) newLedger(uses []usage.Use) *Ledger {
	ledger := &Ledger{uses: map[string][]use{}, onlyHere: s.HistoryTotals.Elsewhere > 0}
	for _, c := range s.catalog.Conversations {
		if state := c.State(); !s.leftOut[c] && state != facts.ConversationEmpty && state != facts.ConversationIndexOnly {
			ledger.chats = append(ledger.chats, chat{
				agent: c.Agent.ID, family: s.catalog.Family(c.Agent.ID, c.ID), folders: s.folders(c.Workspaces...),
				first: cmp.Or(c.First, c.Active()), last: c.Active(), readable: c.ShowsActs(),
			})
		}
	}
	for _, u := range uses {
		owner, workspaces := u.File.Conversation, u.File.Conversation.Workspaces
		id := cmp.Or(owner.ID, u.Origin.ConversationID)
		if copies := s.catalog.Find(owner.Agent.ID, id); owner.ID == "" && len(copies) > 0 {
			// A prompt history speaks only for the conversations that are gone or closed to us.
			if owner, workspaces = copies[0], copies[0].Workspaces; !owner.InIndex && slices.ContainsFunc(copies, (*history.Conversation).ShowsActs) {
				continue
			}
		}
		noted := use{turn: u.Turn, at: cmp.Or(u.Origin.At, owner.Last), chat: chat{
			agent: owner.Agent.ID, family: s.catalog.Family(owner.Agent.ID, id), folders: s.folders(append(slices.Clone(workspaces), u.Origin.Workspace)...),
		}}
		noted.file = s.skillFile(u.Path, noted.folders)
		name := cmp.Or(u.Skill, path.Base(path.Dir(cmp.Or(filepath.ToSlash(noted.file), u.Path))))
		ledger.uses[bareName(name)] = append(ledger.uses[bareName(name)], noted)
	}
	return ledger
}

// bareName drops the plugin from "plugin:name".
func bareName(name string) string {
	return strings.ToLower(strings.TrimPrefix(name[strings.LastIndex(name, ":")+1:], "/"))
}

// folders returns the local ones among some workspaces, with links resolved.
func (s *stage) folders(workspaces ...string) (dirs []string) {
	for _, workspace := range workspaces {
		if dir, local := history.Local(workspace); local {
			if s.resolved[dir] == "" {
				s.resolved[dir] = s.Plan.Source.Resolved(dir)
			}
			dirs = append(dirs, s.resolved[dir])
		}
	}
	return dirs
}

// skillFile finds the file that a use names. It gives "" for one that has moved since, which is then known by its name alone.
func (s *stage) skillFile(name string, folders []string) string {
	file := filepath.FromSlash(name)
	if rest, ok := strings.CutPrefix(strings.Replace(name, "$HOME/", "~/", 1), "~/"); ok {
		file = filepath.Join(s.Plan.Home, rest)
	} else if name != "" && !filepath.IsAbs(file) && len(folders) > 0 {
		file = filepath.Join(folders[0], file)
	}
	// Looking at a path on another machine would open a connection.
	if _, local := history.Local(filepath.ToSlash(file)); !local || !filepath.IsAbs(file) {
		return ""
	}
	if _, err := os.Stat(file); err != nil {
		return ""
	}
	return s.Plan.Source.Resolved(file)
}

// Skills says of each skill in some scopes what it costs, and how it was used.
func (l *Ledger) Skills(plan memory.Plan, docs []*memory.Document, contexts []facts.Context, scopes ...facts.Scope) (skills []facts.SkillUse) {
	docs = slices.DeleteFunc(slices.Clone(docs), func(doc *memory.Document) bool { return !slices.ContainsFunc(doc.Readings, isUsableSkill) })
	costs, byName := listingCosts(contexts), map[string][]*memory.Document{}
	for _, doc := range docs {
		for _, name := range namesOf(doc) {
			byName[name] = append(byName[name], doc)
		}
	}
	for _, doc := range docs {
		skill := costs[doc.Path]
		for _, reading := range doc.Readings {
			if isUsableSkill(reading) {
				skill.Name, skill.Agents = cmp.Or(skill.Name, reading.Name), append(skill.Agents, reading.Agent)
			}
		}
		if !slices.Contains(scopes, doc.Scope) {
			continue
		}
		skill.Path, skill.Name = doc.Path, cmp.Or(skill.Name, path.Base(path.Dir(doc.Path)))
		skill.UsableElsewhere = l.onlyHere && doc.Scope != facts.ScopeWorkspace
		l.countUses(&skill, plan, doc, byName)
		l.countChances(&skill, plan, doc)
		skills = append(skills, skill)
	}
	slices.SortFunc(skills, func(a, b facts.SkillUse) int { return cmp.Compare(a.Path, b.Path) })
	return skills
}

func listingCosts(contexts []facts.Context) map[string]facts.SkillUse {
	costs := map[string]facts.SkillUse{}
	for _, context := range contexts {
		for _, entry := range context.Entries {
			if tokens := estimate.Tokens(entry.ListingBytes, context.BytesPerToken); entry.Listed && tokens >= costs[entry.Path].Tokens {
				costs[entry.Path] = facts.SkillUse{Bytes: entry.ListingBytes, Tokens: tokens}
			}
		}
	}
	return costs
}

// reaches says whether a conversation may have had a skill at hand. One with no known folder may have.
func (c chat) reaches(plan memory.Plan, skill *memory.Document) bool {
	return skill.Scope != facts.ScopeWorkspace || len(c.folders) == 0 ||
		slices.ContainsFunc(c.folders, func(dir string) bool { return memory.IsBelow(plan.Root, dir) })
}

func (l *Ledger) countUses(skill *facts.SkillUse, plan memory.Plan, doc *memory.Document, byName map[string][]*memory.Document) {
	type turn struct {
		family string
		id     uint64
	}
	turns, instants := map[turn]bool{}, map[time.Time]bool{}
	var last time.Time
	for _, name := range namesOf(doc) {
		for _, u := range l.uses[name] {
			if !u.isOf(plan, doc, byName[name]) {
				continue
			}
			// Not every fork names its source, but nothing is used twice in the same millisecond.
			if !turns[turn{u.family, u.turn}] && (u.at.Nanosecond() == 0 || !instants[u.at]) {
				skill.Uses++
			}
			turns[turn{u.family, u.turn}], instants[u.at], last = true, true, history.Latest(last, u.at)
		}
	}
	skill.LastUse = day(last)
}

// isOf goes by the file where there is one: that of a worktree inside the project is the project's skill.
// A name means any skill within reach, unless the agent has another of that name and not this one.
func (u use) isOf(plan memory.Plan, skill *memory.Document, namesakes []*memory.Document) bool {
	if name, inRepo := plan.InRepo(u.file); u.file != "" {
		return u.file == skill.Disk || inRepo && skill.Scope == facts.ScopeWorkspace && strings.HasSuffix(name, "/"+skill.Path)
	}
	has := func(doc *memory.Document) bool {
		return u.reaches(plan, doc) && slices.ContainsFunc(doc.Readings, func(r facts.Reading) bool { return r.Agent == u.agent && isUsableSkill(r) })
	}
	return has(skill) || u.reaches(plan, skill) && !slices.ContainsFunc(namesakes, has)
}

func isUsableSkill(r facts.Reading) bool {
	return r.Kind == facts.KindSkill && r.Activation != facts.Never
}

// namesOf returns the names by which a skill can be called or its file be found.
func namesOf(doc *memory.Document) []string {
	names := []string{bareName(path.Base(path.Dir(doc.Path))), bareName(filepath.Base(filepath.Dir(doc.Disk)))}
	for _, reading := range doc.Readings {
		names = append(names, bareName(cmp.Or(reading.Name, names[0])))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// countChances counts the conversations since the file last changed, so a young skill has had few.
func (l *Ledger) countChances(skill *facts.SkillUse, plan memory.Plan, doc *memory.Document) {
	written := plan.Now.AddDate(0, 0, -doc.AgeDays-1)
	if written.Year() < firstSkillYear {
		written = plan.Now
	}
	readable, since := map[string]bool{}, plan.Now
	for _, c := range l.chats {
		isPlaced := doc.Scope != facts.ScopeWorkspace || len(c.folders) > 0
		switch {
		case c.last.Before(written) || !slices.Contains(skill.Agents, c.agent) || !c.reaches(plan, doc):
		case !c.readable:
			if _, seen := readable[c.family]; !seen {
				readable[c.family] = false
			}
		case isPlaced:
			readable[c.family] = true
			if c.first.Before(since) {
				since = history.Latest(c.first, written)
			}
		}
	}
	for _, isRead := range readable {
		if isRead {
			skill.Conversations++
		}
	}
	if skill.Unreadable = len(readable) - skill.Conversations; skill.Conversations > 0 {
		skill.Since, skill.Days = day(since), min(doc.AgeDays, int(plan.Now.Sub(since)/(24*time.Hour)))
	}
}

func day(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.DateOnly)
}
