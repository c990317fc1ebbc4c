package questions

import (
	"strings"
	"testing"

	"agy-audit/scanner/internal/markdown"
)

// The cases write ´ for a backtick.
var optionCases = []struct{ name, body, want string }{
	{"bold label", "Call ´ask_question´:\n\n* **Question:** \"Indent?\"\n* **Options:** [\"Tabs\", \"Spaces\"]\n", "Tabs|Spaces"},
	{"backticked key", "Use ´ask_question´.\n- ´options´: ´[\"Ship\", \"Hold, for now\"]´\n", "Ship|Hold, for now"},
	{"json fence", "Call ask_question:\n´´´json\n{\"questions\":[{\"question\":\"Zone?\",\"options\":[\"(Recommended) EU\",\"US\"]},\n{\"Question\":\"Size?\",\"Options\":[\n\"S\",\n\"L \\\"]\\\" XL\"\n]}]}\n´´´\n", `EU|US; S|L \"]\" XL`},
	{"python call", "´´´python\nask_question(question='Port?', options=['80', # plain\n  '443',])\n´´´\n", "80|443"},
	{"objects", "ask_question({options: [{id: 1, label: \"Red\", description: \"a, b\"}, {\"label\": \"Other\"}]})", "Red|Other"},
	{"yaml fence", "Call ask_question:\n´´´yaml\n- question: Tier?\n  options:\n    - label: Free\n      description: none\n    - \"Paid\"\n  is_multi_select: false\n- question: x\n´´´\n", "Free|Paid"},
	{"bare words", "Call ask_question.\nOptions: [Don't care, Yes (a, b), ...]\n", "Don't care|Yes (a, b)"},
	{"curly quotes", "Call ask_question.\n\n**Options**: [“Up”, “Down”]\n", "Up|Down"},
	{"row of strings", "Call ask_question with options: ´Up´, ´Down´ or ´Other´.\n", "Up|Down|Other"},
	{"block quote", "> Call ask_question.\n> Options: [\"Up\",\n> \"Down\"]\n", "Up|Down"},
	{"tags", "<step>\nCall ask_question with options: [\"Up\", \"Down\"]\n</step>\n", "Up|Down"},
	{"list under the key", "Call ask_question:\n- ´question´: \"Scope?\"\n- ´options´:\n  - \"(Recommended) All\"\n  - ´\"Other…\"´\n- ´is_multi_select´: false\n", "All|Other"},
	{"numbered", "Use ´ask_question´ to offer these options:\n\n1. Commit now\n2. **Stash** — keep it for later\n3. Other (specify)\n", "Commit now|Stash|Other (specify)"},
	{"numbered after a bare call", "Then call ´ask_question´:\n1. Commit now\n2. Discard\n", "Commit now|Discard"},
	{"numbered within a step", "1. Build.\n2. Ask how to go on with ask_question:\n   1. Merge\n   2. Rebase\n3. Push.\n", "Merge|Rebase"},
	{"lettered", "Ask through ask_question:\n- **A)** Rebase\n- **B)** Merge\n", "Rebase|Merge"},
	{"lettered lines", "Ask through ask_question:\nA) Rebase\nB) Merge\n", "Rebase|Merge"},
	{"after the question", "Call ask_question.\n\n**Which zone?**\n\n- EU\n- US\n", "EU|US"},
	{"named options", "Interview with ask_question.\n\n#### Mode\n- **Option 1 (Recommended)**: Fast\n- **Option 2**: ´Other´\n", "Fast|Other"},
	{"question in a later section", "# Form\nAsk with ask_question.\n## Labels\n* **Question:** \"Where?\"\n* **Options:** [\"Above\", \"Left\"]\n", "Above|Left"},
	{"beside a ban on Other", "Never add an \"Other\" option.\n\nCall ask_question (do not number them):\n- Options: [\"S\", \"L\"]\n", "S|L"},
	{"good after bad", "For ask_question:\n\n❌ Bad:\n´´´\nquestion: x, options: [\"A\", \"Other\"]\n´´´\n✅ Good:\n´´´\nquestion: x, options: [\"A\", \"B\"]\n´´´\n", "A|B"},
	{"real after bad", "Wrong:\n\n- Options: [\"A\", \"Other\"]\n\nCall ask_question:\n\n- Options: [\"A\", \"B\"]\n", "A|B"},
	{"after a bad section", "## Common mistakes\nask_question options: [\"A\", \"Other\"]\n### More\nask_question options: [\"B\", \"Other\"]\n## Ask\nask_question options: [\"A\", \"B\"]\n", "A|B"},
	{"marks inside options", "Call ask_question:\n- Options: [\"✅ Approve\", \"❌ Reject\"]\n- Options: [\"A\", \"B\"]\n", "✅ Approve|❌ Reject; A|B"},
	{"for either agent", "Call ask_question (or\nAskUserQuestion) with options: [\"A\", \"B\"]\n", "A|B"},
	{"named options after arguments", "Use ´ask_question´:\n- **Question**: \"Go on?\"\n- **Option 1**: \"(Recommended) Yes\"\n- **Option 2**: \"Other\"\n", "Yes|Other"},
	{"under a heading", "## Ask\nCall ´ask_question´.\n\n### Question\nWhich zone?\n\n### Options\n- EU\n- Other\n", "EU|Other"},
	{"bare words in a row", "Call ´ask_question´:\n- **Question:** Zone?\n- **Options:** EU, US, Other\n", "EU|US|Other"},
	{"words before the array", "Call ´ask_question´ with the options ´[\"EU\", \"Other\"]´.\n", "EU|Other"},
	{"strings with no colon", "Call ´ask_question´ with options \"EU\", \"US\", and \"Other\".\n", "EU|US|Other"},
	{"array in a fence under the key", "Call ask_question.\n\n**Options:**\n\n´´´json\n[\"EU\", \"Other\"]\n´´´\n", "EU|Other"},
	{"key with a remark", "Call ask_question.\n* **Options (single select):** [\"EU\", \"Other\"]\n", "EU|Other"},
	{"table", "Call ´ask_question´:\n\n| Option | Meaning |\n|---|---|\n| ´(Recommended) EU´ | Near |\n| Other | Type it |\n", "EU|Other"},
	{"quoted questions as answers", "Call ask_question:\n- Options:\n  - \"If possible, today\"\n  - \"Why not?\"\n  - \"Other\"\n", "If possible, today|Why not?|Other"},
	{"list ends the question", "Use ´ask_question´ to ask \"Which zone?\":\n1. EU\n2. US\n", "EU|US"},
	{"asks the user to choose", "Use the ´ask_question´ tool to ask the user to choose a zone:\n\n- EU\n- US\n", "EU|US"},
	{"question, then a list", "Call ´ask_question´ with:\n- Question: \"Zone?\"\n  1. EU\n  2. Other\n", "EU|Other"},
	{"in Vietnamese", "Gọi ´ask_question´:\n* **Câu hỏi:** \"Vùng?\"\n* **Lựa chọn:** [\"Bắc\", \"Khác\"]\n", "Bắc|Khác"},
	{"in Chinese", "调用 ´ask_question´：\n* **问题：** \"区域？\"\n* **选项：** [\"华北\"，\"其他\"]\n", "华北|其他"},
	{"tool named after the list", "* **Question:** \"Zone?\"\n* **Options:** [\"EU\", \"Other\"]\n\nPut this with ´ask_question´.\n", "EU|Other"},

	{"no tool", "* **Question:** \"Indent?\"\n* **Options:** [\"Tabs\", \"Other\"]\n", ""},
	{"built at run time", "Use ask_question to offer the branches found.\n- Options: [one per branch]\n", ""},
	{"steps", "Use ´ask_question´ to confirm, then follow these steps:\n1. Run tests\n2. Push\n", ""},
	{"steps after a sentence", "Confirm with ´ask_question´ first.\n\n1. Run tests\n2. Push\n", ""},
	{"steps after a choice", "Use ´ask_question´ to let the user pick a branch.\n\n1. Check it out.\n2. Run the tests.\n", ""},
	{"steps that name the tool", "Select a target:\n1. Read the file\n2. Call ask_question\n3. Other\n", ""},
	{"steps in the next section", "Offer options with ask_question.\n## Select files\n1. Read\n2. Write\n", ""},
	{"questions", "Use ask_question to learn what they want:\n1. Which name?\n2. Which size?\n", ""},
	{"a question that the author answers", "Confirm with ask_question.\n\nWhat happens next?\n\n1. The build runs on each of the three systems\n2. It ships\n", ""},
	{"advice", "When you write options for ask_question:\n- Keep them short\n- Never add \"Other\"\n", ""},
	{"advice under the key", "Call ask_question.\n- Options:\n  - Keep them short\n  - Never add \"Other\"\n", ""},
	{"occasions", "Offer options through ask_question when:\n- Scope is unclear\n- Other\n", ""},
	{"ban that quotes options", "With ask_question, never add these options: \"Other\", \"Custom value\".\n", ""},
	{"ban that lists options", "Do not include these options in ask_question:\n- Other\n- Custom value\n", ""},
	{"forbidden tool", "Do NOT call the ´ask_question´ tool. Print these options:\n1. Go\n2. Other\n", ""},
	{"another tool", "Use ask_question there.\n\n## Claude\nCall AskUserQuestion:\n- question: \"Zone?\"\n- options: [\"EU\", \"Other\"]\n", ""},
	{"flags of a program", "Confirm with ask_question.\n## Usage\nOptions:\n- ´--all´\n- ´--other´\n", ""},
	{"flags nearby", "Confirm with ask_question, and run the script.\n\nOptions:\n- ´--all´: everything\n- ´-q´: quiet\n", ""},
	{"unrelated code nearby", "Confirm with ask_question.\n\nThen write the form:\n\n´´´json\n{\"field\": \"gender\", \"options\": [\"F\", \"M\", \"Other\"]}\n´´´\n", ""},
	{"bad on the line", "For ask_question:\n- Bad: ´options: [\"A\", \"Other\"]´\n", ""},
	{"bad in a sentence", "Do not call ask_question with options like this:\n\n1. A\n2. Other\n", ""},
	{"bad in a comment", "ask_question:\n´´´js\n// WRONG\noptions: [\"A\", \"Other\"]\n´´´\n", ""},
	{"commented out", "<!-- ask_question options: [\"A\", \"Other\"] -->\n", ""},
	{"prose under the key", "Call ask_question:\n- ´options´: Give the choices, best first, and mark it.\n", ""},
	{"topics", "Call ´ask_question´ with questions on these areas:\n- **Scale** - how far\n- **Other** - the rest\n", ""},
	{"several questions", "Use ´ask_question´ to let the user pick:\n- **Ratio**: 1:1, 16:9, 4:3\n- **Style**: Ink, Oil, Chalk\n", ""},
	{"what to do with each answer", "Use ´ask_question´: \"Ship now?\"\n- On yes, run the deploy script.\n- On no, stop here.\n", ""},
	{"steps under the call", "Call ´ask_question´ to select the branch, and carry on:\n1. Check it out.\n2. Run the tests.\n", ""},
	{"steps with a noun for choice", "Offer the options through ´ask_question´.\n\n1. Read the answer.\n2. Save it to the file.\n", ""},
	{"ban in a row", "Never pass ask_question the options \"Other\" or \"Custom value\".\n", ""},
	{"ban after the row", "In ask_question, the options \"Other\" and \"Custom value\" are forbidden.\n", ""},
	{"table of flags", "Confirm with ask_question.\n\n| Option | Meaning |\n|---|---|\n| ´--all´ | All |\n| ´--other´ | The rest |\n", ""},
	{"never closed", "ask_question options: [\"A\", \"Other\"\n", ""},
}

