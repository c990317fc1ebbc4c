package formats

import (
	"os"
	"strings"
	"testing"

	ht "agy-audit/scanner/internal/history/historytest"
)

func TestEveryCopyOfAnAntigravityConversationIsRead(t *testing.T) {
	home := ht.NewHome(t)
	db := home.Database(ht.Chat{ID: "c1", Steps: []ht.Step{
		ht.Typed("MARK_typed"), ht.Reply("MARK_reply"), ht.ToolOutput("A=1\nMARK_tool"), {Type: 999, Payload: ht.Field("MARK_unknown", 900, 7)},
		{Type: 15, Payload: ht.Field(ht.Field(`{"Code":"a\nMARK_argument"}`, 3)+ht.Field("MARK_signature", 6), 20, 7)},
	}})
	home.SQL(db, `INSERT INTO gen_metadata VALUES (0, ?); CREATE TABLE "a ""new"" one" (k PRIMARY KEY, v) WITHOUT ROWID;
		INSERT INTO "a ""new"" one" VALUES (1, 'MARK_table')`, []byte(ht.Field("MARK_prompt", 1, 2, 3)))
	home.Database(ht.Chat{Root: ".gemini/antigravity-ide", ID: "c2", Steps: []ht.Step{ht.Typed("MARK_wal")}, OnlyInWAL: true})
	brain := cli + "/brain/c1/"
	home.Write(ht.Transcript("c1"), ht.LogLine(0, "USER_INPUT", "hi"), ht.LogLine(2, "GENERIC", "x\nMARK_log"))
	home.Write(brain+".system_generated/logs/chunks/transcript/0.jsonl", ht.LogLine(1, "USER_INPUT", "MARK_rewound"))
	home.Write(brain+".system_generated/steps/7/output.txt", "one", "two\x00 MARK_output")
	home.Write(brain+"task.md.resolved.0", "MARK_revision")
	home.Write(brain+".system_generated/worktrees/w/.env", "MARK_checkout")
	home.Write(cli+"/history.jsonl", `{"display":"a\nMARK_history","conversationId":"c1"}`)
	home.Write(cli+"/log/cli-1.log", "MARK_glog")
	home.Write(cli+"/agyhub_summaries_proto.pb", ht.Field(ht.Field(someID, 1)+ht.Field("MARK_hub", 2, 1), 1))
	home.SQL(cli+"/conversation_summaries.db", `CREATE VIRTUAL TABLE conversations_fts USING fts5(conversation_id,
		a, b, c, d, e, f, g, h, i, j, k, l, user_body, agent_body);
		INSERT INTO conversations_fts (conversation_id, user_body) VALUES ('c1', 'MARK_fts')`)

	o := read(t.Context(), home)
	expect(t, o.gaps)
	expect(t, o.found,
		"MARK_typed c1.db#0 typed", "MARK_reply c1.db#1 model", "MARK_tool c1.db#2 tool-output", "MARK_unknown c1.db#3 tool-output",
		"MARK_argument c1.db#4 model", "MARK_prompt c1.db system", "MARK_table c1.db system", "MARK_wal c2.db#0 typed",
		"MARK_log transcript_full.jsonl:2#2 tool-output", "MARK_rewound 0.jsonl:1#1 typed", "MARK_output output.txt:2#7 tool-output",
		"MARK_revision task.md.resolved.0:1 model", "MARK_history history.jsonl:1 typed @c1", "MARK_glog cli-1.log:1 system",
		"MARK_hub agyhub_summaries_proto.pb @"+someID, "MARK_fts conversation_summaries.db typed @c1")
	if !o.Find("antigravity", "c1")[0].HoldsWorktree {
		t.Error("the worktree was not noticed")
	}
}

func TestAntigravityDetails(t *testing.T) {
	home := ht.NewHome(t)
	talk := []ht.Step{ht.Typed("hi"), ht.Checkpoint("First"), ht.Checkpoint("Newest")}
	home.Database(ht.Chat{ID: "plain", Workspace: "/srv/my%20shop", Steps: talk})
	home.Database(ht.Chat{ID: "renamed", Steps: talk})
	home.Write(cli+"/annotations/renamed.pbtxt", `tags: "title:\"no\"" title: "Caf\303\251 \'n\' co" starred:true`)
	home.Database(ht.Chat{ID: "fork", ForkedFrom: "plain", Workspace: "c%3A/api", Steps: talk[:1]})
	home.Database(ht.Chat{ID: "rewound", ForkedFrom: "rewound", Steps: talk[:1]})
	home.Database(ht.Chat{ID: "child", SpawnedBy: "plain", Steps: talk[:1]})
	home.Database(ht.Chat{ID: "empty"})
	home.Write(cli + "/conversations/blank.db")
	home.Write(cli+"/conversations/sealed.pb", "\x93\x01\xff")
	home.Write(cli+"/conversations/fork.pb", "\x93\x01\xff")
	home.Write(ht.Transcript("logs"), ht.LogLine(0, "USER_INPUT", "hi"), ht.LogLine(1, "CHECKPOINT", "# USER Objective:\nFrom logs\n"), ht.LogLine(1, "GENERIC", ""))
	home.Write(cli+"/history.jsonl", `{"display":"hi","workspace":"/srv/logs","conversationId":"logs"}`)
	home.Write(cli+"/brain/tempmediaStorage/a.txt", "no conversation")
	home.Database(ht.Chat{Root: ".gemini/antigravity-ide", ID: "other-root", Steps: talk[:1]})
	home.SQL(cli+"/conversation_summaries.db", `CREATE TABLE conversation_summaries (conversation_id, title, workspace_uris);
		INSERT INTO conversation_summaries VALUES ('ghost', 'Ghost', ''), ('other-root', 'Listed', '["file:///srv/ide"]')`)

	o := read(t.Context(), home)
	expect(t, o.summaries(),
		"plain ok 3 Newest(checkpoint) /srv/my shop", "renamed ok 3 Café 'n' co(annotation)", "fork ok 1 c:/api fork:plain",
		"rewound ok 1", "child ok 1 /srv/my shop subagent:plain", "empty empty 0", "blank empty 0", "sealed encrypted",
		"logs side-files-only 2 From logs(checkpoint) /srv/logs", "ghost index-only Ghost(summaries)", "other-root ok 1 Listed(summaries) /srv/ide")
	expect(t, o.gaps, "fork.pb encrypted", "sealed.pb encrypted")
	if c := o.Find("antigravity", "renamed")[0]; !c.Pinned || !c.First.Equal(ht.Start) || c.Last.Sub(c.First).Seconds() != 2 {
		t.Errorf("pinned %t, from %v to %v", c.Pinned, c.First, c.Last)
	}
}

