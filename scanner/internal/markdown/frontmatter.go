package markdown

import (
	"fmt"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
)

const maxFrontmatterBytes = 64 << 10

// The states of frontmatter.
const (
	Absent  = "absent"
	Valid   = "valid"
	Invalid = "invalid"
)

var (
	keyLine      = lazy.Regexp(`^("[^"]+"|'[^']+'|[\pL\pN_$][^:#]*?)[ \t]*:(?:[ \t]+|$)`)
	crampedKey   = lazy.Regexp(`^[\w-]+([:：])(\p{Zs}?)`)
	secondHeader = lazy.Regexp(`\A\s*?(?m:^)---[ \t]*\n[\w-]+:.*\n(?:.*\n){0,50}?---[ \t]*(?:\n|\z)`)
)

// block is a top-level key with the lines that belong to it.
type block struct {
	key  facts.Key
	rest []string
}

// ParseFrontmatter reads the header of an LF text, and returns where the body starts.
// Each key is read on its own, as YAML where it is YAML and as typed where it is
// not, since the agents accept more than a YAML parser does.
func ParseFrontmatter(text string) (header *facts.Frontmatter, bodyStart int) {
	header = &facts.Frontmatter{State: Absent, Fields: map[string]any{}}
	start := strings.LastIndexByte(text[:len(text)-len(strings.TrimLeft(text, " \t\n"))], '\n') + 1
	opening, rest, _ := strings.Cut(text[start:], "\n")
	if !isFence(opening) {
		return header, 0
	}
	openingLine := 1 + strings.Count(text[:start], "\n")
	header.State = Valid
	if start > 0 {
		header.Quirks = append(header.Quirks, facts.Quirk{Kind: "leading-blank", Line: 1})
	}
	inner, body, closed := cutAtFence(rest)
	switch {
	case !closed:
		fail(header, facts.Quirk{Kind: "unclosed", Line: openingLine, Detail: `no "---" line closes it`})
		return header, 0
	case len(inner) > maxFrontmatterBytes:
		fail(header, facts.Quirk{Kind: "too-large", Line: openingLine, Detail: "it is larger than 64 KiB"})
		return header, 0
	}
	for _, b := range splitBlocks(header, inner, openingLine+1) {
		addField(header, b)
	}
	bodyStart = len(text) - len(body)
	if strings.HasPrefix(strings.TrimSpace(body), "---") && secondHeader().MatchString(body[:min(len(body), 4096)]) {
		line := 1 + strings.Count(text[:bodyStart+strings.Index(body, "---")], "\n")
		header.Quirks = append(header.Quirks, facts.Quirk{Kind: "two-blocks", Line: line})
	}
	return header, bodyStart
}

func isFence(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }

func cutAtFence(text string) (inner, body string, found bool) {
	offset := 0
	for line := range strings.Lines(text) {
		if isFence(line) {
			return text[:offset], text[offset+len(line):], true
		}
		offset += len(line)
	}
	return "", "", false
}

// fail keeps the first error, which later ones often follow from.
func fail(header *facts.Frontmatter, quirk facts.Quirk) {
	if header.Error == nil || quirk.Line < header.Error.Line {
		header.State, header.Error = Invalid, &quirk
	}
}

func splitBlocks(header *facts.Frontmatter, inner string, firstLine int) (blocks []block) {
	// YAML lets the whole mapping be indented.
	first := strings.TrimLeft(inner, "\n")
	indent := first[:len(first)-len(strings.TrimLeft(first, " "))]
	for i, full := range strings.Split(inner, "\n") {
		line := strings.TrimPrefix(full, indent)
		match := keyLine().FindStringSubmatch(line)
		switch {
		case len(blocks) > 0 && blocks[len(blocks)-1].takes(line, match != nil):
			blocks[len(blocks)-1].rest = append(blocks[len(blocks)-1].rest, line)
		case match != nil:
			raw := strings.TrimRight(line[len(match[0]):], " \t")
			column := 1 + len(full) - len(line) + Columns(match[0])
			blocks = append(blocks, block{key: facts.Key{
				Name: strings.Trim(match[1], `"'`), Raw: raw,
				Span: facts.Span{Line: firstLine + i, Column: column, EndColumn: column + Columns(raw)},
			}})
		case isBlankOrComment(line):
		default:
			kind, detail := whyNoKey(line)
			fail(header, facts.Quirk{Kind: kind, Line: firstLine + i, Detail: detail})
		}
	}
	return blocks
}

// whyNoKey names what keeps a line from being "key: value". Pasted text and input methods leave look-alikes.
func whyNoKey(line string) (kind, detail string) {
	match := crampedKey().FindStringSubmatch(line)
	switch {
	case match == nil:
		return "stray-line", `this line is not "key: value"`
	case match[1] != ":":
		return "wide-colon", "the colon is a full-width one"
	case match[2] != "":
		return "odd-space", fmt.Sprintf("the colon is followed by %U, which only looks like a space", []rune(match[2])[0])
	}
	return "no-space", "the colon needs a space after it"
}

// takes says whether a line continues the block.
func (b *block) takes(line string, isKey bool) bool {
	if isKey {
		return false
	}
	if isBlankOrComment(line) || strings.ContainsAny(line[:1], " \t-") {
		return true
	}
	// A quoted or bracketed value may run on without indentation.
	return b.key.Raw != "" && strings.ContainsAny(b.key.Raw[:1], `"'[{`) && opensWithoutClosing(b.key.Raw)
}

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

func addField(header *facts.Frontmatter, b block) {
	name := b.key.Name
	for i, earlier := range header.Keys {
		if earlier.Name == name {
			header.Quirks = append(header.Quirks, facts.Quirk{Kind: "repeated-key", Line: b.key.Line, Key: name})
			header.Keys = append(header.Keys[:i], header.Keys[i+1:]...)
			delete(header.Fields, name)
			break
		}
	}
	header.Keys = append(header.Keys, b.key)
	value, oddity := b.value()
	switch oddity {
	case "":
	case openValue:
		fail(header, facts.Quirk{Kind: oddity, Line: b.key.Line, Key: name,
			Detail: "the value of " + name + " opens with " + b.key.Raw[:1] + " and is never closed"})
	default:
		header.Quirks = append(header.Quirks, facts.Quirk{Kind: oddity, Line: b.key.Line, Key: name})
	}
	if value != nil {
		header.Fields[name] = value
	}
}
