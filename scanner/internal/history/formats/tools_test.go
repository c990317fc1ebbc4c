package formats

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agy-audit/scanner/internal/history"
	ht "agy-audit/scanner/internal/history/historytest"
)

func showTool(e history.ToolEvent) string {
	side := "call"
	if e.IsResult {
		side = "result"
	}
	return strings.Join(strings.Fields(fmt.Sprintln(side, e.Kind, strings.Join(e.Paths, ","), e.Command, e.URL)), " ")
}

func TestClaudeResultsFindTheirCalls(t *testing.T) {
	home := ht.NewHome(t)
	call := `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"%s","name":"%s","input":%s}]}}`
	result := `{"type":"user","message":{"content":[{"tool_use_id":"%s","type":"tool_result","content":"%s"}]},"toolUseResult":%s}`
	home.Write(".claude/projects/p/s.jsonl",
		fmt.Sprintf(call, "a", "Read", `{"file_path":"/p/.env"}`), fmt.Sprintf(call, "b", "WebFetch", `{"url":"https://shop.invalid"}`),
		fmt.Sprintf(result, "b", "MARK_page", "{}"), fmt.Sprintf(result, "a", "MARK_env", `{"file":"MARK_copy"}`),
		fmt.Sprintf(call, "c", "Write", `{"content":"MARK_written","file_path":"C:\\p\\a.go"}`),
		fmt.Sprintf(call, "d", "Bash", `{"command":"make"}`), fmt.Sprintf(result, "d", "saved", `{"persistedOutputPath":"/h/tool-results/x1.txt"}`),
		fmt.Sprintf(result, "gone", "MARK_orphan", "{}"), `{"type":"user","message":{"content":"MARK_typed"}}`)
	home.Write(".claude/projects/p/s/tool-results/x1.txt", "MARK_long")
	expect(t, read(t.Context(), home).tools, "MARK_env result read /p/.env", "MARK_copy result read /p/.env", "MARK_orphan result",
		"MARK_page result web https://shop.invalid", "MARK_written call write C:/p/a.go", "MARK_long result shell make")
}

func TestCodexResultsFindTheirCalls(t *testing.T) {
	home := ht.NewHome(t)
	item := func(payload string) string { return `{"type":"response_item","payload":` + payload + `}` }
	script := func(id, code string) string {
		input, _ := json.Marshal(code)
		return item(`{"type":"custom_tool_call","call_id":"` + id + `","name":"exec","input":` + string(input) + `}`)
	}
	home.Write(".codex/sessions/rollout-x.jsonl",
		item(`{"type":"function_call","call_id":"a","name":"shell","arguments":"{\"command\":[\"bash\",\"-lc\",\"cat a\"],\"workdir\":\"/p\"}"}`),
		item(`{"type":"function_call_output","call_id":"a","output":"MARK_old"}`),
		script("b", `text(await tools.exec_command({cmd: "head -n 5 b"}))`), item(`{"type":"custom_tool_call_output","call_id":"b","output":"MARK_script"}`),
		script("c", `await tools.apply_patch("*** Begin Patch\n*** Add File: c.txt\n+ MARK_patch\n")`),
		`{"type":"event_msg","payload":{"item":{"type":"CommandExecution","command":["sh","-c","env"],"aggregated_output":"MARK_item"}}}`)
	home.SQL(".codex/thread_history_1.sqlite", "CREATE TABLE thread_items (item_json); INSERT INTO thread_items VALUES (?)",
		`{"type":"commandExecution","command":"/bin/bash -lc 'cat d'","aggregatedOutput":"MARK_row"}`)
	expect(t, read(t.Context(), home).tools, "MARK_old result read /p/a cat a", "MARK_script result read b head -n 5 b",
		"MARK_patch call write c.txt", "MARK_item result shell env", "MARK_row result read d cat d")
}

func TestAntigravityResultsFindTheirCalls(t *testing.T) {
	home := ht.NewHome(t)
	// The first call failed and is not in the log, and the last result comes before its call.
	home.Write(ht.Transcript("c"), `{"step_index":1,"type":"PLANNER_RESPONSE","tool_calls":[{"name":"view_file","args":{"AbsolutePath":"/p/gone"}},`+
		`{"name":"run_command","args":{"CommandLine":"\"env\""}}]}`, ht.LogLine(3, "GENERIC", "MARK_env"),
		ht.LogLine(9, "GENERIC", "Created At: now\nFile Path: `file:///p/a%20b`\nMARK_header"), ht.LogLine(5, "GENERIC", "MARK_early"),
		`{"step_index":4,"type":"PLANNER_RESPONSE","tool_calls":[{"name":"read_file","args":{"Path":"/p/x"}}]}`)
	home.Write(cli+"/brain/c/.system_generated/steps/3/output.txt", "MARK_output")
	call := ht.Field(ht.Field("view_file", 2)+ht.Field(`{"AbsolutePath":"/p/y"}`, 3), 5, 4)
	home.Database(ht.Chat{ID: "d", Steps: []ht.Step{{Type: 132, Payload: call + ht.Field("MARK_row", 140, 2, 1)}}})
	expect(t, read(t.Context(), home).tools, "MARK_env result shell env", "MARK_header result read /p/a b", "MARK_early result read /p/x",
		"MARK_output result shell env", "MARK_row result read /p/y")
}

