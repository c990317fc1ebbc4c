package formats

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	ht "agy-audit/scanner/internal/history/historytest"
)

func TestCopilot(t *testing.T) {
	home, dir := ht.NewHome(t), ".copilot/session-state/k/"
	home.Write(dir+"events.jsonl", `{"type":"session.start","data":{"sessionId":"k","context":{"cwd":"/srv/shop"}}}`,
		`{"type":"user.message","data":{"content":"try MARK_typed"}}`, `{"type":"user.message","data":{"content":"MARK_skill","source":"skill-a"}}`,
		`{"type":"tool.execution_start","data":{"toolCallId":"a","toolName":"view","arguments":{"path":"/srv/shop/.env"}}}`,
		`{"type":"tool.execution_complete","data":{"toolCallId":"a","result":{"content":"x\nMARK_read"}}}`)
	home.Write(dir+"workspace.yaml", "name: 'Fix: the cart'")
	home.Write(dir+"rewind-file-snapshots/backups/0a", "MARK_before")
	home.SQL(dir+"session.db", "CREATE TABLE todos (title); INSERT INTO todos VALUES ('MARK_todo')")
	home.Write(".copilot/command-history-state.json", `{"commandHistory":["a\nMARK_history"]}`)
	home.Write(".copilot/config.json", `{"token":"MARK_signin"}`)
	home.SQL(".copilot/session-store.db", `CREATE TABLE sessions (id, cwd, summary); INSERT INTO sessions VALUES ('k', '', 'Older'), ('gone', '/srv/old', 'Old');
		CREATE TABLE turns (session_id, user_message); INSERT INTO turns VALUES ('gone', 'MARK_turn')`)
	home.Write(".config/Code/User/workspaceStorage/1/chatSessions/a.json", `{"text":"a\nMARK_editor"}`)

	o := read(t.Context(), home)
	expect(t, o.summaries(), "k ok 2 Fix: the cart(workspace) /srv/shop", "gone index-only Old(sessions) /srv/old")
	expect(t, o.found, "MARK_typed events.jsonl:2 typed", "MARK_skill events.jsonl:3 system", "MARK_read events.jsonl:5 tool-output",
		"MARK_before 0a:1 tool-output", "MARK_todo session.db", "MARK_history command-history-state.json:1 typed",
		"MARK_turn session-store.db typed @gone", "MARK_editor a.json:1")
	expect(t, o.tools, "MARK_read result read /srv/shop/.env")
	expect(t, o.prompts, "try MARK_typed")
	expect(t, o.gaps)
}

func TestAnUnknownFileIsReadOrListed(t *testing.T) {
	home := ht.NewHome(t)
	var want []string
	for i, name := range []string{
		cli + "/brain/loose.md", cli + "/newstore/a.jsonl", cli + "/history.jsonl.1", cli + "/annotations/a.bak", cli + "/conversations/old/a",
		".claude/projects/loose.jsonl", ".claude/projects/p/.hidden", ".claude/history.jsonl.bak", ".codex/sessions/.partial",
		".cursor/projects/p/new/1.txt", ".cursor/chats/w/k/notes", ".gemini/tmp/p/logs/a.jsonl", ".gemini/tmp/p/new/a", ".copilot/session-state/a",
	} {
		home.Write(name, fmt.Sprintf("MARK_%d", i))
		want = append(want, fmt.Sprintf("MARK_%d %s:1", i, filepath.Base(name)))
	}
	for _, name := range []string{cli + "/newstore/state.json", ".codex/new_1.sqlite", cli + "/bin/tool", ".claude/projects/.DS_Store"} {
		home.Write(name, "MARK_unread")
	}
	o := read(t.Context(), home)
	expect(t, o.found, want...)
	expect(t, o.gaps, "state.json unknown file", "new_1.sqlite unknown file")
}

func TestAStoreBehindABrokenLinkIsOneGap(t *testing.T) {
	for _, name := range []string{
		".claude", ".claude/projects/p", ".codex/sessions", cli, cli + "/brain", cli + "/brain/" + someID, ".gemini/tmp", ".cursor", ".cursor/projects",
		".config/Cursor", ".copilot", ".copilot/session-state",
	} {
		home := ht.NewHome(t)
		home.Check(os.MkdirAll(filepath.Dir(home.Path(name)), 0o700))
		symlink(t, home.Path("unmounted"), home.Path(name))
		expect(t, read(t.Context(), home).gaps, filepath.Base(name)+" link")
	}
}

