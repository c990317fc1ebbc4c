package formats

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"agy-audit/scanner/internal/history"
)

const antigravityCallMark = `"tool_calls"`

// toolsInAntigravityLog pairs by step number, as the logs give calls no ID: each call's result
// takes the next number, even where a failed step is left out of the log.
func toolsInAntigravityLog(record []byte) (events []history.ToolEvent) {
	step := int(gjson.GetBytes(record, "step_index").Int())
	if originInAntigravityLog(record, nil).Author != history.Tool {
		for i, call := range gjson.GetBytes(record, "tool_calls").Array() {
			events = append(events, toolCall(strconv.Itoa(step+1+i), call.Get("name").Str, call.Get("args")))
		}
		return events
	}
	result := history.ToolEvent{IsResult: true, CallID: strconv.Itoa(step), Kind: toolKind(gjson.GetBytes(record, "type").Str)}
	// Only the agent's own header is believed. What follows it is anyone's text.
	const longestHeader = 2 << 10
	head := string(record[:min(len(record), longestHeader)]) + ` "` // the quote ends the content where it is cut
	for line := range strings.Lines(gjson.Get(head, "content").Str) {
		line = strings.TrimSpace(line)
		if uri, ok := strings.CutPrefix(line, "File Path: "); ok {
			result.Kind, result.Paths = history.ToolRead, []string{toolPath(strings.Trim(uri, "`"))}
		} else if strings.HasPrefix(line, "The command ") {
			result.Kind = history.ToolShell
		} else if line == "" || strings.HasPrefix(line, "Created At: ") || strings.HasPrefix(line, "Completed At: ") {
			continue
		}
		break
	}
	return []history.ToolEvent{result}
}

func fullestLog(c *history.Conversation) *history.File {
	for _, f := range c.Files { // they are sorted by fullness
		if rank := fullness(f); rank >= 0 && rank < len(logsByFullness) {
			return f
		}
	}
	return nil
}

// toolsInAntigravityRow needs no pairing: a step that runs a tool repeats its call.
func toolsInAntigravityRow(row history.TableRow) []history.ToolEvent {
	if row.Table != "steps" {
		return nil
	}
	return toolsInAntigravityStep(originInAntigravityRow(row, nil).Author == history.Tool, row.Bytes("metadata"), row.Bytes("step_payload"))
}

func toolsInAntigravityStep(runsTool bool, metadata, payload history.Message) (events []history.ToolEvent) {
	describe := func(call history.Message) history.ToolEvent {
		return toolCall("", call.Text(2), gjson.Parse(call.Text(3)))
	}
	if !runsTool {
		for _, call := range payload.At(20).Bytes.All(7) {
			events = append(events, describe(call))
		}
		return events
	}
	call := metadata.At(4).Bytes
	for _, metadata := range payload.All(5) { // the column is a copy of this
		if len(call) == 0 {
			call = metadata.At(4).Bytes
		}
	}
	event := describe(call)
	// Older builds have a message for each tool, and may not repeat the call.
	if file := payload.Text(14, 1); file != "" {
		event.Kind, event.Paths = history.ToolRead, []string{toolPath(file)}
	} else if command := payload.Text(28, 23); command != "" {
		event = withShownFiles(history.ToolEvent{Name: event.Name, Kind: history.ToolShell, Command: command, Raw: command}, toolPath(payload.Text(28, 2)))
	}
	return []history.ToolEvent{event, resultOf(event, "")}
}
