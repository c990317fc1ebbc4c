package weekly

import (
	"fmt"
	"path"
	"slices"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/report/internal/view"
	"agy-audit/scanner/facts"
)

func budgetUse(c cleanup.Context) string {
	words := fmt.Sprintf("~%s tokens, no known limit", text.Number(c.Tokens))
	if c.LimitTokens > 0 {
		words = fmt.Sprintf("~%s of %s tokens (%d%%)", text.Number(c.Tokens), text.Number(c.LimitTokens), c.Percent())
	}
	return words + lossesIn(c)
}

// usedContexts leaves out those in which nothing is always on. Those that lose text come first.
func (v summary) usedContexts() []cleanup.Context {
	contexts := slices.DeleteFunc(slices.Clone(v.Contexts), func(c cleanup.Context) bool { return c.Tokens <= 0 })
	slices.SortStableFunc(contexts, func(a, b cleanup.Context) int {
		return view.TrueFirst(slices.ContainsFunc(a.Files, isLost), slices.ContainsFunc(b.Files, isLost))
	})
	return contexts
}

func (v summary) contextName(repository, agent, folder string) string {
	if v.Several() {
		folder = path.Join(repository, folder)
	}
	if folder == "." {
		return v.agentName(agent)
	}
	return v.agentName(agent) + " in " + folder
}

// isLost says whether the agent does not get all of the file.
func isLost(file cleanup.ContextFile) bool { return file.Fate != facts.FateLoaded }

// lossesIn counts the files that are cut or demoted, as in ", 8 files demoted", or is empty.
func lossesIn(contexts ...cleanup.Context) string {
	counts := map[facts.Fate]int{}
	for _, c := range contexts {
		for _, file := range c.Files {
			counts[file.Fate]++
		}
	}
	var losses []string
	for _, fate := range []facts.Fate{facts.FateCut, facts.FateDemoted} {
		if counts[fate] > 0 {
			losses = append(losses, text.Count(counts[fate], "file")+" "+string(fate))
		}
	}
	if len(losses) == 0 {
		return ""
	}
	return ", " + text.List(losses)
}

// moreContexts stands for contexts that are folded away.
func moreContexts(contexts []cleanup.Context) string {
	return text.Count(len(contexts), "more budget") + lossesIn(contexts...)
}

// budgetFiles is a context's files in the order in which they are shown. Only Others may be folded away.
type budgetFiles struct{ Largest, Others, Lost []cleanup.ContextFile }

func sortFiles(c cleanup.Context, largest int) (files budgetFiles) {
	lost := slices.DeleteFunc(slices.Clone(c.Files), func(file cleanup.ContextFile) bool { return !isLost(file) })
	loaded := slices.DeleteFunc(slices.Clone(c.Files), isLost)
	shown, _ := view.Fold(loaded, largest, false)
	return budgetFiles{shown, loaded[len(shown):], lost}
}

// Sum is one entry for all the Others.
func (b budgetFiles) Sum() cleanup.ContextFile {
	sum := cleanup.ContextFile{Path: text.Count(len(b.Others), "other file") + " that load whole", Fate: facts.FateLoaded}
	for _, file := range b.Others {
		sum.Tokens += file.Tokens
	}
	return sum
}

// Shown gives the files with their Sum in place of the Others.
func (b budgetFiles) Shown() []cleanup.ContextFile {
	if len(b.Others) == 0 {
		return slices.Concat(b.Largest, b.Lost)
	}
	return slices.Concat(b.Largest, []cleanup.ContextFile{b.Sum()}, b.Lost)
}

// fateIfLost is a file's fate, unless it simply loads.
func fateIfLost(file cleanup.ContextFile) string {
	if isLost(file) {
		return string(file.Fate)
	}
	return ""
}
