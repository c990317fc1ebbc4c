package formats

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/history"
)

var (
	scriptedCall    = lazy.Regexp(`\btools\.(\w+)\(`)
	scriptedCommand = lazy.Regexp(`\bcmd"?\s*:\s*("(?:[^"\\]|\\.)*")`)
)

func toolsInCodexRecord(record []byte) []history.ToolEvent {
	for _, path := range []string{"payload.item", "payload"} {
		if item := gjson.GetBytes(record, path); item.Exists() {
			return toolsInCodexItem(item)
		}
	}
	return toolsInCodexItem(gjson.ParseBytes(record))
}

func actsInCodexRecord(kind string, record []byte) []history.Act {
	if kind == "compacted" {
		return []history.Act{{Kind: history.Compacted}}
	}
	// Codex answers "$name" in a prompt by adding the skill as a further message.
	if kind == "response_item" && holds(record, "<skill>") && gjson.GetBytes(record, "payload.role").Str == "user" {
		if text := gjson.GetBytes(record, "payload.content.0.text").Str; strings.HasPrefix(text, "<skill>") {
			return []history.Act{{Kind: history.SkillCalled, Skill: between(text, "name"), Path: toolPath(between(text, "path"))}}
		}
	}
	return skillActs(record, toolsInCodexRecord)
}

// toolsInCodexItem reads the model's own calls, and the items and events in which Codex repeats them with their output.
func toolsInCodexItem(item gjson.Result) []history.ToolEvent {
	id, name := item.Get("call_id").Str, item.Get("name").Str
	var event history.ToolEvent
	switch plainName(item.Get("type").Str) {
	case "functioncall":
		event = toolCall(id, name, item.Get("arguments"))
	case "customtoolcall":
		event = codexScript(id, name, item.Get("input"))
	case "localshellcall":
		event = toolCall(id, "shell", item.Get("action"))
	case "websearchcall", "websearch":
		event = toolCall("", "web_search", item.Get("action"))
	case "functioncalloutput", "customtoolcalloutput", "mcptoolcallend":
		event = toolResult(id, gjson.Result{})
	case "commandexecution", "execcommandend":
		event = toolCall(id, "shell", item)
		if event.Raw = item.Get("command").Raw; event.Raw != "" {
			output := item.Get("[aggregated_output,aggregatedOutput,stdout,stderr]").Raw
			return []history.ToolEvent{event, resultOf(event, output)}
		}
		event = resultOf(event, "")
	case "filechange", "patchapplyend":
		event = history.ToolEvent{Name: "apply_patch", Kind: history.ToolWrite}
		for file, change := range item.Get("changes").ForEach { // an object by path, or a list
			event.Paths = append(event.Paths, toolPath(cmp.Or(file.Str, change.Get("path").Str)))
		}
	default:
		return nil
	}
	return []history.ToolEvent{event}
}

// codexScript describes a call whose input is a patch, or JavaScript that calls the tools.
// A script is understood only if it calls one tool, or runs nothing but commands that are written out.
func codexScript(id, name string, input gjson.Result) history.ToolEvent {
	calls, commands := scriptedCall().FindAllStringSubmatch(input.Str, -1), scriptedCommand().FindAllStringSubmatch(input.Str, -1)
	switch {
	case name != "exec":
	case len(calls) > 0 && len(calls) == len(commands):
		lines := make([]string, len(commands))
		for i, command := range commands {
			lines[i] = gjson.Parse(command[1]).Str
		}
		command := argumentText(gjson.Result{Str: strings.Join(lines, "\n")})
		return withShownFiles(history.ToolEvent{CallID: strings.Clone(id), Name: "exec_command", Kind: history.ToolShell, Command: command}, "")
	case len(calls) == 1 && calls[0][1] == "apply_patch":
		name, input = "apply_patch", gjson.Result{Raw: input.Str}
	}
	event := toolCall(id, name, input)
	event.Raw = ""
	return event
}
