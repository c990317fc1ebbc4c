package cleanup

import (
	"cmp"
	"slices"
	"strings"

	"agy-audit/internal/glob"
	"agy-audit/scanner/facts"
)

// Compare records what has changed since an earlier report, and marks the new findings.
func (r *Report) Compare(old *Report) {
	c := newComparison(old, r)
	r.Changes = &Changes{Since: old.Date, Fixed: []Finding{}, Budgets: c.budgetMoves()}
	present, earlier := map[key]bool{}, map[key]bool{}
	for _, f := range r.Findings {
		present[f.identity()] = true
	}
	for _, f := range old.Findings {
		if part, ok := c.parts[f.Repository]; ok {
			earlier[key{part.name, f.Fingerprint}] = true
		}
	}
	for i, f := range r.Findings {
		r.Findings[i].New = !earlier[f.identity()]
	}
	secrets := c.trackSecrets()
	for _, was := range old.Findings {
		f := was
		part, compared := c.parts[f.Repository]
		f.Repository, f.New = part.name, false
		switch {
		case !compared:
			r.Changes.Unchecked++
		case present[f.identity()]:
		case slices.Contains(part.now.Hidden, f.Fingerprint):
			r.Changes.Hidden++
		case !c.lookedFor(f, part):
			r.Changes.Unchecked++
		case secrets.remains(was, part.name):
			r.Changes.Moved++
		default:
			r.Changes.Fixed = append(r.Changes.Fixed, f)
		}
	}
	r.recordRoles(r.Changes.Fixed)
	for _, f := range r.Findings {
		if f.New {
			r.Changes.New++
		}
	}
}

type comparison struct {
	old, now *Report
	// parts holds what both reports audited, by its name in the old one.
	parts map[string]comparedPart
	// unread holds the paths that the new audit could not read.
	unread        map[key]bool
	conversations map[string]bool
}

// comparedPart is a repository or the home folder, under its present name.
type comparedPart struct {
	name     string
	old, now *Coverage
}

func newComparison(old, now *Report) comparison {
	c := comparison{old: old, now: now, parts: pairParts(old, now), unread: map[key]bool{}, conversations: map[string]bool{}}
	for _, gap := range now.Gaps {
		c.unread[key{gap.Repository, gap.Path}] = true
	}
	for _, f := range now.Findings {
		if f.aboutGap() {
			c.unread[f.file()] = true
		}
	}
	for _, conversation := range now.Conversations {
		c.conversations[conversation.Path] = true
	}
	return c
}

func pairParts(old, now *Report) map[string]comparedPart {
	parts, byID := map[string]comparedPart{}, map[string]Repository{}
	if old.Home != nil && now.Home != nil {
		parts[""] = comparedPart{old: old.Home, now: now.Home}
	}
	for _, repo := range now.Repositories {
		byID[repo.id()] = repo
	}
	// One project on each side, under one name, is the same project in another folder.
	if len(old.Repositories) == 1 && len(now.Repositories) == 1 && old.Repositories[0].Name == now.Repositories[0].Name {
		byID[old.Repositories[0].id()] = now.Repositories[0]
	}
	for _, was := range old.Repositories {
		if is := byID[was.id()]; was.Coverage != nil && is.Coverage != nil {
			parts[was.Name] = comparedPart{name: is.Name, old: was.Coverage, now: is.Coverage}
		}
	}
	return parts
}

// lookedFor says whether the new audit would have given the finding, were the fault still there.
func (c comparison) lookedFor(f Finding, part comparedPart) bool {
	old, now := part.old, part.now
	switch {
	case !slices.Contains(now.Policies, f.Policy), !slices.Contains(now.Scopes, f.Scope), max(now.Reports, 1) < old.Reports:
		return false
	case f.spansScopes() && now.hasGlobal() != old.hasGlobal():
		return false
	case f.Scope == facts.ScopeHistory && now.ConversationsLeftOut > 0 && !c.conversations[f.Path]:
		return false
	case now.Start != old.Start && now.Start != "" && !within(f.Path, now.Start):
		return false
	case f.lostEvidence(old, now):
		return false
	}
	return now.hasAgents(f.Agents, old) && !c.outOfSight(f, now)
}

// outOfSight says whether the finding's file, or a folder above it, was excluded or could not be read.
func (c comparison) outOfSight(f Finding, now *Coverage) bool {
	for path := f.Path; path != ""; path = path[:max(0, strings.LastIndexByte(path, '/'))] {
		if c.unread[key{f.Repository, path}] {
			return true
		}
	}
	return glob.MatchAny(now.Exclude, f.Path)
}

func (c *Coverage) hasGlobal() bool { return slices.Contains(c.Scopes, facts.ScopeGlobal) }

// hasAgents says whether the audit included a finding's agents, or else all that the old one did.
func (c *Coverage) hasAgents(agents []string, old *Coverage) bool {
	if len(agents) == 0 {
		agents = old.Agents
	}
	return len(c.Agents) == 0 || len(agents) > 0 && subset(agents, c.Agents)
}

// budgetMoves lists the contexts that both audits measured alike and that changed, largest move first.
func (c comparison) budgetMoves() []BudgetMove {
	before := map[BudgetMove]int{}
	for _, was := range c.old.Contexts {
		if part, ok := c.parts[was.Repository]; ok && part.old.hasGlobal() == part.now.hasGlobal() {
			before[BudgetMove{Repository: part.name, Agent: was.Agent, Folder: was.Folder}] = was.Tokens
		}
	}
	moves := []BudgetMove{}
	for _, is := range c.now.Contexts {
		move := BudgetMove{Repository: is.Repository, Agent: is.Agent, Folder: is.Folder}
		if tokens, ok := before[move]; ok && tokens != is.Tokens {
			move.Before, move.After = tokens, is.Tokens
			moves = append(moves, move)
		}
	}
	size := func(m BudgetMove) int { return max(m.After-m.Before, m.Before-m.After) }
	slices.SortStableFunc(moves, func(a, b BudgetMove) int { return cmp.Compare(size(b), size(a)) })
	return moves
}

func within(path, dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") }

func subset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}
