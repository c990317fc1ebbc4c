package formats

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	ht "agy-audit/scanner/internal/history/historytest"
)

func TestClaude(t *testing.T) {
	home := ht.NewHome(t)
	home.Write(".claude/projects/-shop/s1.jsonl",
		`{"type":"mode"}`,
		`{"type":"user","cwd":"/srv/shop","message":{"content":"use MARK_typed"}}`,
		`{"message":{"content":[{"type":"text","text":"MARK_reply"}]},"type":"assistant","cwd":"/srv/shop/web"}`,
		`{"type":"user","message":{"content":[{"type":"tool_result","content":"a\nMARK_tool"}]}}`,
		`{"type":"user","isMeta":true,"message":{"content":"MARK_meta"}}`,
		`{"type":"user","message":{"content":[{"type":"text","text":"<system-reminder>no</system-reminder>"},{"type":"text","text":"yes"}]}}`,
		`{"type":"custom-title","customTitle":"Mine"}`, `{"type":"ai-title","aiTitle":"Theirs"}`)
	home.Write(".claude/projects/-shop/s1/subagents/deep/agent-a.jsonl", `{"type":"user","message":{"content":"MARK_task"}}`)
	home.Write(".claude/projects/-shop/s1/tool-results/r.txt", "MARK_result")
	home.Write(".claude/projects/-shop/s2.jsonl", `{"type":"user","forkedFrom":{"sessionId":"s1"}}`)
	home.Write(".claude/projects/-shop/memory/MEMORY.md", "MARK_memory")
	home.Write(".claude/file-history/s1/a@v1", "MARK_backup")
	home.Write(".claude/file-history/"+someID+"/b@v1", "left over")
	home.Write(".claude/paste-cache/p.txt", "MARK_paste")

	o := read(t.Context(), home)
	expect(t, o.summaries(), "s1 ok 5 Mine(custom-title) /srv/shop", "agent-a ok 1 /srv/shop subagent:s1", "s2 ok 1 fork:s1", someID+" side-files-only")
	expect(t, o.found, "MARK_typed s1.jsonl:2 typed", "MARK_reply s1.jsonl:3 model", "MARK_tool s1.jsonl:4 tool-output", "MARK_meta s1.jsonl:5 system",
		"MARK_task agent-a.jsonl:1 model", "MARK_result r.txt:1 tool-output", "MARK_backup a@v1:1 tool-output", "MARK_paste p.txt:1 typed")
	expect(t, o.prompts, "use MARK_typed", "yes", "MARK_task")
}

func packed(lines ...string) string {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	return string(encoder.EncodeAll([]byte(strings.Join(lines, "\n")), nil))
}

