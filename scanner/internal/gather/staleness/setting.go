package staleness

import (
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/references"
)

var (
	// entryStart is what stands before the name that a list item or a table's row is about.
	entryStart = lazy.Regexp("^[\\s>]*([-*+|]|\\d+[.)])[\\s*_`]*$")
	// cellStart is what stands before a name that opens a later cell of a table.
	cellStart = lazy.Regexp("^\\s*\\|[^`]*\\|[\\s*_]*`$")
	// aside is what stands before a remark in brackets on something in a code span.
	aside = lazy.Regexp("`[^`(（]*[(（][^`)）]*$")
	// listStart and listEnd surround one code span of "(`a`, `b`, `c`)", and capture the others.
	listStart = lazy.Regexp("[(（]((?:`[^`]+`[,、，] ?)*)`$")
	listEnd   = lazy.Regexp("^`((?:[,、，] ?`[^`]+`)*)[)）]")
	// provenance is how a generator says where a file came from.
	provenance = lazy.Regexp(`(?i)\b(generated|synced|compiled) (by|from)\b|auto-?generated|^\W*(path|source|template)\W*:`)
	// logTitle names a file or a section that records what happened, and calendarDate marks an entry of one.
	logTitle     = lazy.Regexp(`(?i)lessons?(\b|_)|learnings|learned|change.?log|work.?log|(decision|error|session|progress).?(log|doc)|history|journal|post.?mortem|retrospective|incident|past (mistakes|bugs)|教训|教訓`)
	calendarDate = lazy.Regexp(`\b20\d\d[-/.]\d\d[-/.]\d\d\b`)
)

// lineBefore returns what stands before an offset on its line.
func (t *document) lineBefore(offset int) string {
	before := t.Text[max(0, offset-lineReach):offset]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// inHeader says whether a path stands in a generator's note at the top of a file.
func (t *document) inHeader(offset int) bool {
	const headerLines = 6
	return t.Line(offset) < t.Line(t.BodyStart)+headerLines && provenance().MatchString(t.lineBefore(offset))
}

// inBracketedList says whether a code span is one of several in brackets that hold nothing else.
func (t *document) inBracketedList(ref references.Reference) bool {
	before, after := listStart().FindStringSubmatch(t.lineBefore(ref.Start)), listEnd().FindStringSubmatch(t.restOfLine(ref.End))
	return before != nil && after != nil && before[1]+after[1] != ""
}

// isLogged says whether a line records the past, and so stays true when the code moves on.
func (t *document) isLogged(offset int) bool {
	name := path.Base(t.Path)
	if t.Kind == facts.KindSkill {
		name = path.Base(path.Dir(t.Path))
	}
	if logTitle().MatchString(name) || calendarDate().MatchString(t.lineAround(offset)) {
		return true
	}
	level := math.MaxInt
	for _, heading := range slices.Backward(t.Markdown().Headings()) {
		if heading.Start > offset || heading.Level >= level {
			continue
		}
		if level = heading.Level; logTitle().MatchString(heading.Text) || level > 1 && calendarDate().MatchString(heading.Text) {
			return true
		}
	}
	return false
}

// inSentence says whether more than a label leads up to a command on its line. In any language, that may be a condition.
func (t *document) inSentence(ref references.Reference) bool {
	const longestLabel = 24 // bytes
	letters := 0
	for i, part := range strings.Split(t.lineBefore(ref.Start), "`") {
		for _, word := range strings.FieldsFunc(part, func(r rune) bool { return i%2 == 1 || !unicode.IsLetter(r) }) {
			letters += len(word)
		}
	}
	return ref.Form != references.FormFenced && letters > longestLabel
}

// markLayouts finds the lists, tables and trees whose entries each start with a path, and tells
// each missing entry how many of the others are there. One in a layout that holds is no longer doubted.
func (t *document) markLayouts(paths []checkedPath) {
	const widestGap = 2
	var layouts [][]*checkedPath
	last := -widestGap
	for i, c := range paths {
		if !c.there && c.fact == nil || c.ref.Placeholder || !t.isEntry(c.ref) {
			continue
		}
		line := t.Line(c.ref.Start)
		if line-last > widestGap {
			layouts = append(layouts, nil)
		}
		layouts[len(layouts)-1], last = append(layouts[len(layouts)-1], &paths[i]), line
	}
	for _, entries := range layouts {
		markLayout(entries)
	}
}

// markLayout takes a layout to hold if two thirds of it are there. A missing folder counts once, with all that is drawn under it.
func markLayout(entries []*checkedPath) {
	const leastFound = 3
	layout, faults, gone := &facts.Layout{Listed: len(entries)}, 0, ""
	var missing []*checkedPath
	for i, c := range entries {
		if c.fact == nil {
			layout.Found++
			continue
		}
		c.fact.Layout = layout
		name := strings.TrimSuffix(c.ref.Path, "/")
		if c.ref.Form == references.FormTree && !c.isNested() &&
			slices.ContainsFunc(entries[i+1:], func(below *checkedPath) bool { return below.there && isUnder(name, below.ref.Path) }) {
			continue // It is a name for the repository.
		}
		if missing = append(missing, c); gone == "" || !isUnder(gone, name) {
			faults, gone = faults+1, name
		}
	}
	for _, c := range missing {
		if (c.cue == cueBare || c.cue == cueFuture) && layout.Found >= max(leastFound, 2*faults) {
			c.cue = ""
		}
	}
}

func (t *document) isEntry(ref references.Reference) bool {
	before := t.lineBefore(ref.Start)
	return ref.Form == references.FormTree || entryStart().MatchString(before) || cellStart().MatchString(before)
}

// isLookalike says whether a former path may merely end like the one that a text names, as a
// deleted sample ends like what the program writes. It does not if the text or the tree points to its folder.
func (p *project) isLookalike(t *document, at candidate, places int) bool {
	if at.base == "." || at.base == t.ownFolder() || slices.Contains(sourceFolders, at.base) ||
		strings.Contains(t.Text, at.base) && strings.Contains(at.base, "/") || strings.Contains(t.Text, path.Base(at.base)+"/") {
		return false
	}
	if isFolder := !references.HasExtension(at.rest); !references.IsCode(at.rest) && (!isFolder || !strings.Contains(at.rest, "/")) {
		return true
	}
	return places > 1 && !p.isPackage(at.base)
}

// isUnderOtherTop says whether a tree draws an entry under one folder, such as test, and git had it under
// another, such as lib. The top of a tree may be any name for a package, but not for a folder within one.
func (p *project) isUnderOtherTop(ref references.Reference, at candidate) bool {
	top, cut := strings.CutSuffix(strings.TrimSuffix(ref.Path, "/"), "/"+at.rest)
	return ref.Form == references.FormTree && cut && path.Base(top) != path.Base(at.base) && !p.isPackage(at.base)
}

func (p *project) isPackage(folder string) bool {
	return slices.ContainsFunc(p.manifests.current(), func(file manifestFile) bool { return path.Dir(file.path) == folder })
}

// goneFolder returns the topmost folder that went with a missing path, or nil. It may have been made anew since.
func (p *project) goneFolder(name string) *facts.GoneFolder {
	for !p.has(path.Dir(name)) {
		name = path.Dir(name)
	}
	removal, c := p.removalOf(name)
	for c != nil && path.Dir(name) != "." && p.history.at(c, path.Dir(name)) == "" {
		name = path.Dir(name)
	}
	if removal == nil || p.history.edits[name] != nil || sortedHas(p.index().files, name) {
		return nil
	}
	return &facts.GoneFolder{Name: name + "/", Removal: *removal}
}
