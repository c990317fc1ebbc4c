package cleanup

import (
	"cmp"
	"slices"

	"agy-audit/internal/estimate"
	"agy-audit/scanner/facts"
)

// usualBytesPerToken is the ratio at which Antigravity was measured to count.
const usualBytesPerToken = 3

func (a Audit) contexts() []Context {
	var contexts []Context
	for _, in := range a.Inventory.Contexts {
		perToken := cmp.Or(in.BytesPerToken, usualBytesPerToken)
		tokens := func(bytes int) int { return estimate.Tokens(bytes, perToken) }
		out := Context{Repository: a.Name, Agent: in.Agent, Folder: in.Folder, Tokens: tokens(in.Bytes), Files: []ContextFile{}}
		if in.Budget != nil {
			out.Tokens, out.LimitTokens = tokens(in.Budget.Bytes), tokens(in.Budget.LimitBytes)
		}
		for _, entry := range in.Entries {
			if asksToLoad(entry) {
				out.Files = append(out.Files, ContextFile{Path: entry.Path, Tokens: tokens(entry.Bytes), Fate: entry.Fate})
			}
		}
		slices.SortStableFunc(out.Files, func(a, b ContextFile) int { return cmp.Compare(b.Tokens, a.Tokens) })
		contexts = append(contexts, out)
	}
	return contexts
}

func asksToLoad(entry facts.Entry) bool {
	return entry.Activation == facts.Always && entry.Bytes > 0 &&
		slices.Contains([]facts.Fate{facts.FateLoaded, facts.FateCut, facts.FateDemoted}, entry.Fate)
}

// Percent is how much of its limit the context asks for, or 0 if it has none.
func (c Context) Percent() int { return estimate.Percent(c.Tokens, c.LimitTokens) }
