package hook

// Source: Codex 0.177.3, as it ran.
func codex() *Protocol {
	return &Protocol{
		ID: "codex", write: "PreToolUse", prompt: "UserPromptSubmit", input: snakeCase,
		tools:   []tool{{name: "apply_patch", patch: "command"}},
		deny:    func(reason string) object { return specific("PreToolUse", permissionDenied(reason)) },
		tell:    addingContext("PreToolUse"),
		stop:    deciding("block"),
		saved:   []string{"history.jsonl"},
		section: "hooks", blank: "{}\n", element: inGroup, windows: commandPrompt,
		approval: codexApproval,
	}
}

func codexApproval(Site, []Entry) string {
	return "Codex skips it until you approve it, as Codex starts or in /hooks."
}