func TestCursorResultsFindTheirCalls(t *testing.T) {
	home := ht.NewHome(t)
	home.SQL(".cursor/chats/w/k/store.db", `CREATE TABLE meta (key, value); CREATE TABLE blobs (id, data); INSERT INTO blobs VALUES
		(1, '{"role":"tool","content":[{"type":"tool-result","toolCallId":"a","result":"MARK_cli"}]}'),
		(2, '{"role":"assistant","content":[{"type":"tool-call","toolCallId":"a","toolName":"Read","args":{"path":"/p/a"}}]}')`)
	home.SQL(".config/Cursor/User/globalStorage/state.vscdb", `CREATE TABLE cursorDiskKV (key, value); INSERT INTO cursorDiskKV VALUES
		('bubbleId:e:1', '{"toolFormerData":{"name":"read_file","rawArgs":"{\"target_file\":\"b\"}","result":"MARK_editor"}}')`)
	expect(t, read(t.Context(), home).tools, "MARK_cli result read /p/a", "MARK_editor result read b")
}

func TestGeminiPatches(t *testing.T) {
	home := ht.NewHome(t)
	home.Write(".gemini/tmp/p/chats/session-1.jsonl", `{"sessionId":"g"}`, `{"id":"1","type":"user","content":"hello"}`,
		`{"id":"2","type":"gemini","toolCalls":[{"id":"a","name":"read_file","args":{"file_path":"x"},"result":"MARK_result"}]}`,
		`{"id":"3","type":"user","content":[{"functionResponse":{"id":"a","response":"MARK_again"}}]}`,
		`{"$patch":{"updates":[{"id":"1","content":[{"text":"MARK_typed"}]}]}}`,
		`{"$patch":{"id":"2","toolCalls":[{"id":"a","result":"MARK_patched"}]}}`, `{"$patch":{"removeIds":["1","2"]}}`)
	o := read(t.Context(), home)
	expect(t, o.summaries(), "g ok 1")
	expect(t, o.found, "MARK_result session-1.jsonl:3 tool-output", "MARK_again session-1.jsonl:4 tool-output",
		"MARK_typed session-1.jsonl:5 typed", "MARK_patched session-1.jsonl:6 tool-output")
	expect(t, o.tools, "MARK_result result read x", "MARK_again result read x", "MARK_patched result read x")
}

func TestALongResultKeepsItsCall(t *testing.T) {
	home, filler := ht.NewHome(t), strings.Repeat(`{"text":"a line"},`, mostInAPiece/18)
	home.Write(".gemini/tmp/p/chats/session-1.jsonl", `{"id":"2","type":"gemini","toolCalls":[{"id":"a","name":"read_file","args":{"file_path":"x"},`+
		`"resultDisplay":[{"text":"MARK_early"},`+filler+`{"text":"MARK_late"}]}]}`)
	expect(t, read(t.Context(), home).tools, "MARK_early result read x", "MARK_late result read x")
}

func TestOnlyACommandThatJustShowsFilesIsARead(t *testing.T) {
	for command, want := range map[string]string{
		"cat a b":                           "a,b",
		"cd lib && sed -n '1,9p' x | head":  "lib/x",
		"grep -rn -A 3 key /v 2>/dev/null":  "/v",
		"rg key":                            ".",
		"cat vendor/a; env":                 "",
		"cat vendor/a $(printenv KEY)":      "",
		"cat vendor/a - < .env":             "",
		"cat vendor/a > b":                  "",
		"cat 'vendor/a":                     "",
		"cat vendor/../.env vendor/./a.txt": ".env,vendor/a.txt",
	} {
		e := withShownFiles(history.ToolEvent{Kind: history.ToolShell, Command: command}, "")
		if got := strings.Join(e.Paths, ","); got != want || (e.Kind == history.ToolRead) != (want != "") {
			t.Errorf("%s: got a %s of %q, want %q", command, e.Kind, got, want)
		}
	}
}

func FuzzToolEvents(f *testing.F) {
	f.Add(`{"payload":{"type":"custom_tool_call","name":"exec","input":"tools.exec_command({cmd:\"cat a\"})"}}`)
	f.Add(`{"$patch":{"updates":[{"toolCalls":[{"name":"Bash","args":{"command":["sh","-c","cd; sed"]}}]}]}}`)
	f.Fuzz(func(t *testing.T, record string) {
		for _, tools := range []func([]byte) []history.ToolEvent{
			toolsInAntigravityLog, toolsInClaudeRecord, toolsInCodexRecord, toolsInCopilotEvent, toolsInCursorMessage, toolsInGeminiRecord,
		} {
			for _, e := range append(tools([]byte(record)), toolCall("", "bash", gjson.Parse(record))) {
				if len(e.Command) > longestCommand {
					t.Errorf("a command of %d bytes was kept", len(e.Command))
				}
			}
		}
	})
}
