package hook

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
			return group{matcher, []handler{{Name: "agy-audit", Type: "command", Command: command, Timeout: timeoutSeconds * milliseconds}}}
		},
		approval: inProject("Gemini CLI runs it once you have trusted this folder."),
	}
}
