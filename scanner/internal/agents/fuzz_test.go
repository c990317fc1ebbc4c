package agents

import (
	"strings"
	"testing"

	"agy-audit/scanner/facts"
)

// checkPlaces holds for any input: each line that the facts name is in its file.
func checkPlaces(t *testing.T, p project, limits map[string]int) {
	t.Helper()
	for _, agent := range All() {
		context, docs := p.load(agent.ID, ".", limits)
		lines := map[string]int{}
		for _, doc := range docs {
			lines[doc.Path] = strings.Count(doc.Text, "\n") + 1
			for _, flaw := range doc.Flaws {
				if flaw.Detail == "" || flaw.Line > lines[doc.Path] {
					t.Errorf("%s has the flaw %+v", doc.Path, flaw)
				}
			}
		}
		for _, entry := range context.Entries {
			if entry.CutLine > lines[entry.Path] || entry.Fate == facts.FateCut && entry.LostBytes <= 0 {
				t.Errorf("%s has the entry %+v", agent.ID, entry)
			}
		}
	}
}

func FuzzInstructions(f *testing.F) {
	f.Add("# A\n@notes.md\n<!-- @notes.md\n@x.md --> b\n@[n](notes.md#top)\r\n", "---\na: b\n---\n@AGENTS.md @[a](AGENTS.md)\n", uint8(9))
	f.Add("---\ntrigger: glob\nglobs: \"{a,[b\", !*.go\npaths: [/]\napplyTo: ./\n---\n> <!--\n> -->\n规则\n", "", uint8(2))
	f.Fuzz(func(t *testing.T, text, notes string, limit uint8) {
		p := newProject(t)
		for _, name := range []string{
			"AGENTS.md", "GEMINI.md", ".agents/rules/a.md", ".agents/skills/a/SKILL.md", ".claude/rules/a.md",
			".cursor/rules/a.mdc", ".github/instructions/a.instructions.md", ".windsurf/rules/a.md",
		} {
			p.write(name, text)
		}
		p.write("notes.md", notes)
		n := 1 + int(limit)
		checkPlaces(t, p, map[string]int{limitFileBytes: n, limitProjectBytes: n, limitRuleCharacters: n})
	})
}

func FuzzSettings(f *testing.F) {
	f.Add("project_doc_max_bytes = 3\nproject_doc_fallback_filenames = ['.', 'a/b']\nproject_root_markers = []\n[features]\nmemories = 1\n")
	f.Add(`{"claudeMdExcludes": ["**/[", ""], /* a */ "context": {"fileName": ["../a", "b/"], "memoryBoundaryMarkers": 1},}`)
	f.Add(`{"entries": [{"path": ".", "include_only": [""]}], "inherits": [{"path": ".agents/rules.json"}], "exclude": [""]}`)
	f.Fuzz(func(t *testing.T, text string) {
		p := newProject(t)
		p.write("AGENTS.md", "Be brief.\n")
		for _, name := range []string{".codex/config.toml", ".claude/settings.json", ".gemini/settings.json", ".gemini/config.json", ".agents/rules.json"} {
			p.write(name, text)
		}
		checkPlaces(t, p, nil)
	})
}

func TestNestingAndBracesCannotStopAScan(t *testing.T) {
	p, braces := newProject(t), strings.Repeat("{a,a}", 60)+"x"
	p.write(strings.Repeat("a", 60)+"yx", "")
	p.write(".cursor/rules/a.mdc", "---\nglobs: "+braces+"\n---\nGo.\n")
	if _, docs := p.load("cursor", ".", nil); docs[0].Readings[0].Globs[0].Matches != nil {
		t.Error("it is not known whether the pattern matches")
	}
	p.write(".codex/config.toml", "a = "+strings.Repeat("[", 2_000_000))
	if _, docs := p.load("codex", ".", nil); len(docs[0].Flaws) != 1 {
		t.Errorf("want one flaw, got %+v", docs[0].Flaws)
	}
}
