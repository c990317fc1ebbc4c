package agents

import (
	"cmp"
	"maps"
	"slices"
	"unicode/utf8"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
)

const (
	limitBudgetTokens  = "budget_tokens"
	limitBytesPerToken = "bytes_per_token" //nolint:gosec // The name of a limit, not a credential.
	// usualBytesPerToken is for agents whose own way of counting is not known.
	usualBytesPerToken = 4
)

// addContexts adds a context for the start and for each of the folders, parents first.
func (l *loader) addContexts(folders []string) {
	var below []facts.Entry
	start := 0
	for _, folder := range parentsFirst(append(folders, l.start)) {
		items := l.settled(folder)
		for _, it := range items {
			// A file's own folder decides its reading.
			if it.folder == folder && !within(l.start, folder) {
				it = it.asVisited()
				below = append(below, l.entryFromAbove(it))
			}
			if it.folder == folder || it.folder == "" && folder == l.start {
				l.record(it)
			}
		}
		if folder == l.start {
			start = len(l.result.Contexts)
		}
		l.result.Contexts = append(l.result.Contexts, l.context(folder, items))
	}
	context := &l.result.Contexts[start]
	context.Entries = eachOnce(append(context.Entries, below...))
}

// settled returns copies of the items that a session in folder meets, each file once.
func (l *loader) settled(folder string) (items []*item) {
	hides := map[facts.Scope][]hidden{}
	position := map[*memory.Document]int{}
	for _, name := range append([]string{""}, chain(folder)...) {
		s := l.sites[name]
		if s == nil {
			continue
		}
		hides[s.scope] = append(hides[s.scope], s.hides...)
		for _, original := range s.items {
			it := *original
			it.meetFrom(folder)
			if i, seen := position[it.doc]; !seen {
				position[it.doc], items = len(items), append(items, &it)
			} else if loadsMore(it.Reading, items[i].Reading) {
				items[i] = &it
			}
		}
	}
	top := l.topOf(folder, l.rootMarkers)
	for _, it := range items {
		for _, scope := range []facts.Scope{facts.ScopeGlobal, facts.ScopeWorkspace} {
			if slices.ContainsFunc(hides[scope], it.isHiddenBy) && it.rank != rankCLI {
				it.switchOff("excluded", "a manifest excludes it", scope)
			}
		}
		if it.Kind == facts.KindInstructions && it.folder != "" && !within(it.folder, top) {
			it.block("excluded", "the settings make "+top+" the project's root", "")
		}
	}
	if l.agent.settle != nil {
		l.agent.settle(l, items)
	}
	shadow(items, l.agent.wasRun)
	return items
}

func (l *loader) context(folder string, items []*item) facts.Context {
	items = slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.elsewhere })
	alwaysOn := slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return it.Activation != facts.Always })
	// A repository's limits hold for its own files only, and do not give the figures when the user's are demoted.
	demoted := l.demoted(alwaysOn, facts.ScopeGlobal)
	maps.DeleteFunc(demoted, func(it *item, _ bool) bool { return it.doc.Scope == facts.ScopeWorkspace })
	scope := facts.ScopeWorkspace
	if l.Tree == nil || len(demoted) > 0 {
		scope = facts.ScopeGlobal
	}
	for it := range l.demoted(alwaysOn, facts.ScopeWorkspace) {
		demoted[it] = demoted[it] || it.doc.Scope == facts.ScopeWorkspace
	}
	context := facts.Context{
		Agent: l.agent.ID, Folder: folder, Start: folder == l.start, Entries: []facts.Entry{},
		Bytes: totalBytes(alwaysOn), Budget: l.budget(alwaysOn, scope),
		BytesPerToken: cmp.Or(l.limit(limitBytesPerToken, scope), usualBytesPerToken),
	}
	context.Unbudgeted, context.Overflow = context.Budget == nil, l.overflow(items, scope)
	for _, it := range items {
		if it.isListed() {
			context.ListedSkills++
			context.ListingBytes += it.listing
		}
		if context.Start || it.Activation == facts.Always {
			entry := it.entry()
			entry.ListingBytes = it.listing
			if demoted[it] {
				entry.Fate = facts.FateDemoted
			}
			if context.Start {
				entry.Includes = it.inlinedFiles(entry.Fate)
			}
			context.Entries = append(context.Entries, entry)
		}
	}
	return context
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
	if budget.LimitBytes == 0 && l.Tree != nil {
		budget.LimitBytes, budget.ProjectOnly = l.limit(limitProjectBytes, scope), true
	}
	if budget.LimitBytes == 0 {
		return nil
	}
	for _, it := range alwaysOn {
		text := it.kept()
		if budget.ProjectOnly && it.folder == "" {
			continue
		} else if budget.ProjectOnly {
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

// meetFrom applies an item's reach to a session that starts in a folder.
func (it *item) meetFrom(folder string) {
	switch {
	case it.Activation == facts.Never:
	case it.reach&notFromBelow != 0 && it.folder != folder:
		it.Activation, it.away, it.forFile, it.listing, it.rank = facts.OnDemand, true, false, 0, 0
	case it.reach&notFromOwn != 0 && it.folder == folder:
		it.keepForVisit()
		it.block("excluded", "it is not read in the folder where the session starts", "")
	}
}

// asVisited returns the item as a session meets it that started above its folder.
func (it *item) asVisited() *item {
	if it.visited == nil {
		return it
	}
	visited := *it
	visited.Reading = *it.visited
	return &visited
}
