package proposal

import (
	"slices"
	"strings"
)

// line is one line of the proposal, or the part of it that a fence or a quotation holds.
type line struct {
	text   string
	offset int
}

type elementKind int

const (
	textLine elementKind = iota
	heading
	fence
	quotation
)

// element is a line, a heading, or a whole fence or quotation.
type element struct {
	kind elementKind
	// line is the element's first line, as typed.
	line
	// level is a heading's depth, and info a fence's language.
	level int
	info  string
	body  []line
	// section is the heading above, or nil.
	section *element
}

// outline splits a proposal into elements. It is no Markdown parser, because models
// nest fences of equal length, which Markdown would end at the first inner one.
func outline(source string) []*element {
	var (
		elements []*element
		section  *element
	)
	for lines := splitLines(source); len(lines) > 0; {
		e, size := &element{line: lines[0]}, 1
		content := strings.TrimSpace(e.text)
		switch marks, _ := fenceMarks(content); {
		case content == "":
			lines = lines[1:]
			continue
		case marks != "":
			size = e.readFence(lines)
		case content[0] == '>':
			size = e.readQuotation(lines)
		case headingLevel(content) > 0:
			e.kind, e.level = heading, headingLevel(content)
			for section != nil && section.level >= e.level {
				section = section.section
			}
		}
		e.section, elements, lines = section, append(elements, e), lines[size:]
		if e.kind == heading {
			section = e
		}
	}
	return elements
}

func splitLines(source string) []line {
	var lines []line
	offset := 0
	for text := range strings.Lines(source) {
		lines = append(lines, line{strings.TrimSuffix(text, "\n"), offset})
		offset += len(text)
	}
	return lines
}

func headingLevel(content string) int {
	title := strings.TrimLeft(content, "#")
	if level := len(content) - len(title); level <= 6 && strings.HasPrefix(title, " ") {
		return level
	}
	return 0
}

// fenceMarks returns the run of backticks or tildes that makes a line a fence, and the language after it.
func fenceMarks(content string) (marks, info string) {
	if !strings.HasPrefix(content, "```") && !strings.HasPrefix(content, "~~~") {
		return "", ""
	}
	rest := strings.TrimLeft(content, content[:1])
	if strings.Contains(rest, "`") {
		return "", ""
	}
	info = strings.ToLower(strings.TrimSpace(rest))
	if end := strings.IndexAny(info, " :,"); end >= 0 {
		info = info[:end]
	}
	return content[:len(content)-len(rest)], info
}

// readFence fills in a fence that opens at lines[0], and returns the number of its lines.
func (e *element) readFence(lines []line) int {
	content := strings.TrimLeft(e.text, " \t")
	indent, inner := e.text[:len(e.text)-len(content)], false
	opening, info := fenceMarks(strings.TrimSpace(content))
	e.kind, e.info = fence, info
	for i, l := range lines[1:] {
		marks, info := fenceMarks(strings.TrimSpace(l.text))
		isContext := e.isDiff() && strings.HasPrefix(l.text, indent+" ")
		if strings.HasPrefix(marks, opening) && !isContext {
			if info == "" && !inner {
				return i + 2
			}
			inner = info != ""
		}
		e.body = append(e.body, l.without(indent))
	}
	return len(lines)
}

func (e *element) readQuotation(lines []line) int {
	e.kind = quotation
	for _, l := range lines {
		indent, _, ok := strings.Cut(l.text, ">")
		if !ok || strings.TrimSpace(indent) != "" {
			break
		}
		e.body = append(e.body, l.without(indent+">").without(" "))
	}
	return len(e.body)
}

func (l line) without(prefix string) line {
	if rest, ok := strings.CutPrefix(l.text, prefix); ok {
		return line{rest, l.offset + len(prefix)}
	}
	return l
}

// isDiff goes by the language, or else by a diff's own headers.
func (e *element) isDiff() bool {
	if e.info == "diff" || e.info == "patch" {
		return true
	}
	return e.info == "" && slices.ContainsFunc(e.body[:min(len(e.body), 4)], func(l line) bool {
		return strings.HasPrefix(l.text, "+++ ") || strings.HasPrefix(l.text, "@@")
	})
}

// within says whether the element lies under a heading, at any depth.
func (e *element) within(section *element) bool {
	for s := e.section; s != nil; s = s.section {
		if s == section {
			return true
		}
	}
	return false
}