func TestOnlyACoveredCopyIsRedundant(t *testing.T) {
	home := ht.NewHome(t)
	short, long := []ht.Step{ht.Typed("a")}, []ht.Step{ht.Typed("a"), ht.Reply("b")}
	home.Database(ht.Chat{Root: ".gemini/antigravity", ID: "behind", Steps: short})
	home.Database(ht.Chat{Root: ".gemini/antigravity-backup", ID: "behind", Steps: long})
	home.Database(ht.Chat{Root: ".gemini/antigravity", ID: "diverged", Steps: short, At: ht.Start.AddDate(0, 0, 1)})
	home.Database(ht.Chat{Root: ".gemini/antigravity-backup", ID: "diverged", Steps: long})
	home.Database(ht.Chat{ID: "linked", Steps: short})
	home.Check(os.Mkdir(home.Path(".gemini/antigravity-ide"), 0o750))
	symlink(t, home.Path(cli+"/conversations"), home.Path(".gemini/antigravity-ide/conversations"))

	var redundant []string
	for _, c := range read(t.Context(), home).Conversations {
		if c.CopyOf != nil {
			redundant = append(redundant, placesOf(home).InHome(c.Path()))
		}
	}
	expect(t, redundant, "~/.gemini/antigravity/conversations/behind.db")
}

func TestWhatIsNotReadIsAGap(t *testing.T) {
	home := ht.NewHome(t)
	home.Write(cli+"/conversations/noise.db", "SQLite format 3\x00"+strings.Repeat("\x07\xf3", 4000)+" MARK_salvaged ")
	cut := home.Database(ht.Chat{ID: "cut", Steps: []ht.Step{ht.Typed("say MARK_cut now"), ht.Reply(strings.Repeat("x ", 50_000))}})
	home.Check(os.Truncate(home.Path(cut), 40_960))
	home.SQL(home.Database(ht.Chat{ID: "newer", Steps: []ht.Step{ht.Typed("MARK_newer")}}), "PRAGMA user_version = 2")
	home.SQL(cli+"/conversations/alien.db", "CREATE TABLE turns (text); INSERT INTO turns VALUES ('MARK_alien')")
	home.Write(cli+"/conversations/"+someID+".xyz", "\x00\x01")
	home.Write(ht.Transcript("noise"), "\x1f\x8b\x08\x00\x00 packed")
	home.Write(cli+"/brain/noise/core.bin", "\x7fELF\x00\x00\x01")
	home.Write(cli+"/brain/noise/shot.png", "\x89PNG\r\n\x1a\n\x00\x00")

	o := read(t.Context(), home)
	expect(t, o.gaps, "noise.db corrupt", "cut.db corrupt", "newer.db unknown format", "alien.db unknown format",
		someID+".xyz unknown format", "transcript_full.jsonl unknown format", "core.bin binary")
	expect(t, o.found, "MARK_salvaged noise.db", "MARK_cut cut.db", "MARK_newer newer.db#0 typed", "MARK_alien alien.db system")
	expect(t, o.summaries(), "noise unreadable", "cut unreadable", "newer ok 1", "alien ok", someID+" unreadable")
	if o.account.Media != 1 {
		t.Errorf("%d pictures were counted, want 1", o.account.Media)
	}
}

func TestSideFilesAreNoOrphansWhileTheRecordCannotBeSeen(t *testing.T) {
	home := ht.NewHome(t)
	home.Write(ht.Transcript("c"), ht.LogLine(0, "USER_INPUT", "hi"))
	home.Check(os.Mkdir(home.Path(cli+"/conversations"), 0o750))
	symlink(t, home.Path("unplugged/c.db"), home.Path(cli+"/conversations/c.db"))
	o := read(t.Context(), home)
	expect(t, o.summaries(), "c unreadable 1")
	expect(t, o.gaps, "c.db link")
}

func TestAKeyCutByTheShortLogIsNoSecondKey(t *testing.T) {
	home := ht.NewHome(t)
	cut := ht.LogLine(0, "GENERIC", "MARK_wh\n<truncated 900 bytes>\n")
	home.Write(ht.Transcript("both"), ht.LogLine(0, "GENERIC", "MARK_whole"))
	home.Write(strings.Replace(ht.Transcript("both"), "_full", "", 1), cut)
	home.Write(strings.Replace(ht.Transcript("short"), "_full", "", 1), "", cut)
	expect(t, read(t.Context(), home).found, "MARK_whole transcript_full.jsonl:1#0 tool-output", "MARK_wh transcript.jsonl:2#0 tool-output")
}

func symlink(t *testing.T, target, link string) {
	t.Helper()
	if err := os.Symlink(target, link); err != nil {
		t.Skip("no links here:", err)
	}
}
