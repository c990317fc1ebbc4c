package staleness

import (
	"maps"
	"path"
	"slices"
	"strings"

	"agy-audit/scanner/facts"
)

// checkCopies records the files that were left behind when their copy was changed.
func (p *project) checkCopies(r *results) {
	groups := map[string][]*document{}
	for _, t := range p.documents {
		if key := t.copyKey(); key != "" {
			groups[key] = append(groups[key], t)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		if len(groups[key]) < 2 {
			continue
		}
		behind := map[string][]*document{}
		for _, t := range groups[key] {
			behind[p.body(t)] = append(behind[p.body(t)], t)
		}
		for _, t := range groups[key] {
			if len(behind) > 1 {
				r.DivergedCopies = append(r.DivergedCopies, p.leftBehindBy(t, behind)...)
			}
		}
	}
}

// copyKey is equal for the files that may be one text, kept for several agents.
func (t *document) copyKey() string {
	switch {
	case t.name == "" || t.Kind == facts.KindInclude:
		return ""
	case t.Kind == facts.KindInstructions:
		return t.scope + "/"
	case t.Kind == facts.KindSkill && strings.EqualFold(path.Base(t.name), "SKILL.md"):
		return t.scope + "/" + strings.ToLower(path.Base(t.folder))
	}
	return t.scope + "/" + stemKey(t.name)
}

// leftBehindBy finds the files that have a body which t had at the same time, and takes them out of byBody.
func (p *project) leftBehindBy(t *document, byBody map[string][]*document) (found []facts.DivergedCopy) {
	const mostVersions, shortest = 50, 40
	now := p.body(t)
	look := func(id string, at *commit, change facts.Removal) {
		then := bodyOf(p.squeezed(id))
		if then == now || len(then) < shortest || byBody[then] == nil {
			return
		}
		lacks, keeps, shared := compareLines(now, then)
		if shared < keeps || lacks+keeps == 0 {
			return // It became another text, or a pointer to the copy.
		}
		byBody[then] = slices.DeleteFunc(byBody[then], func(other *document) bool {
			wasEqual := bodyOf(p.squeezed(p.history.at(at, other.name))) == then
			if wasEqual {
				found = append(found, facts.DivergedCopy{Path: other.Path, Other: t.Path, Removal: change, Lacks: lacks, Keeps: keeps})
			}
			return wasEqual
		})
	}
	head := p.history.atHead(t.name)
	if head == "" {
		return nil
	}
	look(head, p.history.head(), facts.Removal{State: "unstaged"})
	versions := 0
	for edit := range p.history.editsOf(t.name) {
		if versions++; edit.Status == 'A' || versions > mostVersions {
			break
		}
		look(edit.Before, edit.commit, *edit.commit.removal())
	}
	return found
}

func (p *project) body(t *document) string { return bodyOf("\n" + strings.Join(p.savedLines(t), "\n")) }

// bodyOf cuts the frontmatter, which differs from agent to agent, off a squeezed text.
func bodyOf(text string) string {
	if rest, ok := strings.CutPrefix(text, "\n---\n"); ok {
		_, text, _ = strings.Cut(rest, "\n---\n")
	}
	return strings.Trim(text, "\n")
}

// compareLines counts the distinct lines, other than blank ones, that only a has, that only b has, and that both have.
func compareLines(a, b string) (onlyA, onlyB, both int) {
	sides, counts := map[string]int{}, [4]int{}
	for i, text := range []string{a, b} {
		for line := range strings.FieldsSeq(text) {
			sides[line] |= 1 << i
		}
	}
	for _, side := range sides {
		counts[side]++
	}
	return counts[1], counts[2], counts[3]
}
