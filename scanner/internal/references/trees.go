package references

import (
	"strings"
	"unicode"
	"unicode/utf8"

	gmtext "github.com/yuin/goldmark/text"

	"agy-audit/internal/lazy"
)

var (
	treeBranch = lazy.Regexp("[├└┣┗]|[|+`\\\\]-- ")
	// treeEntry is the drawing, with any icons, and then a name.
	treeEntry = lazy.Regexp("^((?:[\\s\\p{Zs}\\p{So}\\x{FE0F}|+`\\\\-])*)([^\\s\\p{Zs}#,←]*)")
)

// isTree says whether the lines draw folders, with branches or by indentation alone.
func isTree(text string, lines []gmtext.Segment) bool {
	for i, line := range lines {
		content := text[line.Start:line.Stop]
		if treeBranch().MatchString(content) {
			return true
		}
		name, _, _ := strings.Cut(strings.TrimSpace(content), " ")
		if len(name) > 1 && strings.HasSuffix(name, "/") && !strings.ContainsAny(name[:1], "/*") && i+1 < len(lines) &&
			indentOf(text[lines[i+1].Start:lines[i+1].Stop]) > indentOf(content) {
			return true
		}
	}
	return false
}

// drawsTree says whether prose has the branches of a tree. Those of ASCII are left out, since tables have them too.
func drawsTree(prose string) bool {
	return strings.Contains(prose, "├─") && strings.Contains(prose, "└─")
}

// unfencedTree reads the branches in a paragraph, with the line above them if that is a folder's name.
// Names in code spans or links are read as those.
func (f *referenceFinder) unfencedTree(start, end int) {
	var lines []gmtext.Segment
	at := start
	for line := range strings.Lines(f.text[start:end]) {
		segment := gmtext.NewSegment(at, at+len(line))
		at += len(line)
		switch name := treeEntry().FindStringSubmatch(line)[2]; {
		case strings.Contains(line, "─ `") || strings.ContainsAny(name, "`[*"):
			return
		case treeBranch().MatchString(line), strings.Contains(name, "/") && len(lines) == 0:
			lines = append(lines, segment)
		}
	}
	f.tree(lines)
	f.treeEnd = end
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// isCaption tells a line such as "Large service:" from the folder at the top of a tree.
func isCaption(firstWord, line string) bool {
	return !strings.Contains(firstWord, "/") && !strings.Contains(line, "#") && strings.HasSuffix(strings.TrimSpace(line), ":")
}

// tree adds each entry under the nearest entry above it that starts further left.
func (f *referenceFinder) tree(lines []gmtext.Segment) {
	type folder struct {
		column int
		path   string
	}
	var open []folder
	for _, line := range lines {
		parts := treeEntry().FindStringSubmatch(f.text[line.Start:line.Stop])
		drawing, name := parts[1], parts[2]
		if name == "" || name == "//" {
			continue
		}
		column := utf8.RuneCountInString(drawing)
		if branch := treeBranch().FindStringIndex(drawing); branch != nil {
			column = utf8.RuneCountInString(drawing[:branch[0]]) + 1 // Icons shift names, but not branches.
		}
		for len(open) > 0 && open[len(open)-1].column >= column {
			open = open[:len(open)-1]
		}
		if len(open) == 0 && isCaption(name, f.text[line.Start:line.Stop]) {
			continue
		}
		whole := strings.TrimPrefix(name, "/")
		if len(open) > 0 {
			whole = open[len(open)-1].path + whole
		}
		if len(whole) > longestPath {
			continue
		}
		inside := strings.TrimSuffix(whole, "/") + "/"
		if inside == "/" || inside == "./" {
			inside = ""
		}
		open = append(open, folder{column, inside})
		if isPathShaped(whole, false) && strings.ContainsFunc(name, isLetterOrDigit) { // An arrow is no entry.
			start := line.Start + len(drawing)
			f.add(Reference{Start: start, End: start + len(name), Form: FormTree, Path: whole, Cues: Cues{Placeholder: IsPlaceholder(whole)}})
		}
	}
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
