package agents

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

const (
	limitBudgetTokens  = "budget_tokens"
	limitBytesPerToken = "bytes_per_token"
	// usualBytesPerToken is for agents whose own way of counting is not known.
	usualBytesPerToken = 4
)

// addContexts adds a context for the start and for each of the folders, parents first.
func (l *loader) addContexts(folders []string) {
	if !slices.Contains(folders, l.start) {
		folders = append(folders, l.start)
		slices.SortFunc(folders, func(a, b string) int { return slices.Compare(chain(a), chain(b)) })
	}
	var below []facts.Entry
	start := 0
	for _, folder := range folders {
		items := l.settled(folder)
		for _, it := range items {
			// A file's own folder decides its reading.
			if it.folder == folder || it.folder == "" && folder == l.start {
				l.record(it)
			}
			if it.folder == folder && !within(l.start, folder) {
				below = append(below, l.entryFromAbove(it))
			}
		}
		if folder == l.start {
			start = len(l.result.Contexts)
		}
		l.result.Contexts = append(l.result.Contexts, l.context(folder, items))
	}
	context := &l.result.Contexts[start]
	listed := map[string]bool{}
	context.Entries = slices.DeleteFunc(append(context.Entries, below...), func(entry facts.Entry) bool {
		defer func() { listed[entry.Path] = true }()
		return listed[entry.Path]
	})
}

// settled returns copies of the items that a session in folder meets, each file once.
func (l *loader) settled(folder string) (items []*item) {
	var hidden []string
	position := map[*memory.Document]int{}
	for _, name := range append([]string{""}, chain(folder)...) {
		s := l.sites[name]
		if s == nil {
			continue
		}
		hidden = append(hidden, s.hides...)
		for _, original := range s.items {
			it := *original
			if i, seen := position[it.doc]; !seen {
				position[it.doc], items = len(items), append(items, &it)
			} else if loadsMore(it.Reading, items[i].Reading) {
				items[i] = &it
			}
		}
	}
	for _, it := range items {
		// A repository may switch off a global file, but that must not hide the file's faults.
		if (it.Obstacle == nil || it.folder != "") && slices.ContainsFunc(hidden, it.isCalled) && it.rank != rankCLI {
			it.block("excluded", "a manifest excludes it", "")
		}
	}
	if l.agent.settle != nil {
		l.agent.settle(l, items)
	}
	shadow(items)
	return items
}

func (l *loader) context(folder string, items []*item) facts.Context {
	scope := facts.ScopeGlobal
	if l.Tree != nil {
		scope = facts.ScopeWorkspace
	}
	context := facts.Context{
		Agent: l.agent.ID, Folder: folder, Start: folder == l.start, Entries: []facts.Entry{},
		BytesPerToken: cmp.Or(l.limit(limitBytesPerToken, scope), usualBytesPerToken),
	}
	items = slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.elsewhere })
	alwaysOn := slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.Activation != facts.Always })
	context.Bytes, context.Budget = totalBytes(alwaysOn), l.budget(alwaysOn, scope)
	demoted := l.demoted(alwaysOn, facts.ScopeGlobal)
	maps.DeleteFunc(demoted, func(it *item, _ bool) bool { return it.doc.Scope == facts.ScopeWorkspace })
	for it := range l.demoted(alwaysOn, facts.ScopeWorkspace) {
		demoted[it] = demoted[it] || it.doc.Scope == facts.ScopeWorkspace
	}
	for _, it := range items {
		if it.Activation == facts.OnDemand && it.Kind == facts.KindSkill {
			context.ListingBytes += len(it.Name) + len(it.field("description"))
		}
		if context.Start || it.Activation == facts.Always {
			entry := it.entry()
			if host := inliner(alwaysOn, it); host != nil {
				entry = facts.Entry{Path: entry.Path, Kind: facts.KindInclude, Activation: facts.Always, Fate: facts.FateLoaded, Why: "counted in " + host.doc.Path}
			}
			if demoted[it] {
				entry.Fate = facts.FateDemoted
			}
			context.Entries = append(context.Entries, entry)
		}
	}
	return context
}

