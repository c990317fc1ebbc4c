package hook

import "runtime"

// Source: Copilot CLI 1.0.102, as it ran. It gives some models apply_patch in place of the other tools.
func copilot() *Protocol {
	return &Protocol{
		ID: "copilot", write: "preToolUse", prompt: "userPromptSubmitted",
		input: fields{conversation: "sessionId", folder: "cwd", prompt: "prompt", tool: "toolName", arguments: "toolArgs"},
		tools: []tool{
			{name: "create", path: "path", content: "file_text"},
			{name: "edit", path: "path", old: "old_str", replacement: "new_str"},
			{name: "apply_patch", patch: "input"},
		},
		deny: permissionDenied, stop: deciding("block"),
		tell:    func(message string) object { return object{"additionalContext": message} },
		saved:   []string{"session-state", "session-store.db", "command-history-state.json"},
		section: "hooks", blank: "{\n  \"version\": 1\n}\n", windows: powerShell,
		element: func(matcher, command string) any {
			element := object{"type": "command", "timeoutSec": timeoutSeconds}
			if runtime.GOOS == "windows" {
				element["powershell"] = command
			} else {
				element["bash"] = command
			}
			if matcher != "" {
				element["matcher"] = matcher
			}
			return element
		},
		approval: inProject("Copilot runs it once you have trusted this folder."),
	}
}
