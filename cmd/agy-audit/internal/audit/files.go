package audit

import (
	"context"
	"maps"
	"slices"

	"agy-audit/cmd/agy-audit/internal/config"
	"agy-audit/internal/change"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// concerns says whether a finding is in a file that was named, or points to one. Where none was, all do.
func (r *Result) concerns(f finding.Finding) bool {
	return r.isNamed(f.Path) || slices.ContainsFunc(f.Related, func(related finding.Related) bool { return r.isNamed(related.Path) })
}

func (r *Result) isNamed(path string) bool {
	return r.Inventory.Only == "" && !r.isBesideSkill(path) || r.Inventory.Only == path || slices.Contains(r.Inventory.Further, path)
}

// causedElsewhere tells which findings in other files would be gone, or smaller, without the named ones.
func (r *Result) causedElsewhere(ctx context.Context) (func(finding.Finding) bool, error) {
	none := func(finding.Finding) bool { return false }
	if r.Inventory.Only == "" {
		return none, nil
	}
	without := r.target
	without.only, without.Options.Drafts = map[string]bool{}, map[string][]byte{}
	maps.Copy(without.Options.Drafts, r.target.Options.Drafts)
	// A secret, or a file that cannot be read, is no other file's doing.
	for _, policy := range r.Policies {
		inDoubt := func(f finding.Finding) bool { return f.Policy == policy.ID && !r.concerns(f) }
		if !policy.Secret && policy.About != "gap" && slices.ContainsFunc(r.found, inDoubt) {
			without.only[policy.ID] = true
		}
	}
	loaded := false
	for _, file := range r.Inventory.Files {
		if r.isNamed(file.Path) && file.Kind != facts.KindProposal {
			maps.DeleteFunc(without.Options.Drafts, func(path string, _ []byte) bool { return config.ResolveLinks(path) == file.Disk })
			without.Options.Drafts[file.Disk], loaded = nil, true
		}
	}
	if len(without.only) == 0 || !loaded {
		return none, nil
	}
	without.Options.Before, without.Options.LoadingOnly, without.Options.Agents = true, true, agentIDs(r.Inventory.Agents)
	reloaded, err := without.Scan(ctx)
	if err != nil {
		return nil, err
	}
	before := &Result{Inventory: r.withMemory(r.Inventory, reloaded), Policies: r.Policies, target: without, policies: r.policies}
	if err := before.gatherUnbent(ctx); err != nil {
		return nil, err
	}
	if before.unbent != nil {
		before.unbent = r.withMemory(r.unbent, before.unbent)
	}
	if err := before.judge(ctx); err != nil {
		return nil, err
	}
	difference := change.Diff(before.side(), r.side(), r.Policies)
	return func(f finding.Finding) bool { return without.only[f.Policy] && difference.Adds(f) }, nil
}

// withMemory returns the facts with the files loaded anew. The rest stays, since a file acts on others only by how they load.
func (r *Result) withMemory(whole, loaded *facts.Inventory) *facts.Inventory {
	inventory, memory, reloaded := *whole, loaded.Memory, map[string]bool{}
	for _, file := range memory.Files {
		reloaded[file.Path] = true
	}
	for _, file := range inventory.Files {
		if !reloaded[file.Path] && !r.isNamed(file.Path) && file.Kind != facts.KindInclude { // a later stage opened it
			memory.Files = append(memory.Files, file)
		}
	}
	inventory.Memory = memory
	return &inventory
}

func agentIDs(agents []facts.Agent) (ids []string) {
	for _, agent := range agents {
		ids = append(ids, agent.ID)
	}
	return ids
}