// inliner returns the file through which one that is passed over loads after all.
func inliner(alwaysOn []*item, it *item) *item {
	for _, host := range alwaysOn {
		if it.Activation == facts.Never && slices.Contains(host.inlined, it.doc) {
			return host
		}
	}
	return nil
}

func totalBytes(items []*item) (total int) {
	for _, it := range items {
		total += len(it.kept())
	}
	return total
}

func (l *loader) budgetBytes(scope facts.Scope) int {
	return l.limit(limitBudgetTokens, scope) * l.limit(limitBytesPerToken, scope)
}

func (l *loader) budget(alwaysOn []*item, scope facts.Scope) *facts.Budget {
	budget := &facts.Budget{LimitBytes: l.budgetBytes(scope)}
	shared := budget.LimitBytes == 0
	if shared {
		budget.LimitBytes = l.limit(limitProjectBytes, scope)
	}
	if budget.LimitBytes == 0 {
		return nil
	}
	for _, it := range alwaysOn {
		text := it.kept()
		if shared && it.folder == "" {
			continue
		} else if shared {
			text = it.text
		}
		budget.Bytes += len(text)
		budget.Characters += utf8.RuneCountInString(text)
	}
	return budget
}

// demoted takes out the largest files until the rest fit the budget that holds for a scope.
func (l *loader) demoted(alwaysOn []*item, scope facts.Scope) map[*item]bool {
	demoted := map[*item]bool{}
	limit, total := l.budgetBytes(scope), totalBytes(alwaysOn)
	if limit == 0 || total <= limit {
		return demoted
	}
	largestFirst := func(a, b *item) int { return cmp.Compare(len(b.kept()), len(a.kept())) }
	for _, it := range slices.SortedStableFunc(slices.Values(alwaysOn), largestFirst) {
		if total <= limit {
			break
		}
		demoted[it], total = true, total-len(it.kept())
	}
	return demoted
}

func (it *item) entry() facts.Entry {
	entry := facts.Entry{Path: it.doc.Path, Kind: it.Kind, Activation: it.Activation, Fate: facts.FateOnDemand, Bytes: it.Bytes, Why: it.why}
	var patterns []string
	for _, glob := range it.Globs {
		patterns = append(patterns, glob.Pattern)
	}
	switch {
	case it.Activation == facts.Never:
		entry.Fate = facts.FateIgnored
	case it.Activation == facts.MayLoad:
		entry.Fate = facts.FateMayLoad
	case it.Activation == facts.Always, it.forFile:
		entry.Fate, entry.ForFile = facts.FateLoaded, it.forFile
	}
	if it.Obstacle != nil {
		entry.Why = it.Obstacle.Detail
	} else if patterns != nil {
		entry.Why = strings.Join(patterns, ", ")
	}
	if it.Cut != nil && it.Activation != facts.Never {
		entry.CutLine, entry.Bytes = it.Cut.Line, len(it.kept())
		if entry.Fate == facts.FateLoaded && it.Cut.Certain {
			entry.Fate = facts.FateCut
		}
	}
	return entry
}

// entryFromAbove shows a file of a folder below the start as a session at the start meets it.
func (l *loader) entryFromAbove(it *item) facts.Entry {
	entry := it.entry()
	switch {
	case it.Activation == facts.Never:
	case !l.agent.reachesDown:
		entry.Fate, entry.ForFile, entry.Why = facts.FateBelow, false, "only when started in "+it.folder
	case it.Activation == facts.Always && l.ForFile != "" && within(l.ForFile, it.folder):
		entry.ForFile = true
	case it.Activation == facts.Always:
		entry.Fate, entry.Why = facts.FateOnDemand, "when working in "+it.folder
	}
	// It takes nothing from this context's budget.
	if entry.Activation == facts.Always {
		entry.Activation = facts.OnDemand
	}
	return entry
}
