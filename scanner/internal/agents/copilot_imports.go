package agents

import (
	"path/filepath"
	"strings"
	"unicode"

	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
)

// copilotMostImports is how many files one file of instructions may bring in.
const copilotMostImports = 64

var copilotImports = &importForm{
	find: copilotDirectives, refusal: copilotImportRefusal, once: true,
	base: func(doc *memory.Document, path string, isTop bool) string {
		if isTop {
			return filepath.Dir(path)
		}
		return filepath.Dir(doc.Disk)
	},
}

// copilotDirectives goes line by line, and knows fences and code spans.
func copilotDirectives(doc *memory.Document) (found []markdown.Directive) {
	fence, start := "", 0
	for line := range strings.Lines(doc.Text) {
		switch bare := strings.TrimSpace(line); {
		case fence != "":
			if strings.HasPrefix(bare, fence) {
				fence = ""
			}
		case strings.HasPrefix(bare, "```"), strings.HasPrefix(bare, "~~~"):
			fence = bare[:3]
		default:
			for _, text := range outsideBackticks(line) {
				found = append(found, eachAt(doc.Text, start+text.Start, start+text.End, copilotPathLength)...)
			}
		}
		start += len(line)
	}
	return found
}

// outsideBackticks returns the parts of a line that are no code. A span ends at as many backticks as began it, or with the line.
func outsideBackticks(line string) (parts []markdown.Range) {
	open := 0
	for at := 0; at < len(line); {
		end := at + len(upTo(line[at:], func(r rune) bool { return r == '`' }))
		if open == 0 {
			parts = append(parts, markdown.Range{Start: at, End: end})
		}
		ticks := len(upTo(line[end:], func(r rune) bool { return r != '`' }))
		switch open {
		case 0:
			open = ticks
		case ticks:
			open = 0
		}
		at = end + ticks
	}
	return parts
}

func copilotPathLength(before, after string) int {
	if last := len(before) - 1; last >= 0 && (isASCIIWord(rune(before[last])) || before[last] == '-' || before[last] == '.') {
		return 0
	}
	return len(strings.TrimRight(upTo(after, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"'<>`, r) }), closingMarks))
}

func copilotImportRefusal(e *expander, written, path string) string {
	switch {
	case strings.HasPrefix(written, "~"), strings.HasPrefix(written, "/"), filepath.IsAbs(written):
		return "absolute"
	case !strings.ContainsAny(written, "./"), strings.HasSuffix(written, "/"):
		return "no-ending"
	case e.leaves(path, filepath.Dir(e.it.path)):
		return "outside"
	case len(e.written) >= copilotMostImports && !e.written[e.Store.Name(path, e.scope)]:
		return "too-many"
	}
	return ""
}
