package scanner

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"agy-audit/scanner/facts"
	ht "agy-audit/scanner/internal/history/historytest"
)

// historyHome is a home with a project in it, which is the folder that is scanned.
type historyHome struct {
	*ht.Home
	project string
}

func newHistoryHome(tb testing.TB) historyHome {
	tb.Helper()
	home := ht.NewHome(tb)
	home.Write("shop/web/index.js")
	return historyHome{home, home.Path("shop")}
}

func (h historyHome) options() Options {
	return Options{Path: h.project, Home: h.Dir, Now: ht.Start.AddDate(0, 0, 30)}
}

func (h historyHome) scan(tb testing.TB, adjust func(*Options)) *facts.Inventory {
	tb.Helper()
	options := h.options()
	adjust(&options)
	inventory, err := Scan(tb.Context(), options)
	h.Check(err)
	return inventory
}

// numberedKey is a token in GitHub's shape, made so that no file needs to hold one.
func numberedKey(n int) string {
	return "ghp_" + fmt.Sprintf("%02d", n) + "Zq8Lm3Xv7Rt1Kd9Wb5" + "Hs2Np6Jc4Fy0GaUe"
}

func conversationIDs(inventory *facts.Inventory) string {
	var ids []string
	for _, c := range inventory.Conversations {
		ids = append(ids, c.ID)
	}
	return strings.Join(ids, " ")
}

func secretPlaces(inventory *facts.Inventory) string {
	var places []string
	for _, secret := range inventory.Secrets {
		places = append(places, strings.TrimSuffix(fmt.Sprintf("%s:%d", filepath.Base(secret.Path), secret.Line), ":0"))
	}
	slices.Sort(places)
	return strings.Join(places, " ")
}

func TestNarrowingTheHistory(t *testing.T) {
	home := newHistoryHome(t)
	recent, leak := ht.Start.AddDate(0, 0, 28), func(n int) []ht.Step { return []ht.Step{ht.Typed("use " + numberedKey(n))} }
	home.Database(ht.Chat{ID: "here", Workspace: home.Path("shop/web"), At: recent, Steps: leak(1)})
	home.Database(ht.Chat{ID: "child", SpawnedBy: "here", At: recent, Steps: leak(2)})
	home.Database(ht.Chat{ID: "old", Workspace: home.project, Steps: leak(3)})
	home.Database(ht.Chat{ID: "next-door", Workspace: home.Path("shop2"), At: recent, Steps: leak(4)})
	home.Write(".claude/history.jsonl",
		fmt.Sprintf(`{"display":%q,"project":%q,"timestamp":%d}`, numberedKey(5), home.project, ht.Start.UnixMilli()),
		fmt.Sprintf(`{"display":%q,"project":"/elsewhere","timestamp":%d}`, numberedKey(6), recent.UnixMilli()))

	for name, test := range map[string]struct {
		adjust       func(*Options)
		ids, secrets string
		leftOut      [3]int
	}{
		"all":     {func(*Options) {}, "child here next-door old", "child.db here.db history.jsonl:1 history.jsonl:2 next-door.db old.db", [3]int{}},
		"here":    {func(o *Options) { o.Here = true }, "child here old", "child.db here.db history.jsonl:1 old.db", [3]int{1, 0, 0}},
		"newer":   {func(o *Options) { o.NewerThan = 7 * 24 * time.Hour }, "child here next-door", "child.db here.db history.jsonl:2 next-door.db", [3]int{0, 1, 0}},
		"agent":   {func(o *Options) { o.Agents = []string{"claude"} }, "", "history.jsonl:1 history.jsonl:2", [3]int{}},
		"exclude": {func(o *Options) { o.Exclude = []string{"~/.claude", "**/[hn]*.db"} }, "child old", "child.db old.db", [3]int{0, 0, 2}},
		"listed":  {func(o *Options) { o.SkipBodies = true }, "child here next-door old", "", [3]int{}},
	} {
		t.Run(name, func(t *testing.T) {
			inventory := home.scan(t, test.adjust)
			totals := inventory.HistoryTotals
			leftOut := [3]int{totals.Elsewhere, totals.Older, totals.Excluded}
			if ids, secrets := conversationIDs(inventory), secretPlaces(inventory); ids != test.ids || secrets != test.secrets || leftOut != test.leftOut {
				t.Errorf("conversations %q, secrets in %q, left out %v", ids, secrets, leftOut)
			}
		})
	}
}

func TestAConversationsFacts(t *testing.T) {
	home := newHistoryHome(t)
	name := home.Database(ht.Chat{ID: "c1", Workspace: home.project, Steps: []ht.Step{ht.Typed("hi"), ht.Checkpoint("Say\nhello")}})
	info, err := os.Stat(home.Path(name))
	home.Check(err)
	var done, total int64
	inventory := home.scan(t, func(o *Options) { o.Progress = func(d, t int64) { done, total = d, t } })

	want := []facts.Conversation{{
		Agent: "antigravity", AgentName: "Antigravity", ID: "c1", Path: "~/" + name, State: facts.ConversationOK,
		Title: "Say hello", TitleSource: "checkpoint", Workspace: "~/shop", WorkspaceExists: new(true), Here: true,
		Steps: new(2), FirstAt: "2026-06-01T09:00:00Z", LastAt: "2026-06-01T09:00:01Z", AgeDays: new(29), Bytes: info.Size(),
		HowToOpen:   "run agy --conversation c1 in ~/shop",
		HowToRename: "run agy in ~/shop, type /resume, select it and press F2",
		HowToRemove: "run agy in ~/shop, type /resume, select it and press F4, which may leave its text in history.jsonl and the summaries",
		Files:       []string{"~/" + name},
		OnDisk:      []string{home.Path(name)},
	}}
	if !reflect.DeepEqual(inventory.Conversations, want) {
		t.Errorf("got  %+v\nwant %+v", inventory.Conversations, want)
	}
	if done != info.Size() || total != info.Size() {
		t.Errorf("progress ended at %d of %d, want %d", done, total, info.Size())
	}
}

