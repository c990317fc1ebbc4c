// Package clean decides which conversations go into the trash.
package clean

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agy-audit/cmd/agy-audit/internal/edit"
	"agy-audit/scanner/facts"
)

// Request names conversations by ID, or by age, or else takes the removable ones.
type Request struct {
	IDs       []string
	OlderThan time.Duration
	Now       time.Time
	// Removable says whether the report calls the conversation at an index so.
	Removable func(index int) bool
}

// Kept is a conversation that was asked for, and must stay.
type Kept struct {
	facts.Conversation
	Why string
}

// Plan is what goes and what stays.
type Plan struct {
	Taken []facts.Conversation
	Kept  []Kept
}

// shortestID is how much of an ID names a conversation.
const shortestID = 4

// Choose makes the plan. A subagent goes with its parent, and keeps it if it cannot.
func Choose(all []facts.Conversation, request Request) (plan Plan, err error) {
	asked, err := request.pick(all)
	if err != nil {
		return plan, err
	}
	subagents, continuations := map[[2]string][]int{}, map[[2]string][]int{}
	for i, c := range all {
		if c.Relation == facts.RelationSubagent {
			subagents[[2]string{c.Agent, c.Parent}] = append(subagents[[2]string{c.Agent, c.Parent}], i)
		}
		continuations[[2]string{c.Agent, c.BaseID}] = append(continuations[[2]string{c.Agent, c.BaseID}], i)
	}
	families, why := map[int][]int{}, map[int]string{}
	for _, i := range asked {
		families[i] = family(all, i, subagents)
		why[i] = request.obstacle(all, families[i])
	}
	// One that stays may keep its own base in turn.
	var goes map[int]bool
	for settled := false; !settled; {
		settled, goes = true, members(families, why)
		stays := func(i int) bool { return !goes[i] }
		isNeeded := func(i int) bool { return slices.ContainsFunc(continuations[[2]string{all[i].Agent, all[i].ID}], stays) }
		for _, i := range asked {
			if why[i] == "" && slices.ContainsFunc(families[i], isNeeded) {
				why[i], settled = "a conversation that stays continues from it", false
			}
		}
	}
	for i, c := range all {
		if goes[i] {
			plan.Taken = append(plan.Taken, c)
		} else if why[i] != "" {
			plan.Kept = append(plan.Kept, Kept{c, why[i]})
		}
	}
	slices.SortStableFunc(plan.Taken, func(a, b facts.Conversation) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return plan, nil
}

func members(families map[int][]int, why map[int]string) map[int]bool {
	goes := map[int]bool{}
	for head, family := range families {
		for _, i := range family {
			goes[i] = goes[i] || why[head] == ""
		}
	}
	return goes
}

// family returns a conversation and its subagents. Where it has a copy in another store, it takes only those of its own.
func family(all []facts.Conversation, head int, subagents map[[2]string][]int) []int {
	found := []int{head}
	for at := 0; at < len(found); at++ {
		parent := all[found[at]]
		for _, i := range subagents[[2]string{parent.Agent, parent.ID}] {
			if !slices.Contains(found, i) && (parent.Copies == nil || strings.HasPrefix(all[i].Path, filepath.ToSlash(filepath.Dir(parent.Path))+"/")) {
				found = append(found, i)
			}
		}
	}
	return found
}

func (r Request) pick(all []facts.Conversation) (asked []int, _ error) {
	for _, id := range r.IDs {
		found, err := named(all, id)
		if err != nil {
			return nil, err
		}
		asked = append(asked, found...)
	}
	for i, c := range all {
		goesWithParent := c.Relation == facts.RelationSubagent && !c.ParentGone
		if r.OlderThan > 0 && !goesWithParent && r.idle(c) >= r.OlderThan || r.OlderThan == 0 && len(r.IDs) == 0 && r.Removable(i) {
			asked = append(asked, i)
		}
	}
	return asked, nil
}

// named returns the conversation that has an ID, or its start, in each store. Where one store has a spare copy, that is meant.
func named(all []facts.Conversation, id string) (found []int, _ error) {
	isWhole := slices.ContainsFunc(all, func(c facts.Conversation) bool { return c.ID == id })
	for i, c := range all {
		if c.ID == id || !isWhole && len(id) >= shortestID && strings.HasPrefix(c.ID, id) {
			if found = append(found, i); c.ID != all[found[0]].ID {
				return nil, fmt.Errorf("several conversations start with %q: give more of the ID", id)
			}
		}
	}
	if found == nil {
		return nil, fmt.Errorf(`no conversation has the ID %q: "agy-audit report --format json" lists them`, id)
	}
	if spares := slices.DeleteFunc(slices.Clone(found), func(i int) bool { return all[i].CopyOf == "" }); len(spares) > 0 {
		return spares, nil
	}
	return found, nil
}

// idle is 0 where the age is not known.
func (r Request) idle(c facts.Conversation) time.Duration {
	if c.AgeDays == nil {
		return 0
	}
	const day = 24 * time.Hour
	days := time.Duration(*c.AgeDays) * day
	if last, err := time.Parse(time.RFC3339, c.LastAt); err == nil && r.Now.Sub(last) < days+day { // else an index knows of later use
		return r.Now.Sub(last)
	}
	return days
}

func (r Request) obstacle(all []facts.Conversation, family []int) string {
	if all[family[0]].OnDisk == nil {
		return "it has no files of its own, only rows in a shared index: delete it in its agent"
	}
	for n, i := range family {
		c, subject := all[i], "it"
		if n > 0 {
			subject = "one of its subagents"
		}
		last, _ := time.Parse(time.RFC3339, c.LastAt)
		switch {
		case c.InUse || slices.ContainsFunc(c.OnDisk, isOpenDatabase):
			return subject + " is in use"
		case c.Pinned:
			return subject + " is pinned"
		case c.HoldsWorktree:
			return subject + " holds a git worktree"
		case len(r.IDs) == 0 && r.Now.Sub(last).Abs() < time.Hour: // not every agent marks what it has open
			return subject + " was active within the last hour, and may be in use"
		}
	}
	return ""
}

// isOpenDatabase takes a database, or a folder that may hold some.
func isOpenDatabase(path string) bool {
	if filepath.Ext(path) == ".db" {
		return edit.IsLocked(path)
	}
	inside, _ := filepath.Glob(filepath.Join(path, "*.db"))
	return slices.ContainsFunc(inside, edit.IsLocked)
}
