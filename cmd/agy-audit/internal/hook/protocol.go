// Package hook speaks the agents' hook protocols: it judges a write or a prompt, and
// works out the entry that an agent's hook file needs. Each agent has a file of its own.
package hook

import (
	"slices"

	"agy-audit/scanner"
)

// Event is a moment at which the hook runs.
type Event string

// The events. A user chooses among the first two.
const (
	Write  Event = "write"
	Prompt Event = "prompt"
	// feedback passes on the warnings of earlier writes, for an agent that takes none before a write.
	feedback Event = "feedback"
)

// object is a JSON object to print.
type object = map[string]any

// Protocol is how one agent runs a hook. The registry knows where its files are.
type Protocol struct {
	ID string
	// write, prompt and feedback are the agent's names for the events. Without the last, tell answers a write itself.
	write, prompt, feedback string
	input                   fields
	tools                   []tool

	// deny refuses a write, tell speaks to the model, and stop holds a prompt back.
	deny, tell, stop func(message string) object
	// saved is where a stopped prompt may still be, below the agent's own folder.
	saved []string
	// caveat is what else the user must know of a stopped prompt.
	caveat string

	// section is the key of the hook file that holds the events, and blank a file without it.
	section, blank string
	// element is what an event's list gets. matcher is empty unless the event is about a tool.
	element func(matcher, command string) any
	// windows is the shell that runs a hook there.
	windows shell
	// approval says what the user must still do before the agent runs the entries. It may be nil.
	approval func(Site, []Entry) string
}

// fields are gjson paths in the hook's input.
type fields struct{ conversation, folder, prompt, tool, arguments string }

// snakeCase is the input that several agents share.
var snakeCase = fields{conversation: "session_id", folder: "cwd", prompt: "prompt", tool: "tool_name", arguments: "tool_input"}

// tool names the arguments of a tool that writes. It has a content, a text to replace, or a patch.
type tool struct {
	name, path string
	// appends is the switch that adds the content to the file's end.
	content, appends string
	// chunks lists several replacements. all is the switch that replaces every match, and from the line where the search starts.
	chunks, old, replacement, all, from string
	patch                               string
}

// group is an element that gives its handlers a matcher.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Name    string `json:"name,omitempty"`
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

func inGroup(matcher, command string) any {
	return group{matcher, []handler{{Type: "command", Command: command, Timeout: timeoutSeconds}}}
}

func specific(event string, output object) object {
	output["hookEventName"] = event
	return object{"hookSpecificOutput": output}
}

func permissionDenied(reason string) object {
	return object{"permissionDecision": "deny", "permissionDecisionReason": reason}
}

func deciding(decision string) func(string) object {
	return func(reason string) object { return object{"decision": decision, "reason": reason} }
}

func addingContext(event string) func(string) object {
	return func(message string) object { return specific(event, object{"additionalContext": message}) }
}

// Protocols returns those of all agents that take the hook.
func Protocols() []*Protocol {
	return []*Protocol{antigravity(), claude(), codex(), gemini(), copilot()}
}

// For returns an agent's protocol, or nil.
func For(id string) *Protocol {
	all := Protocols()
	if at := slices.IndexFunc(all, func(p *Protocol) bool { return p.ID == id }); at >= 0 {
		return all[at]
	}
	return nil
}

// Name is the agent's name.
func (p *Protocol) Name() string {
	for _, agent := range scanner.Agents() {
		if agent.ID == p.ID {
			return agent.Name
		}
	}
	return p.ID
}
