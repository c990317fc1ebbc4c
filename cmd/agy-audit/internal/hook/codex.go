package hook

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"agy-audit/internal/textfile"
)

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

// codexApproval reads Codex's record of the hooks that the user has approved. Each is known by its place and its hash.
func codexApproval(s Site, entries []Entry) string {
	var settings struct {
		Hooks struct {
			State map[string]struct {
				Hash    string `toml:"trusted_hash"`
				Enabled *bool
			}
		}
	}
	text, _ := textfile.Read(filepath.Join(s.files.Home, "config.toml"), mostInput)
	_ = toml.Unmarshal([]byte(text), &settings) // what cannot be read approves nothing
	for _, e := range entries {
		event := map[string]string{s.write: "pre_tool_use", s.prompt: "user_prompt_submit"}[e.list.key]
		identity := object{"event_name": event, "hooks": []object{{"type": "command", "command": e.command, "timeout": timeoutSeconds, "async": false}}}
		if e.list.key == s.write {
			identity["matcher"] = s.matcher()
		}
		switch state := settings.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", s.Path, event, e.position[0], e.position[1])]; {
		case state.Enabled != nil && !*state.Enabled:
			return "Codex skips it until you switch it on again in /hooks."
		case state.Hash != fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(encode(identity, "", "")))):
			return "Codex skips it until you approve it, as Codex starts or in /hooks."
		}
	}
	return ""
}
