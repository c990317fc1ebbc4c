package hook

// Source: Claude Code 2.1.358, as it ran.
func claude() *Protocol {
	return &Protocol{
		ID: "claude", write: "PreToolUse", prompt: "UserPromptSubmit", input: snakeCase,
		tools: []tool{
			{name: "Write", path: "file_path", content: "content"},
			{name: "Edit", path: "file_path", old: "old_string", replacement: "new_string", all: "replace_all"},
		},
		deny: func(reason string) object { return specific("PreToolUse", permissionDenied(reason)) },
		tell: addingContext("PreToolUse"),
		stop: func(reason string) object {
			answer := specific("UserPromptSubmit", object{"suppressOriginalPrompt": true}) // or it would repeat the key
			answer["decision"], answer["reason"] = "block", reason
			return answer
		},
		saved:   []string{"projects", "history.jsonl"},
		section: "hooks", blank: "{}\n", element: inGroup, windows: posixShell,
		approval: inProject("Claude Code runs it once you have trusted this folder."),
	}
}
