package instructions

import "testing"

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
			if _, got := instructionWords(sentence); got != want {
				t.Errorf("%q is an instruction: %t", sentence, got)
			}
		}
	}
}

func TestWhatARuleHolds(t *testing.T) {
	rules := []Rule{{"AGENTS.md", "# Git\n\n- Commit messages are written in the imperative mood.\n- Push to main when CI is green.\n" +
		"- Use **pnpm** for installs.\n\nNever:\n- edit generated files\n\n始终用中文回答问题。\n\nRun the tests before committing.\n"}}
	for text, want := range map[string]bool{
		"Use the imperative mood in commit messages": true, "Don't edit the generated files": true, "Always use pnpm": true,
		"请用中文回答": true, "Always run the tests before you commit": true,
		"Never push to main": false, "Always use yarn": false, "Write doc comments in full sentences": false,
		"Run the linter before committing": false,
	} {
		repeats := []Repeat{{Text: text}}
		if markHeld(repeats, rules); (repeats[0].HeldBy != "") != want {
			t.Errorf("%q is held by %q", text, repeats[0].HeldBy)
		}
	}
}
