package instructions

import (
	"testing"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
)

func TestInstructionsAreToldFromChatter(t *testing.T) {
	for want, sentences := range map[bool][]string{
		true: {
			"Always use pnpm.", "Never push to main", "Don't add comments", "Reply in Vietnamese", "Always run the tests before you commit",
			"Write commit messages in the imperative mood.", "Run the linter before committing.", "Keep functions under 40 lines",
			"Add type hints to all new functions", "The API should return snake case keys",
			"No emojis in commit messages", "In this project we use uv", "Read the style guide before each review", "Write tests for all public functions",
			"Luôn trả lời bằng tiếng Việt", "请用中文回答", "不要修改生成的文件", "コメントは日本語で書いてください",
			"Schreibe alle Kommentare auf Deutsch", "Kirjoita kaikki kommentit aina suomeksi", "ตอบเป็นภาษาไทยเสมอนะครับ",
		},
		false: {
			"continue", "fix it", "ok go ahead", "yes please do that", "Thanks, that looks good to me!", "It still doesn't work, try again",
			"commit and push the changes", "run the tests and fix any failures", "continue from where you left off", "don't stop, keep going",
			"Proceed with the implementation plan", "What does this function actually return?", "Here is the full stack trace:",
			"Refactor the checkout flow", "Speed up cart totals", "The login page shows a blank screen",
			"Open the browser and take a screenshot", "Use the following context to answer", "Review this pull request for style problems",
			"List all files in the directory", "Start the dev server on port 3000", "Write unit tests for the payment module",
			"Merge main and resolve the conflicts", "no the other header file", "Comments on artifact URI: file:///x/plan.md",
			"tiếp tục đi", "sửa lỗi này giúp tôi", "继续", "还是有问题，再试一下", "続けてください", "jatka vain",
			"TypeError: cannot read properties of undefined", "[Request interrupted by user for tool use]",
			"const total = items.map(x => x.price);", "at Object.load (/srv/shop/index.js:10:3)",
		},
	} {
		for _, sentence := range sentences {
			if got := isInstruction(sentence); got != want {
				t.Errorf("%q is an instruction: %t", sentence, got)
			}
		}
	}
}

func TestWhatARuleHolds(t *testing.T) {
	book := alwaysOn("# Git\n\n- Commit messages are written in the imperative mood.\n- Push to main when CI is green.\n" +
		"- Use **pnpm** for installs.\n\nNever:\n- edit generated files\n\n始终用中文回答问题。\n\nRun the tests before committing.\n")
	for text, want := range map[string]bool{
		"Use the imperative mood in commit messages": true, "Don't edit the generated files": true, "Always use pnpm": true,
		"请用中文回答": true, "Always run the tests before you commit": true,
		"Never push to main": false, "Always use yarn": false, "Write doc comments in full sentences": false,
		"Run the linter before committing": false,
	} {
		if got := standingIn(book, text); (got == "held") != want {
			t.Errorf("%q is %s", text, got)
		}
	}
}

func alwaysOn(text string) rulebook {
	return newRulebook([]Rule{{Path: "AGENTS.md", Text: text, Loading: func(string, int) (facts.Activation, string) { return facts.Always, "" }}})
}

func standingIn(book rulebook, typed string) string {
	repeat := Repeat{Text: typed, agents: []*history.Agent{{}}}
	switch book.judge(&repeat, loadsUnasked); {
	case repeat.HeldBy != "":
		return "held"
	case repeat.Cause != nil:
		return repeat.Cause.Kind
	}
	return "unsaid"
}

func TestARuleThatSaysTheOpposite(t *testing.T) {
	for _, c := range [][3]string{
		{"Always use pnpm, never npm", "Always use npm, never pnpm.", opposite},
		{"Always use pnpm, never npm", "Use npm.", opposite},
		{"Always use pnpm", "Never use pnpm in this project.", opposite},
		{"Always use pnpm", "Use npm instead of pnpm.", opposite},
		{"Always use pnpm", "Never:\n- pnpm\n", opposite},
		{"Never push to main", "Always push to main.", opposite},
		{"Don't add comments to the code", "Add comments to the code.", opposite},
		{"Use tabs, not spaces", "Use spaces, not tabs.", opposite},
		{"Always use emojis in commit messages", "No emojis in commit messages.", opposite},
		{"Always run the tests before you commit", "Do not run the tests before you commit.", opposite},
		{"Always use pnpm", "Don't use npm, install with pnpm.", "held"},
		{"Always use pnpm", "Never use npm; use pnpm.", "held"},
		{"Always use pnpm", "Use pnpm and not npm.", "held"},
		{"Always use pnpm", "## Dos and don'ts\n\n- Use pnpm.\n", "held"},
		{"Never use yarn", "Never use npm, yarn or bun.", "held"},
		{"Never use emojis", "Emojis are not allowed.", "held"},
		{"Always run the tests", "Never skip the tests.", "held"},
		{"Always run the tests before you commit", "Never commit without running the tests before.", "held"},
		{"Always use pnpm", "Never run pnpm install with force.", "unsaid"},
		{"Never push to main", "Push to main when CI is green.", "unsaid"},
		{"Never use emojis", "Emojis are forbidden.", "unsaid"},
	} {
		if got := standingIn(alwaysOn(c[1]), c[0]); got != c[2] {
			t.Errorf("%q beside %q is %s, not %s", c[0], c[1], got, c[2])
		}
	}
}

func TestStandingInstructionsAreToldFromPassingOnes(t *testing.T) {
	for sentence, want := range map[string]bool{
		"Always use pnpm": true, "Use pnpm, never npm": true, "Do not touch the migrations folder": true, "From now on reply in French": true,
		"And you should never push to main": true, "The API must always return JSON": true, "Luôn trả lời bằng tiếng Việt": true,
		"It always fails on Windows": false, "I never asked for a cache": false, "Don't commit the schema yet": false,
		"Never mind the linter": false, "Use the blue button from the design": false, "The login page never loads": false,
	} {
		if isStanding(sentence) != want {
			t.Errorf("%q stands: %t", sentence, !want)
		}
	}
}
