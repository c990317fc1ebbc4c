package staleness

import (
	"path"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/references"
)

var (
	// shelfWord, new in a path, shows that a file was put away and not just renamed.
	shelfWord = lazy.Regexp(`(?i)(^|[/_.-])(archiv\pL*|attic|backups?|bak|deprecated|disabled|legacy|obsolete|old|retired|superseded|trash|unused)([/_.\d-]|$)`)
	// linkOpening is a link's label, up to the path in its target.
	linkOpening = lazy.Regexp(`\[([^\[\]]*)\]\(<?(file:(//)?(localhost)?|mdc:)?$`)
)

// describeRename says where a path went, and how to write that if it was a plain rename. certain is false
// when the text may have meant another path.
func (p *project) describeRename(t *document, ref references.Reference, at candidate, certain bool) *facts.Rename {
	from := at.target()
	to, sure := p.renamed(from)
	if to == "" {
		return nil
	}
	rename := &facts.Rename{
		To: to, Self: to == t.name, Split: p.otherHalf(from),
		Archived: isArchived(from, to),
	}
	if !sure || !certain || rename.Self || rename.Archived || rename.Split != "" {
		return rename
	}
	if ref.Alias {
		rename.Replacement = respellAlias(ref, at, to)
	} else if rename.Replacement = respell(t.Text[ref.Start:ref.End], ref, at, to); rename.Replacement != "" {
		rename.Labelled = t.relabel(ref, from, rename)
	}
	return rename
}

func isArchived(from, to string) bool {
	return len(shelfWord().FindAllString(to, -1)) > len(shelfWord().FindAllString(from, -1)) || strings.HasPrefix(path.Base(to), path.Base(from)+".")
}

// relabel returns the edit of a whole link whose label repeats the old name, or nil.
func (t *document) relabel(ref references.Reference, from string, rename *facts.Rename) *facts.LinkEdit {
	before := t.lineBefore(ref.Start)
	at := linkOpening().FindStringSubmatchIndex(before)
	if at == nil {
		return nil
	}
	label, written := before[at[2]:at[3]], t.Text[ref.Start:ref.End]
	renamed := relabelled(label, written, from, rename)
	if renamed == label {
		return nil
	}
	between := before[at[3]:]
	return &facts.LinkEdit{
		Column: t.Span(ref.Start-len(before)+at[2], ref.End).Column,
		Old:    label + between + written, New: renamed + between + rename.Replacement,
	}
}

// relabelled replaces the longest ending of the old path that a label holds.
func relabelled(label, written, from string, rename *facts.Rename) string {
	if strings.Contains(written, "/") && strings.Contains(label, written) {
		return strings.Replace(label, written, rename.Replacement, 1)
	}
	old, now := strings.Split(from, "/"), strings.Split(rename.To, "/")
	for n := len(old); n > 0; n-- {
		ending := strings.Join(old[len(old)-n:], "/")
		// A folder's bare name may be a plain word, as in "the docs".
		if !strings.Contains(label, ending) || !strings.ContainsAny(ending, "./") && !strings.Contains(label, ending+"/") {
			continue
		}
		if n > 1 && n == len(old) || len(old) == 1 && label != ending {
			n = len(now)
		}
		return strings.Replace(label, ending, strings.Join(now[max(0, len(now)-n):], "/"), 1)
	}
	stem := func(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
	if strings.Trim(label, "`*_") == stem(from) {
		return strings.Replace(label, stem(from), stem(rename.To), 1)
	}
	return label
}

// otherHalf returns a file that took over part of a renamed one, in any step of its way, or "".
func (p *project) otherHalf(name string) string {
	half, known := p.halves[name]
	for step, now := 0, name; !known && half == "" && step < mostRenames && now != "" && !p.has(now); step++ {
		removal, c := p.removalOf(now)
		if removal == nil || removal.State == "unstaged" {
			break
		}
		from, changes := now, p.diff(c)
		now = ""
		for _, change := range changes {
			if change.From == from {
				now, half = change.Path, p.heirOfRest(change, changes)
			}
		}
	}
	p.halves[name] = half
	return half
}

// heirOfRest returns the new file that got the lines which a rename lost.
func (p *project) heirOfRest(rename git.Change, changes []git.Change) string {
	const shortestLine, leastLines, mostTried = 16, 2, 50
	if rename.Similarity == 100 {
		return ""
	}
	lines := func(id string) map[string]bool {
		set := map[string]bool{}
		for line := range strings.SplitSeq(p.squeezed(id), "\n") {
			set[line] = len(line) >= shortestLine
		}
		return set
	}
	before, after, tried := lines(rename.Before), lines(rename.After), 0
	for _, other := range changes {
		if other.Status != 'A' || path.Ext(other.Path) != path.Ext(rename.From) || tried == mostTried {
			continue
		}
		tried++
		moved := 0
		for line := range lines(other.After) {
			if before[line] && !after[line] {
				moved++
			}
		}
		if moved >= max(leastLines, len(before)/50) {
			return other.Path
		}
	}
	return ""
}
