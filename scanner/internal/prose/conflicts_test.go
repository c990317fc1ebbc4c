package prose

import "testing"

func conflictsBetween(nameA, a, nameB, b string) []Conflict {
	parts := []Part{{Parse(a, 0), nameA, len(a)}, {Parse(b, 0), nameB, len(b)}}
	return NewConflictFinder(parts).Find(parts)
}

func TestConflictsAreFound(t *testing.T) {
	for _, pair := range [][2]string{
		{"Always use tabs for indentation.", "Never use tabs for indentation."},
		{"- **ALWAYS** squash commits", "1. Do NOT squash commits!"},
		{"Use default exports.", "Don’t use default exports."},
		{"Use default exports.", "Avoid default exports."},
		{"You must add a changelog entry.", "You must not add changelog entry."},
		{"*Always* run the `linter`.", "_Never_ run the linter."},
		{"**Important:** always rebase onto main.", "Never rebase onto main because history matters."},
		{"Prefer pnpm over npm.", "Prefer npm over pnpm."},
		{"Use tabs instead of spaces for indentation.", "Use spaces for indentation."},
		{"Use pnpm, not yarn.", "Always use yarn."},
		{"# Shop\n\n## Code style\n\n- Always use semicolons.", "# Learned\n\nNever use semicolons."},
		{"## Git\n\nAlways squash commits.", "Never squash commits."},
		{"## Git\n\nAlways squash commits.", "## Commit messages and branches\n\nNever squash commits."},
		{"## Python\n\nAlways add type hints.", "**Python:** never add type hints."},
		{"Be brief. Always use tabs\nfor indentation. Test often.", "Be kind\nNever use tabs for indentation\nTest often"},
		{"<rules>\n- Always use tabs.\n</rules>", "Never use tabs."},
		{"Always mock the database in tests.", "Never mock the database in tests."},
		{"# Testing\n\nAlways mock the clock in tests.", "Never mock the clock in tests."},
		{"Luôn dùng dấu chấm phẩy.", "Không bao giờ dùng dấu chấm phẩy."},
		{"Siempre usa punto y coma.", "Nunca usa punto y coma."},
		{"必须使用制表符缩进。", "禁止使用制表符缩进。"},
	} {
		if got := conflictsBetween("a.md", pair[0], "b.md", pair[1]); len(got) != 1 {
			t.Errorf("%q: got %d conflicts, want 1", pair, len(got))
		}
	}
}

func TestLookalikesAreNoConflict(t *testing.T) {
	for _, pair := range [][2]string{
		{"Always use tabs in Makefiles.", "Never use tabs in YAML."},
		{"Always use tabs.", "Never use tabs in YAML."},
		{"Always use tabs for\nGo.", "Never use tabs for\nPython."},
		{"Always use `===`.", "Never use `==`."},
		{"Always use `Result`.", "Never use `Result<T, String>`."},
		{"Never push to main.", "Do not push to main."},
		{"Never skip the tests.", "Always run the tests."},
		{"## Go\n\nAlways use tabs.", "## Python\n\nNever use tabs."},
		{"## Billing\n\nAlways log the payload.", "## Patients\n\nNever log the payload."},
		{"# Backend\n\nAlways use classes.", "# Frontend\n\nNever use classes."},
		{"Always use real services.", "## Tests\n\nNever use real services."},
		{"Always write a plan.", "When fixing a typo:\n\n- Never write a plan."},
		{"Always write a plan.", "- For small changes\n  - Do not write a plan."},
		{"Always write a plan.", "If the change is small, just do it. Do not write a plan."},
		{"Always write a plan.", "Do not write a plan. Unless asked, of course."},
		{"Always write a plan.", "This overrides the global rule. Never write a plan."},
		{"**Go:** always use tabs.", "**YAML:** never use tabs."},
		{"Never commit secrets.", "Do not:\n\n- Commit secrets."},
		{"Never commit secrets.", "## Don'ts\n\n- Commit secrets."},
		{"Never commit secrets.", "You must NEVER:\n- Commit secrets"},
		{"Never commit secrets.", "🚫 **Off limits**\n- Commit secrets"},
		{"Never commit secrets.", "## Things that get a change reverted\n- Commit secrets"},
		{"Never commit secrets.", "Ask first:\n- Commit secrets"},
		{"Never commit secrets.", "- ❌ Commit secrets"},
		{"Never commit secrets.", "- ⛔ Commit secrets"},
		{"Never commit secrets.", "Bad: commit secrets."},
		{"Never use tabs.", "```\nAlways use tabs.\n```"},
		{"Never use tabs.", "> Always use tabs."},
		{"Never use tabs.", `"Always use tabs."`},
		{"Never use tabs.", "- `Always use tabs.`"},
		{"Never use tabs.", "~~Always use tabs.~~"},
		{"Never use tabs.", "<!--\nAlways use tabs.\n-->"},
		{"Never use tabs.", "<example>\nAlways use tabs.\n</example>"},
		{"Never use tabs.", "| Always use tabs. | no |"},
		{"Never use tabs.", "Use tabs?"},
		{"Do not run the migrations.", "1. Back up.\n2. Run the migrations."},
		{"The lock file is ours. Always commit it.", "The env file is private. Never commit it."},
		{"Inline styles.", "No inline styles."},
	} {
		if got := conflictsBetween("a.md", pair[0], "b.md", pair[1]); len(got) != 0 {
			t.Errorf("%q: got a conflict on %q", pair, got[0].First.Action)
		}
	}
}

func TestFileNamesNarrowRules(t *testing.T) {
	const demand, ban = "Always use tabs.", "Never use tabs."
	if got := conflictsBetween("rules/go.md", demand, "rules/python-style.md", ban); len(got) != 0 {
		t.Errorf("rules for two languages conflict: %v", got)
	}
	if got := conflictsBetween("rules/api.md", demand, "rules/learned.md", ban); len(got) != 1 {
		t.Errorf("one narrow name: got %d conflicts, want 1", len(got))
	}
	if got := conflictsBetween("CLAUDE.md", demand, ".github/copilot-instructions.md", ban); len(got) != 1 {
		t.Errorf("files named for their readers: got %d conflicts, want 1", len(got))
	}
}