func TestOptionLists(t *testing.T) {
	for _, c := range optionCases {
		t.Run(c.name, func(t *testing.T) {
			var lists []string
			for _, list := range OptionLists(markdown.Parse(strings.ReplaceAll(c.body, "´", "`"))) {
				var labels []string
				for _, option := range list.Options {
					labels = append(labels, option.Label)
				}
				lists = append(lists, strings.Join(labels, "|"))
			}
			if got := strings.Join(lists, "; "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestOptionOffsets(t *testing.T) {
	const body = "Gọi ask_question:\n- **Options:** [\"Trái\", \"Other\" ]\n"
	list := OptionLists(markdown.Parse(body))[0]
	if key, last := body[list.Start:list.End], body[list.Options[1].Start:list.Options[1].End]; key != "Options" || last != `"Other"` {
		t.Errorf("the offsets hold %q and %q", key, last)
	}
}

func FuzzOptionLists(f *testing.F) {
	for _, c := range optionCases {
		f.Add(strings.ReplaceAll(c.body, "´", "`"))
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, list := range OptionLists(markdown.Parse(body)) {
			if len(list.Options) < 2 || list.Start > list.End || list.End > len(body) {
				t.Fatalf("bad list %+v", list)
			}
			end := list.Start
			for _, option := range list.Options {
				if option.Label == "" || option.Start < end || option.End < option.Start || option.End > len(body) {
					t.Fatalf("bad option %+v in %+v", option, list)
				}
				end = option.End
			}
		}
	})
}