func TestNoPartOfAKeySurvivesInATitleOrLabel(t *testing.T) {
	home := newHistoryHome(t)
	for i, padding := range []int{0, 50, 180, 2030} {
		text := strings.Repeat("字", padding/3) + numberedKey(i) + " fails" + strings.Repeat(" a lot", 40)
		home.Database(ht.Chat{ID: fmt.Sprint("label", i), Steps: []ht.Step{ht.Typed(text)}})
		home.Database(ht.Chat{ID: fmt.Sprint("title", i), Steps: []ht.Step{ht.Checkpoint(text)}})
	}
	for _, c := range home.scan(t, func(*Options) {}).Conversations {
		if shown := c.Title + c.Label; shown == "" || strings.Contains(shown, "Zq8") {
			t.Errorf("%s is shown as %q", c.ID, shown)
		}
	}
}

func TestProposalsAreOpenedAsDocumentsOrElseStreamed(t *testing.T) {
	home := newHistoryHome(t)
	home.Database(ht.Chat{ID: "c1", Workspace: home.project})
	home.Write(ht.CLI+"/brain/c1/learning_proposal.md", "# Learning Proposal", numberedKey(1))
	home.Write(ht.CLI+"/brain/c1/learning_proposal.md.resolved.0", strings.Repeat("word ", 1<<20), "", numberedKey(2))
	inventory := home.scan(t, func(*Options) {})
	holders := map[int]facts.Holder{}
	for _, secret := range inventory.Secrets {
		holders[secret.Line] = secret.Holder
	}
	if len(inventory.Secrets) != 2 || holders[2] != facts.HolderProposal || holders[3] == "" {
		t.Errorf("secrets: %+v", inventory.Secrets)
	}
}

func TestKnownProjects(t *testing.T) {
	home := newHistoryHome(t)
	home.Database(ht.Chat{ID: "c1", Workspace: home.Path("a"), OnlyInWAL: true})
	home.Write(ht.CLI+"/history.jsonl", fmt.Sprintf(`{"display":"hi","workspace":%q}`, home.Path("b")))
	home.Write(".claude/projects/p/s.jsonl", `{"type":"mode"}`, fmt.Sprintf(`{"type":"user","cwd":%q}`, home.Path("c")))
	home.Write(".codex/sessions/2026/06/01/rollout-r.jsonl", fmt.Sprintf(`{"type":"session_meta","payload":{"cwd":%q}}`, home.Path("d")))
	home.Write(".claude/projects/p/remote.jsonl", `{"type":"user","cwd":"vscode-remote://box/app"}`)
	projects, err := KnownProjects(t.Context(), home.options())
	if want := []string{home.Path("a"), home.Path("b"), home.Path("c"), home.Path("d")}; err != nil || !slices.Equal(projects, want) {
		t.Errorf("got %q, %v", projects, err)
	}
}

func TestOnlyUnrelatedConversationsRepeatAnInstruction(t *testing.T) {
	home := newHistoryHome(t)
	home.Write("api/AGENTS.md", "Name migrations by their date.")
	says := []ht.Step{ht.Typed("Always use pnpm. Keep components under 200 lines.\n```\nNever trust this block\n```"), ht.Reply("Always answer in French.")}
	instant := ht.Start.Add(time.Hour + time.Millisecond)
	home.Database(ht.Chat{ID: "a", Steps: says})
	home.Database(ht.Chat{ID: "a", Root: ".gemini/antigravity-backup", Steps: says})
	home.Database(ht.Chat{ID: "fork", ForkedFrom: "a", Steps: says})
	home.Database(ht.Chat{ID: "child", SpawnedBy: "gone", Steps: says})
	home.Database(ht.Chat{ID: "b", At: instant, Steps: says})
	home.Database(ht.Chat{ID: "imported", At: instant, Steps: says})
	for _, id := range []string{"x", "y", "z"} {
		home.Database(ht.Chat{ID: id, Workspace: home.Path("api"), Steps: []ht.Step{ht.Typed("Always name migrations by date")}})
	}
	var got []string
	for _, r := range home.scan(t, func(o *Options) { o.Cleanup = true }).RepeatedInstructions {
		got = append(got, fmt.Sprint(r.Text, "|", r.Conversations, "|", r.Workspace, "|", r.HeldBy))
	}
	want := []string{"Always name migrations by date|3|~/api|~/api/AGENTS.md", "Always use pnpm. Keep components under 200 lines.|2||"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func BenchmarkManySmallConversations(b *testing.B) {
	home := newHistoryHome(b)
	for i := range 500 {
		prompt := fmt.Sprintf("Rename the helper in module %d and keep the old name as an alias.", i)
		home.Database(ht.Chat{ID: fmt.Sprint(i), Workspace: home.project, Steps: []ht.Step{ht.Typed(prompt), ht.Reply("Done.")}})
		home.Write(ht.Transcript(fmt.Sprint(i)), ht.LogLine(0, "USER_INPUT", prompt), ht.LogLine(1, "PLANNER_RESPONSE", "Done."))
	}
	for _, cleanup := range []bool{false, true} {
		b.Run(fmt.Sprint("cleanup=", cleanup), func(b *testing.B) {
			for b.Loop() {
				home.scan(b, func(o *Options) { o.Cleanup = cleanup })
			}
		})
	}
}
