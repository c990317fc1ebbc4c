package change

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"agy-audit/internal/estimate"
	"agy-audit/scanner/facts"
)

// Context is how a change alters what one agent loads in one folder.
type Context struct {
	Agent  string `json:"agent"`
	Folder string `json:"folder"`
	// Tokens are those that ask to be always on, as "context" counts them.
	TokensBefore int `json:"tokens_before"`
	Tokens       int `json:"tokens"`
	// Started and Stopped are the files that load on every turn now and did not, and the other way round.
	Started []string `json:"started_loading"`
	Stopped []string `json:"stopped_loading"`
	// Offered and Withdrawn are the same for the files that load only when they are needed.
	Offered   []string `json:"started_on_demand,omitempty"`
	Withdrawn []string `json:"stopped_on_demand,omitempty"`
	// ListingTokens are what the list of skills costs on every turn besides.
	ListingTokensBefore int `json:"skill_list_tokens_before,omitempty"`
	ListingTokens       int `json:"skill_list_tokens,omitempty"`

	// AgentName is for people. Inherited is true when the folder above changes in the same way.
	AgentName string `json:"-"`
	Inherited bool   `json:"-"`
}

type place struct{ agent, folder string }

// loads holds a scan's contexts.
type loads map[place]facts.Context

// at returns what an agent loads in a folder, which is what it loads above if the folder adds nothing.
func (l loads) at(p place) facts.Context {
	for {
		if context, found := l[p]; found || p.folder == path.Dir(p.folder) {
			return context
		}
		p.folder = path.Dir(p.folder)
	}
}

// Contexts returns those that differ, by agent and folder. Both sides must cover the same agents.
func Contexts(before, after facts.Memory, renamed Renames) []Context {
	earlier, later := loads{}, loads{}
	for _, context := range after.Contexts {
		later[place{context.Agent, context.Folder}] = context
	}
	moved := map[string]string{}
	for _, from := range slices.Sorted(maps.Keys(renamed)) {
		moved[path.Dir(from)] = path.Dir(renamed[from])
	}
	for _, context := range before.Contexts {
		earlier[place{context.Agent, context.Folder}] = context
	}
	for _, context := range before.Contexts {
		from, to := place{context.Agent, context.Folder}, place{context.Agent, moved[context.Folder]}
		if later[from].Agent == "" && later[to].Agent != "" && earlier[to].Agent == "" {
			earlier[to] = context
			delete(earlier, from)
		}
	}
	places := slices.AppendSeq(slices.Collect(maps.Keys(earlier)), maps.Keys(later))
	slices.SortFunc(places, func(a, b place) int {
		return cmp.Or(cmp.Compare(len(a.folder), len(b.folder)), cmp.Compare(a.folder, b.folder))
	})
	changed := []Context{}
	for _, agent := range after.Agents {
		own := slices.DeleteFunc(slices.Clone(places), func(p place) bool { return p.agent != agent.ID })
		for _, p := range slices.Compact(own) {
			c := compareContext(earlier.at(p), later.at(p), renamed)
			if c.isLike(Context{}) && len(c.Offered)+len(c.Withdrawn) == 0 && c.ListingTokens == c.ListingTokensBefore {
				continue
			}
			above := place{p.agent, path.Dir(p.folder)}
			c.Agent, c.AgentName, c.Folder = agent.ID, agent.Name, p.folder
			c.Inherited = above != p && !later[p].Start && c.isLike(compareContext(earlier.at(above), later.at(above), renamed))
			changed = append(changed, c)
		}
	}
	return changed
}

// isLike says whether the same happens to what is always on. Tokens are rounded, so equal changes can differ by one.
func (c Context) isLike(other Context) bool {
	growth, others := c.Tokens-c.TokensBefore, other.Tokens-other.TokensBefore
	sameSize := growth == others || growth*others > 0 && max(growth-others, others-growth) == 1
	return sameSize && slices.Equal(c.Started, other.Started) && slices.Equal(c.Stopped, other.Stopped)
}

func compareContext(before, after facts.Context, renamed Renames) Context {
	tokens := func(bytes int) int { return estimate.Tokens(bytes, cmp.Or(after.BytesPerToken, before.BytesPerToken)) }
	c := Context{TokensBefore: tokens(before.Bytes), Tokens: tokens(after.Bytes), Started: []string{}, Stopped: []string{}}
	// Only the start context lists what is not always on.
	whole := before.Start && after.Start
	if whole {
		c.ListingTokensBefore, c.ListingTokens = tokens(before.ListingBytes), tokens(after.ListingBytes)
	}
	was, is := reaches(before), reaches(after)
	wasByNewName := map[string]reach{}
	for _, name := range slices.Sorted(maps.Keys(was)) {
		now := max(is[name], is[renamed.Now(name)])
		wasByNewName[renamed.Now(name)] = was[name]
		if was[name] == everyTurn && now != everyTurn {
			c.Stopped = append(c.Stopped, name)
		} else if was[name] == onDemand && now == never && whole {
			c.Withdrawn = append(c.Withdrawn, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(is)) {
		then := max(was[name], wasByNewName[name])
		if is[name] == everyTurn && then != everyTurn {
			c.Started = append(c.Started, name)
		} else if is[name] == onDemand && then != onDemand && whole {
			c.Offered = append(c.Offered, name)
		}
	}
	return c
}

// reach is how often a file's text reaches the model.
type reach int

const (
	never reach = iota
	onDemand
	everyTurn
)

func reaches(context facts.Context) map[string]reach {
	all := map[string]reach{}
	for _, entry := range context.Entries {
		switch entry.Fate {
		case facts.FateLoaded, facts.FateCut:
			all[entry.Path] = onDemand
			if entry.Activation == facts.Always {
				all[entry.Path] = everyTurn
			}
		case facts.FateOnDemand, facts.FateMayLoad:
			all[entry.Path] = onDemand
		case facts.FateBelow: // What is always on there shows in that folder's own context.
			if entry.Activation != facts.Always {
				all[entry.Path] = onDemand
			}
		}
	}
	return all
}
