package proposal

import (
	"fmt"
	"strings"
	"testing"

	_ "agy-audit/scanner/internal/agents" // registers the names of memory files
)

// ticks lets a raw string hold Markdown: each ´ is a backtick.
func ticks(text string) string { return strings.ReplaceAll(text, "´", "`") }

// summary gives each change as "target=text", with the text that it would put in an empty file.
func summary(source string) string {
	var changes []string
	for _, c := range Parse(ticks(source)).Changes {
		changes = append(changes, c.Target+"="+strings.TrimSpace(c.Apply("")))
	}
	return strings.Join(changes, " | ")
}

func TestATargetInDoubt(t *testing.T) {
	for source, want := range map[string]bool{
		"Es geht um ´AGENTS.md´ und ´GEMINI.md´.\n´´´md\nOne.\n´´´":                   true,
		"# Idea\n´AGENTS.md´ is long.\n## Why\nIt failed.\n## Text\n´´´md\nOne.\n´´´": true,
		"Lisätään tämä tiedostoon ´AGENTS.md´ heti.\n´´´md\nOne.\n´´´":                false,
		"Target: AGENTS.md\n## Why\nIt failed.\n## Text\n´´´md\nOne.\n´´´":            false,
	} {
		if changes := Parse(ticks(source)).Changes; len(changes) != 1 || changes[0].InDoubt != want {
			t.Errorf("%q: got %+v, want a doubt of %t", source, changes, want)
		}
	}
}