func TestCodex(t *testing.T) {
	home := ht.NewHome(t)
	home.Write(".codex/sessions/2026/06/01/rollout-2026-06-01T09-00-00-r1.jsonl.zst", packed(
		`{"type":"session_meta","payload":{"id":"r1","cwd":"/srv/shop"}}`,
		`{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"<environment_context>MARK_context"}]}}`,
		`{"type":"event_msg","payload":{"type":"user_message","message":"MARK_typed"}}`,
		`{"type":"response_item","payload":{"type":"function_call_output","output":"a\nMARK_tool"}}`,
		`{"type":"response_item","payload":{"type":"reasoning","encrypted_content":"`+strings.Repeat("Ab1", 80)+`-MARK_cipher"}}`))
	home.Write(".codex/archived_sessions/rollout-2026-06-02T09-00-00-r2.jsonl",
		`{"type":"session_meta","payload":{"forked_from_id":"r1","history_base":{"thread_id":"r1"}}}`,
		`{"type":"session_meta","payload":{"cwd":"/the/parent"}}`)
	home.Write(".codex/sessions/rollout-2025-04-01-r0.json", `{"session": {"id": "r0"}, "items": [`,
		`{"type": "message", "role": "user", "content": [{"text": "MARK_old"}]}]}`)
	home.Write(".codex/session_index.jsonl", `{"id":"r1","thread_name":"Old"}`, `{"id":"r1","thread_name":"New"}`)
	home.Write(".codex/config.toml", `sqlite_home = "~/state"`)
	home.SQL("state/state_5.sqlite", `CREATE TABLE threads (id, title, cwd); INSERT INTO threads VALUES ('r1', 'Weaker', '/no'), ('r9', 'Lost', '');
		CREATE TABLE remote_enrollments (token); INSERT INTO remote_enrollments VALUES ('MARK_signin')`)
	home.SQL("state/thread_history_1.sqlite", `CREATE TABLE thread_items (thread_id, item_type, item_json);
		INSERT INTO thread_items VALUES ('r1', 'commandExecution', '{"out":"a\nMARK_item"}')`)

	o := read(t.Context(), home)
	expect(t, o.summaries(), "r0 ok 1", "r1 ok 3 New(session_index) /srv/shop", "r2 empty 0 fork:r1", "r9 index-only Lost(threads)")
	const rollout = " rollout-2026-06-01T09-00-00-r1.jsonl.zst"
	expect(t, o.found, "MARK_context"+rollout+":2 system", "MARK_typed"+rollout+":3 typed", "MARK_tool"+rollout+":4 tool-output",
		"MARK_old rollout-2025-04-01-r0.json:2 typed", "MARK_item thread_history_1.sqlite tool-output @r1")
	expect(t, o.prompts, "MARK_typed", "MARK_old")
	if !o.Find("codex", "r1")[0].IsBase {
		t.Error("r1 is the base of r2")
	}
}

func TestATornPackedFileIsAGap(t *testing.T) {
	home := ht.NewHome(t)
	home.Write(".codex/sessions/rollout-cut.jsonl.zst", packed(`{"type":"event_msg","payload":{"type":"user_message"}}`)[:20])
	expect(t, read(t.Context(), home).gaps, "rollout-cut.jsonl.zst corrupt")
}

func TestGeminiCLI(t *testing.T) {
	home := ht.NewHome(t)
	home.Write(".gemini/projects.json", `{"projects": {"/srv/shop": "shop"}}`)
	home.Write(".gemini/tmp/shop/chats/session-1.jsonl",
		`{"sessionId":"g1","startTime":"2026-06-01T09:00:00Z"}`,
		`{"$set":{"messages":[{"id":"0","type":"user","content":[{"text":"<session_context>MARK_context"}]}]}}`,
		`{"id":"1","type":"user","content":[{"text":"MARK_rewound"}]}`,
		`{"$rewindTo":"1"}`,
		`{"id":"2","type":"gemini","content":"MARK_reply"}`,
		`{"id":"2","type":"gemini","toolCalls":[{"args":{},"result":"MARK_tool"}]}`,
		`{"$set":{"summary":"Shop talk"}}`)
	home.Write(".gemini/tmp/shop/chats/session-1.json", `{"sessionId": "g1", "messages": [`, `{"id": "0", "type": "user", "content": "MARK_legacy"}]}`)
	home.Write(".gemini/tmp/shop/chats/g1/g2.jsonl", `{"sessionId":"g2"}`, `{"id":"1","type":"gemini"}`)
	home.Write(".gemini/tmp/shop/logs.json", `[{"sessionId": "g1", "message": "MARK_logged"}]`)

	o := read(t.Context(), home)
	expect(t, o.gaps)
	expect(t, o.summaries(), "g1 ok 2 Shop talk(summary) /srv/shop", "g2 ok 1 /srv/shop subagent:g1")
	expect(t, o.found, "MARK_context session-1.jsonl:2 system", "MARK_rewound session-1.jsonl:3 typed", "MARK_reply session-1.jsonl:5 model",
		"MARK_tool session-1.jsonl:6 tool-output", "MARK_legacy session-1.json:2 typed", "MARK_logged logs.json:1 typed @g1")
}

