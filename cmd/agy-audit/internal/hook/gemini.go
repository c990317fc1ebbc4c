package hook

import "slices"

// geminiName is how Gemini CLI lists our handlers.
const geminiName = "agy-audit"

// Source: Gemini CLI 0.72.0, as it ran. It takes feedback only after a tool.
func gemini() *Protocol {
	return &Protocol{
		ID: "gemini", write: "BeforeTool", prompt: "BeforeAgent", feedback: "AfterTool", input: snakeCase,
		tools: []tool{
			{name: "write_file", path: "file_path", content: "content"},
			{name: "replace", path: "file_path", old: "old_string", replacement: "new_string", all: "allow_multiple"},
		},
		deny: deciding("deny"), tell: addingContext("AfterTool"), stop: deciding("deny"),
		saved:   []string{"tmp/*/logs.json"},
		section: "hooks", blank: "{}\n", windows: powerShell,
		element: func(matcher, command string) any {
			const milliseconds = 1000
			return group{matcher, []handler{{Name: geminiName, Type: "command", Command: command, Timeout: timeoutSeconds * milliseconds}}}
		},
		approval: geminiApproval,
	}
}

func geminiApproval(s Site, entries []Entry) string {
	if _, d, err := s.open(); err == nil {
		disabled := d.children(d.member(d.member(d.root(), "hooksConfig"), "disabled"))
		if slices.ContainsFunc(disabled, func(name *node) bool { return d.value(name) == geminiName }) {
			return `Gemini CLI skips it until you take it out of "hooksConfig.disabled".`
		}
	}
	return inProject("Gemini CLI runs it once you have trusted this folder.")(s, entries)
}