func TestShapes(t *testing.T) {
	for _, tc := range []struct{ name, source, want string }{
		{
			"label and prose",
			"# Proposal\n* **Path:** ´~/.gemini/config/rules/tone.md´\n## Proposed Rule Content\nBe brief.\n\n---\n## Next Steps\nApprove it.",
			"~/.gemini/config/rules/tone.md=Be brief.",
		},
		{
			"prose with its trigger beside it",
			"**Target**: .agents/rules/tone.md\n**Trigger:** always_on\n## Proposed text\nBe brief.",
			".agents/rules/tone.md=---\ntrigger: always_on\n---\nBe brief.",
		},
		{
			"absolute, with a twin and short mentions",
			"* **Type**: Rule (´GEMINI.md´)\n* **Target Location**: ´/srv/shop/GEMINI.md´ (or ´\\\\wsl.localhost\\Ubuntu\\srv\\shop\\GEMINI.md´)\n" +
				"## Proposed Content for ´GEMINI.md´\n´´´markdown\nBe brief.\n´´´",
			"/srv/shop/GEMINI.md=Be brief.",
		},
		{"heading and bare diff", "## 4. Proposed Modification to AGENTS.md\n´´´diff\n  ## Tone\n- - Be long.\n+ - Be brief.\n´´´", "AGENTS.md=- Be brief."},
		{
			"unified diff of two files, one of them code",
			"´´´diff\n--- a/src/a.go\n+++ b/src/a.go\n+package a\n--- /dev/null\n+++ b/.agents/skills/qa/SKILL.md\n@@ -0,0 +1 @@\n+---\n+name: qa\n+---\n´´´",
			".agents/skills/qa/SKILL.md=---\nname: qa\n---",
		},
		{"sentence and quotation", "I propose adding this to ´.agents/skills/qa/SKILL.md´:\n> Test first.", ".agents/skills/qa/SKILL.md=Test first."},
		{
			"several targets",
			"**Scope:** ´.agents/rules/a.md´ + ´.agents/rules/b.md´\n## Changes\n### 1. a.md\n´´´md\nOne.\n´´´\n### 2. b.md\n´´´md\nTwo.\n´´´\n### 3. notes.md\n´´´md\nThree.\n´´´",
			".agents/rules/a.md=One. | .agents/rules/b.md=Two.",
		},
		{
			"translated label and link",
			"**対象ファイル**: [規則](file:///c:/My%20Work/.agents/rules/%E8%A6%8F.md#L3)\n´´´markdown\n簡潔に。\n´´´",
			"C:/My Work/.agents/rules/規.md=簡潔に。",
		},
		{"path run into Chinese", "将更新AGENTS.md中的规则：\n´´´md\n简短。\n´´´", "AGENTS.md=简短。"},
		{"home variable", "Target: %USERPROFILE%\\.gemini\\GEMINI.md\n´´´md\nBe brief.\n´´´", "~/.gemini/GEMINI.md=Be brief."},
		{"global by its label", "**Type:** Global rule (´GEMINI.md´)\n´´´md\nBe brief.\n´´´", "~/.gemini/GEMINI.md=Be brief."},
		{"tagged heading", "#### [NEW] [a.md](file:///srv/x/.agents/rules/a.md)\n´´´markdown\nOne.\n´´´", "/srv/x/.agents/rules/a.md=One."},
		{"a label in any language", "**Tür:** beceri (´.agents/skills/a/SKILL.md´)\nGenel kurallar ´AGENTS.md´ içinde kalır.\n\n´´´md\nOne.\n´´´", ".agents/skills/a/SKILL.md=One."},
		{"second choice in a line", "## Kohde: ´.agents/rules/a.md´ (tai ´AGENTS.md´)\n´´´md\nOne.\n´´´", ".agents/rules/a.md=One."},
		{"second choice after or", "Add it to ´.agents/rules/a.md´, or add it to ´AGENTS.md´:\n´´´md\nOne.\n´´´", ".agents/rules/a.md=One."},
		{
			"second choice in a section",
			"## Phương án 1\nTệp: ´.agents/rules/a.md´\n´´´md\nOne.\n´´´\n## Phương án 2\nTệp: ´AGENTS.md´\n´´´md\nTwo.\n´´´",
			".agents/rules/a.md=One.",
		},
		{"the prompt's name for the global rules", "Append to <RULE[user_global]>:\n´´´md\nOne.\n´´´", "~/.gemini/GEMINI.md=One."},
		{
			"the proposal is the skill",
			"---\nname: qa\ndescription: Use to test.\n---\n# QA\nSee AGENTS.md.",
			".agents/skills/qa/SKILL.md=---\nname: qa\ndescription: Use to test.\n---\n# QA\nSee AGENTS.md.",
		},
		{
			"a whole skill beside a passing mention",
			"AGENTS.md stays as it is.\n## Proposed\n´´´md\n---\nname: qa\ndescription: Use to test.\n---\n´´´",
			".agents/skills/qa/SKILL.md=---\nname: qa\ndescription: Use to test.\n---",
		},
		{"table row", "| Target | ´AGENTS.md´ |\n\n´´´md\nOne.\n´´´", "AGENTS.md=One."},
		{"target named last", "´´´md\nOne.\n´´´\n## Plan\nI will append it to:\n´´´\nd:\\My Shop\\AGENTS.md\n´´´", "D:/My Shop/AGENTS.md=One."},
		{"fence in a list", "- File: AGENTS.md\n  ´´´markdown\n  - One.\n  ´´´", "AGENTS.md=- One."},
		{
			"nested fence, whose headings and names are payload",
			"Target: AGENTS.md\n´´´markdown\n## See GEMINI.md\n´´´sh\nmake\n´´´\nDone.\n´´´\nThanks.",
			ticks("AGENTS.md=## See GEMINI.md\n´´´sh\nmake\n´´´\nDone."),
		},
		{
			"files that are only cited",
			"Target: ´.agents/rules/a.md´\n## Rationale\nUnlike ´~/.gemini/GEMINI.md´, and as AGENTS.md hints:\n´´´md\nOld.\n´´´\n## Proposed\n´´´md\nNew.\n´´´\n´´´sh\nls\n´´´",
			".agents/rules/a.md=New.",
		},
		{
			"a passing word on the global file",
			"Target: ´GEMINI.md´\n\nIt does not suit ´~/.gemini/GEMINI.md´.\n´´´md\nOne.\n´´´",
			"GEMINI.md=One.",
		},
		{"target without text", "**Target:** ´AGENTS.md´", "AGENTS.md="},
		{"no target", "# Proposal\nUse ´.agents/rules/*.md´, https://example.com/AGENTS.md and docs/plan.md.\n´´´md\nOne.\n´´´", ""},
		{"no memory file", "Target: ´~/.ssh/config´\nPath: ´/etc/notes.md´\nFile: ~/.gemini/antigravity/brain/1/AGENTS.md\n´´´md\nOne.\n´´´", ""},
	} {
		if got := summary(tc.source); got != tc.want {
			t.Errorf("%s:\n got %q\nwant %q", tc.name, got, tc.want)
		}
	}
}

func changeTo(t *testing.T, payload string) *Change {
	t.Helper()
	changes := Parse(ticks("Target: AGENTS.md\n" + payload)).Changes
	if len(changes) != 1 {
		t.Fatalf("%q: got %d changes", payload, len(changes))
	}
	return changes[0]
}