func TestCursor(t *testing.T) {
	home := ht.NewHome(t)
	home.SQL(".cursor/chats/abc/k1/store.db", `CREATE TABLE blobs (id, data); CREATE TABLE meta (key, value); INSERT INTO meta VALUES ('0', '`+
		hex.EncodeToString([]byte(`{"name":"In the CLI","workspacePath":"/srv/shop"}`))+`');
		INSERT INTO blobs VALUES ('a', CAST('{"role":"tool","content":"a\nMARK_blob"}' AS blob))`)
	home.Write(".cursor/projects/shop/agent-transcripts/k1/k1.jsonl",
		`{"role":"user","message":{"content":[{"text":"<user_query>\nMARK_typed\n</user_query>"}]}}`, `{"role":"assistant"}`)
	home.Write(".cursor/projects/shop/agent-transcripts/k1/subagents/k2.jsonl", `{"role":"assistant"}`)
	home.SQL("Library/Application Support/Cursor/User/globalStorage/state.vscdb", `
		CREATE TABLE ItemTable (key TEXT UNIQUE, value BLOB); CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB);
		INSERT INTO ItemTable VALUES ('cursorAuth/accessToken', 'MARK_signin'), ('aiService.prompts', '[{"text":"MARK_prompt"}]');
		INSERT INTO cursorDiskKV VALUES ('composerData:e1', '{"name":"In the editor","blobEncryptionKey":"MARK_own"}'),
			('composerData:draft', '{}'), ('bubbleId:e1:1', '{"type":1,"text":"MARK_bubble","workspaceProjectDir":"/srv/web"}'),
			('bubbleId:e1:2', NULL), ('other', 'MARK_other')`)

	o := read(t.Context(), home)
	expect(t, o.summaries(), "k1 ok 2 In the CLI(meta) /srv/shop", "k2 ok 1 /srv/shop subagent:k1", "e1 ok 2 In the editor(meta) /srv/web")
	expect(t, o.found, "MARK_blob store.db tool-output", "MARK_typed k1.jsonl:1 typed", "MARK_prompt state.vscdb typed", "MARK_bubble state.vscdb typed @e1")
}

func TestAFolderKnownOnlyByItsHashIsRecognisedWhenScanned(t *testing.T) {
	home := ht.NewHome(t)
	home.Write(fmt.Sprintf(".gemini/tmp/%x/chats/g.jsonl", sha256.Sum256([]byte("/srv/my.app"))), `{"sessionId":"g"}`, `{"id":"1"}`)
	home.Write(".cursor/projects/srv-my-app/agent-transcripts/k.jsonl", `{"role":"user"}`)
	home.Write(".cursor/projects/srv-other/agent-transcripts/l.jsonl", `{"role":"user"}`)
	expect(t, read(t.Context(), home).summaries(), "g ok 1 /srv/my.app", "k ok 1 /srv/my.app", "l ok 1")
}

func TestSignInFilesAreNeverOpened(t *testing.T) {
	home := ht.NewHome(t)
	for _, name := range []string{
		".gemini/oauth_creds.json", ".gemini/google_accounts.json", ".gemini/jetski-standalone-oauth-token", ".gemini/tmp/shop/new-token",
		cli + "/antigravity-oauth-token", cli + "/daemon/a.json", cli + "/mcp_oauth_tokens.json", cli + "/cache/new-token.json",
		".gemini/antigravity-acp/acp_token.json", ".claude/.credentials.json", ".claude.json", ".claude/backups/a.json",
		".codex/auth.json", ".cursor/cli-config.json", ".config/cursor/auth.json",
	} {
		home.Write(name, `{"token":"MARK_signin"}`)
	}
	home.Write(cli+"/brain/"+someID+"/task.md", "MARK_task")
	symlink(t, home.Path(".gemini/oauth_creds.json"), home.Path(cli+"/brain/"+someID+"/notes.md"))
	symlink(t, home.Path(".claude"), home.Path(cli+"/brain/"+someID+"/folder"))

	o := read(t.Context(), home)
	expect(t, o.found, "MARK_task task.md:1 model")
	expect(t, o.gaps, "notes.md sign-in file", "folder link", "new-token unknown file")
	if len(o.Shared) > 1 || o.account.Files != 1 {
		t.Errorf("%d files were read and %d shared, want only the task", o.account.Files, len(o.Shared))
	}
}
