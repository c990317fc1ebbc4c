package hook

// Source: antigravity.google/docs/hooks, October 2026, and published trials of its CLI, which met the last two tools.
// It was not run. Before a tool, any output but a decision blocks the call, so warnings wait for the next model call.
func antigravity() *Protocol {
	replace := tool{name: "replace_file_content", path: "TargetFile", old: "TargetContent", replacement: "ReplacementContent", all: "AllowMultiple", from: "StartLine"}
	replaceSeveral := replace
	replaceSeveral.name, replaceSeveral.chunks = "multi_replace_file_content", "ReplacementChunks"
	return &Protocol{
		ID: "antigravity", write: "PreToolUse", prompt: "PreInvocation", feedback: "PreInvocation",
		input: fields{
			conversation: "conversationId", folder: "workspacePaths.0", prompt: "lastUserInput", tool: "toolCall.name", arguments: "toolCall.args",
		},
		tools: []tool{
			{name: "write_to_file", path: "TargetFile", content: "CodeContent"}, replace, replaceSeveral,
			{name: "write_file", path: "Path", content: "Content", appends: "Append"},
			{name: "edit_file", path: "Path", old: "Target", replacement: "Replacement", all: "AllowMultiple"},
		},
		deny: deciding("deny"),
		tell: func(message string) object {
			return object{"injectSteps": []object{{"systemMessage": object{"systemMessage": message}}}}
		},
		stop: func(reason string) object {
			return object{"terminationBehavior": "terminate", "injectSteps": []object{{"errorMessage": object{"userMessage": reason}}}}
		},
		saved:   []string{"antigravity*"},
		caveat:  "Its next turn may send the saved prompt, so start a new conversation.",
		section: "agy-audit", blank: "{}\n", windows: commandPrompt,
		element: func(matcher, command string) any {
			if matcher == "" { // a group under any other event loses the whole file
				return handler{Type: "command", Command: command, Timeout: timeoutSeconds}
			}
			return inGroup(matcher, command)
		},
	}
}