func TestAConversationKnowsItsFilesAndWhetherItIsOpen(t *testing.T) {
	home := ht.NewHome(t)
	pid := fmt.Sprint(os.Getpid())
	own := []string{
		".claude/projects/p/ID.jsonl", ".claude/projects/p/ID/", ".claude/file-history/ID/", ".claude/session-env/ID/", ".claude/debug/ID.txt",
		".codex/sessions/rollout-ID.jsonl", ".codex/shell_snapshots/ID.1.sh", ".copilot/session-state/ID/",
		".gemini/tmp/p/chats/session-1.jsonl", ".gemini/tmp/p/tool-outputs/session-ID/", ".gemini/tmp/p/ID/",
	}
	var want, got, open []string
	for _, name := range own {
		name = strings.ReplaceAll(name, "ID", someID)
		if want = append(want, home.Path(name)); strings.HasSuffix(name, "/") {
			home.Check(os.MkdirAll(home.Path(name), 0o700))
		} else {
			home.Write(name, `{"sessionId":"`+someID+`"}`)
		}
	}
	home.Write(".claude/sessions/1.json", `{"pid":`+pid+`,"sessionId":"`+someID+`"}`)
	home.Write(".codex/thread-writer-locks/" + someID + ".lock")
	home.Write(".copilot/session-state/" + someID + "/inuse." + pid + ".lock")
	home.Write(".copilot/session-state/crashed/inuse.2147483646.lock")
	want = append(want, home.Path(".copilot/session-state/crashed"))

	at := func(now time.Time) {
		got, open = nil, nil
		for _, c := range List(t.Context(), Options{Places: placesOf(home), Now: now, Excluded: func(string) bool { return false }}).Conversations {
			if got = append(got, c.OnDisk()...); c.InUse {
				open = append(open, c.Agent.ID)
			}
		}
	}
	at(time.Now())
	expect(t, got, want...)
	expect(t, open, "claude", "codex", "copilot")
	at(time.Now().AddDate(0, 0, 2))
	expect(t, open, "claude", "copilot")
}

func TestAGeminiSessionGoesOnInAFileWithoutAHeader(t *testing.T) {
	home := ht.NewHome(t)
	home.Write(".gemini/tmp/p/chats/session-10-00-3f2b8c1e.jsonl", `{"sessionId":"`+someID+`"}`, `{"id":"1","type":"user"}`)
	home.Write(".gemini/tmp/p/chats/session-10-01-3f2b8c1e.jsonl", `{"id":"2","type":"user"}`)
	o := read(t.Context(), home)
	expect(t, o.summaries(), someID+" ok 1")
	if files := o.Conversations[0].OnDisk(); len(files) != 2 {
		t.Errorf("its files are %v", files)
	}
}

func TestTimesAsProgramsWriteThem(t *testing.T) {
	for _, text := range []string{
		"2026-05-01T10:00:00Z", "2026-05-01T10:00:00.000+0000", "2026-05-01T17:00:00+07", "2026-05-01 10:00:00", "2026-05-01 05:00:00 -0500",
	} {
		if got := parseTime(text); !got.Equal(time.Date(2026, time.May, 1, 10, 0, 0, 0, time.UTC)) {
			t.Errorf("%s gave %v", text, got)
		}
	}
}

func TestAnIndentedListKeepsStepsAndLines(t *testing.T) {
	home := ht.NewHome(t)
	long := strings.Repeat(`} \" `, mostInAPiece/4)
	home.Write(ht.Transcript("c"), "[", ` {"step_index": 4, "type": "GENERIC",`, `  "content": "MARK_a `+long+` MARK_b"},`,
		` {"step_index": 5, "type": "USER_INPUT",`, `  "content": "MARK_torn`, ` {"step_index": 6, "type": "GENERIC", "content": "MARK_c"}`, "]")
	expect(t, read(t.Context(), home).found, "MARK_a transcript_full.jsonl:3#4 tool-output", "MARK_b transcript_full.jsonl:3#4 tool-output",
		"MARK_torn transcript_full.jsonl:5#5 typed", "MARK_c transcript_full.jsonl:6#6 tool-output")
}