func TestApply(t *testing.T) {
	const current = "# Shop\n\n## Tone\n- Be long.\n- Be kind.\n\n## Tests\n- Run them.\n"
	for _, tc := range []struct{ name, payload, want string }{
		{"append", "´´´md\nSign commits.\n´´´", current + "\nSign commits.\n"},
		{"diff in place", "´´´diff\n ## Tone\n-- Be long.\n+- Be brief.\n´´´", strings.Replace(current, "long", "brief", 1)},
		{"insert above context", "´´´diff\n+- Write them.\n - Run them.\n´´´", strings.Replace(current, "- Run", "- Write them.\n- Run", 1)},
		{"removal", "´´´diff\n-- Be long.\n´´´", strings.Replace(current, "- Be long.\n", "", 1)},
		{"before and after", "**Before:**\n´´´md\n- Be long.\n´´´\n**After:**\n´´´md\n- Be brief.\n´´´", strings.Replace(current, "long", "brief", 1)},
		{"rewritten section", "´´´md\n## Tone\n- Be brief.\n- Be kind.\n´´´", "# Shop\n\n## Tone\n- Be brief.\n- Be kind.\n## Tests\n- Run them.\n"},
		{"whole file", "´´´md\n---\ntrigger: manual\n---\nNew.\n´´´", "---\ntrigger: manual\n---\nNew.\n"},
		{"frontmatter alone", "´´´yaml\n---\ntrigger: manual\n---\n´´´", "---\ntrigger: manual\n---\n" + current},
		{"frontmatter by diff", "´´´diff\n+---\n+trigger: manual\n+---\n # Shop\n´´´", "---\ntrigger: manual\n---\n" + current},
	} {
		c := changeTo(t, tc.payload)
		got := c.Apply(current)
		if got != tc.want {
			t.Errorf("%s:\n got %q\nwant %q", tc.name, got, tc.want)
		}
		if c.IsApplied(current) || !c.IsApplied(got) {
			t.Errorf("%s: applied before: %v, after: %v", tc.name, c.IsApplied(current), c.IsApplied(got))
		}
	}
}

func TestRewrappedTextCountsAsApplied(t *testing.T) {
	c := changeTo(t, "´´´md\n## Seeds\n- Run the **seed script** before the tests, and after each migration.\n´´´")
	if !c.IsApplied("### Seeding\n\n* Run the seed script before\n  the tests, and after each migration.\n") {
		t.Error("the change counts as pending")
	}
}

func TestAddedLinesLeadBackToTheProposal(t *testing.T) {
	source := ticks("Target: AGENTS.md\n´´´diff\n context\n-old\n+new\n´´´")
	text, offsets := Parse(source).Changes[0].Added("context\nold\n")
	if text != "\nnew\n" || !strings.HasPrefix(source[offsets[1]:], "new") {
		t.Errorf("got %q at %v", text, offsets)
	}
}

func FuzzParse(f *testing.F) {
	for _, payload := range []string{"´´´diff\n--- a/x\n+++ b/AGENTS.md\n a\n-b\n+c\n´´´", "## Proposed\ntrigger: glob\n> a", "Before:\n´´´\na\n´´´\n´´´md\n---\na: b\n---\n´´´"} {
		f.Add(ticks("# P\n**Path:** ´~/.gemini/GEMINI.md´\n"+payload), "# A\na\nb\n")
	}
	f.Fuzz(func(t *testing.T, source, current string) {
		for _, c := range Parse(source).Changes {
			if !isTarget(c.Target) || c.Offset > len(source) {
				t.Fatalf("%q at %d is no target", c.Target, c.Offset)
			}
			if text, offsets := c.Added(current); strings.Count(text, "\n") != len(offsets) {
				t.Fatalf("%q has %d offsets", text, len(offsets))
			}
			if kept := c.Kept(current); len(kept) != len(current) {
				t.Fatalf("%q became %q", current, kept)
			}
			if !c.HasText() && c.IsApplied(current) {
				t.Fatal("a change without text counts as applied")
			}
		}
	})
}

func BenchmarkLongProposal(b *testing.B) {
	var source strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&source, "## Proposed for .agents/rules/r%d.md\n```md\nText.\n```\n", i%400)
	}
	for b.Loop() {
		Parse(source.String())
	}
}
