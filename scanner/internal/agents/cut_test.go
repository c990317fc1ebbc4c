package agents

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"agy-audit/scanner/facts"
)

// firstLost is the first line whose words do not all fit in limit bytes, or 0.
func firstLost(lines []string, limit int) int {
	for i, line := range lines {
		if len(strings.TrimRight(line, "\r\n")) > limit {
			return i + 1
		}
		limit -= len(line)
	}
	return 0
}

func TestACutKeepsAllTheWholeLinesThatFit(t *testing.T) {
	p, random := newProject(t), seeded(1)
	for range 200 {
		header := []string{"---\n", "trigger: always_on\n", "---\n"}
		lines, limit := randomLines(random, 30), 1+random.IntN(600)
		if strings.HasSuffix(lines[0], "\r\n") {
			header = []string{"---\r\n", "trigger: always_on\r\n", "---\r\n"}
		}
		p.write(".agents/rules/a.md", strings.Join(header, "")+strings.Join(lines, ""))
		kept, line := 0, 0
		for i := 0; i < len(lines) && line == 0; i++ {
			if kept+len(lines[i]) > limit {
				line = len(header) + i + 1
			} else {
				kept += len(lines[i])
			}
		}
		context, _ := p.load("antigravity", ".", map[string]int{limitFileBytes: limit})
		if got := context.Entries[0]; got.Bytes != kept || got.CutLine != line || got.Bytes+got.LostBytes != len(strings.Join(lines, "")) {
			t.Fatalf("limit %d on %q: got %+v, want %d bytes and line %d", limit, lines, got, kept, line)
		}
	}
}

func TestASharedLimitIsSpentFromTheRootDown(t *testing.T) {
	p, random := newProject(t), seeded(2)
	folders := []string{".", "a", "a/b", "a/b/c"}
	for range 100 {
		limit := 1 + random.IntN(1200)
		left, total := limit, 0
		var want []int
		for _, folder := range folders {
			lines := randomLines(random, 20)
			text := strings.Join(lines, "")
			p.write(path.Join(folder, "AGENTS.md"), text)
			want, left, total = append(want, firstLost(lines, left)), max(0, left-len(text)), total+len(text)
		}
		context, _ := p.load("codex", "a/b/c", map[string]int{limitProjectBytes: limit})
		for i, entry := range context.Entries {
			if entry.CutLine != want[i] {
				t.Fatalf("limit %d: %s is cut at line %d, want %d", limit, entry.Path, entry.CutLine, want[i])
			}
		}
		if context.Budget.Bytes != total || context.Bytes > limit+len("\r\n") {
			t.Fatalf("limit %d, files of %d bytes: %d load, and the budget counts %d", limit, total, context.Bytes, context.Budget.Bytes)
		}
	}
}

func TestOnlyTheLargestAreDemotedAndNoMoreThanNeeded(t *testing.T) {
	p, random := newProject(t), seeded(3)
	for range 100 {
		for i := range 6 {
			p.write(fmt.Sprintf(".agents/rules/%d.md", i), "---\ntrigger: always_on\n---\n"+strings.Repeat("a", 1+random.IntN(100)))
		}
		tokens := 1 + random.IntN(150)
		context, _ := p.load("antigravity", ".", map[string]int{limitBudgetTokens: tokens})
		kept, largestKept, smallestDemoted := 0, 0, 1<<20
		for _, entry := range context.Entries {
			if entry.Fate == facts.FateDemoted {
				smallestDemoted = min(smallestDemoted, entry.Bytes)
			} else {
				kept, largestKept = kept+entry.Bytes, max(largestKept, entry.Bytes)
			}
		}
		if limit := 3 * tokens; kept > limit || kept+smallestDemoted <= limit || largestKept > smallestDemoted {
			t.Fatalf("a budget of %d bytes gives %+v", limit, context.Entries)
		}
	}
}

func TestACutInAnIncludeIsPlacedOnItsDirective(t *testing.T) {
	p := newProject(t)
	p.write("AGENTS.md", "one\n@[a](a.md)\n@[b](b.md)\n@[c](c.md)\n")
	p.write("a.md", "a\na\n")
	p.write("b.md", "b\nb\nb\n")
	p.write("c.md", "c\n")
	context, _ := p.load("antigravity", ".", map[string]int{limitFileBytes: 12})
	entry := context.Entries[0]
	if got, want := fmt.Sprint(entry.CutLine, entry.Includes), "3 [{a.md loaded 4} {b.md cut 6} {c.md ignored 2}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLostHeadings(t *testing.T) {
	for text, want := range map[string]string{
		"# Kept\n```sh\nls\n# a comment\n```\n## Lost\n": "[Lost]",
		"# Kept\n```sh\nls\n# a comment\n```\n":          "[]",
		"# Kept\n```sh\nls\n## Lost\n":                   "[Lost]",
	} {
		p := newProject(t)
		p.write("AGENTS.md", text)
		_, docs := p.load("antigravity", ".", map[string]int{limitFileBytes: 17})
		if got := fmt.Sprint(docs[0].Readings[0].Cut.LostHeadings); got != want {
			t.Errorf("%q loses %s, want %s", text, got, want)
		}
	}
}
