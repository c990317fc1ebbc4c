package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"agy-audit/policies/finding"
)

const alwaysOn = "---\ntrigger: always_on\n---\n"

func pathsOf(findings []finding.Finding, policy string) (paths []string) {
	for _, f := range findings {
		if f.Policy == policy {
			paths = append(paths, f.Path)
		}
	}
	slices.Sort(paths)
	return paths
}

func TestFindingsDoNotDependOnHowFilesAreSaved(t *testing.T) {
	key := fakeKey("github", "saved")
	files := map[string]string{
		"AGENTS.md":                        "# Café\n\nPrices are in `src/prix à jour.ts`.\n@[gone](gone.md)\nUse " + key + ".\n",
		".agents/rules/no trigger.md":      "---\ndescription: Règles\n---\nBe brief.\n",
		".agents/rules/quy tắc.md":         "---\ntrigger: always\n---\nViết ngắn gọn.\n",
		".agents/rules/sql.md":             "---\ntrigger: glob\nglobs: \"*.sql\"\n---\nName each column.\n",
		".agents/rules/fine.md":            alwaysOn + "Wrap errors.\n",
		".agents/skills/ship/SKILL.md":     "---\nname: ship\n---\nTag it.\n",
		".agents/rules.json":               "{\"entries\": [\n{\"path\": \"nowhere\"}]}\n",
		"~/.gemini/config/rules/global.md": "Answer in English.\n",
	}
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			return encoded
		}
	}
	scanSavedAs := func(t *testing.T, save func(string) string) (lines []string) {
		t.Helper()
		w := newWorld(t)
		for name, text := range files {
			w.write(name, save(text))
		}
		w.write("src/prix à jour.ts", "export {}\n")
		w.commit(20)
		w.check(runGit(w.repo, testNow, "rm", "--quiet", "src/prix à jour.ts"))
		w.commit(10)
		for _, f := range w.scan() {
			if f.Policy != "fragile-frontmatter" {
				lines = append(lines, fmt.Sprint(f.Severity, " ", f.Policy, " ", f.Path, ":", f.Line, ":", f.Column))
			}
		}
		return lines
	}
	var want []string
	t.Run("clean", func(t *testing.T) {
		if want = scanSavedAs(t, strings.Clone); len(want) != 9 {
			t.Errorf("the nine faults gave:\n%s", strings.Join(want, "\n"))
		}
	})
	for name, save := range map[string]func(string) string{
		"CRLF":            func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":              func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"BOM":             func(text string) string { return "\ufeff" + text },
		"UTF-16LE":        utf16(unicode.LittleEndian),
		"UTF-16BE":        utf16(unicode.BigEndian),
		"trailing spaces": func(text string) string { return strings.ReplaceAll(text, "\n", "  \n") },
		"no last newline": strings.TrimSpace,
	} {
		t.Run(name, func(t *testing.T) {
			if got := scanSavedAs(t, save); !slices.Equal(got, want) {
				t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		})
	}
}

// These sizes and outcomes were measured on the agent itself; see the doc of budget-exceeded.
func TestDemotionAsMeasured(t *testing.T) {
	w := newWorld(t)
	for name, size := range map[string]int{"a": 22_827, "b": 22_813, "c": 5_635} {
		w.write(".agents/rules/"+name+".md", alwaysOn+filler(name, size))
	}
	for extra, want := range map[int]string{8_000: "", 10_000: ".agents/rules/a.md", 16_000: ".agents/rules/a.md", 23_500: ".agents/rules/d.md"} {
		w.write(".agents/rules/d.md", alwaysOn+filler("d", extra))
		if got := strings.Join(pathsOf(w.scan(), "budget-exceeded"), " "); got != want {
			t.Errorf("with %d more bytes, %q is demoted, want %q", extra, got, want)
		}
	}
}

func TestCutsAndDemotionsForAnySizes(t *testing.T) {
	const fileLimit, budget = 24_000, 60_000
	w, random := newWorld(t), seeded("sizes")
	for round := range 8 {
		kept, total := map[string]int{}, 0
		var cut []string
		for i := range 6 {
			name, size := fmt.Sprintf(".agents/rules/%d.md", i), 1+random.IntN(4_000*(round+1))
			w.write(name, alwaysOn+filler(name, size))
			if size > fileLimit {
				cut = append(cut, name)
			}
			kept[name] = min(size, fileLimit)
			total += kept[name]
		}
		findings := w.scan()
		if got := pathsOf(findings, "file-truncated"); !slices.Equal(got, cut) {
			t.Errorf("of %v, %q are cut, want %q", kept, got, cut)
		}
		smallestDemoted := budget
		for _, name := range pathsOf(findings, "budget-exceeded") {
			total, smallestDemoted = total-kept[name], min(smallestDemoted, kept[name])
			delete(kept, name)
		}
		switch {
		case total > budget:
			t.Errorf("%v stay, which is over the budget", kept)
		case total+smallestDemoted <= budget:
			t.Errorf("a file of %d bytes is demoted, though it fits beside %v", smallestDemoted, kept)
		case slices.Max(slices.Collect(maps.Values(kept))) > smallestDemoted:
			t.Errorf("a file of %d bytes is demoted before the largest of %v", smallestDemoted, kept)
		}
	}
}
