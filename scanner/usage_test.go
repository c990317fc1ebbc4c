package scanner

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"agy-audit/scanner/facts"
	ht "agy-audit/scanner/internal/history/historytest"
)

// usageHome has one skill in the project, which each agent finds in one of two folders.
func usageHome(t *testing.T) (home historyHome, skill string) {
	t.Helper()
	home = newHistoryHome(t)
	for _, dir := range []string{".claude", ".agents"} {
		skill = filepath.ToSlash(home.Path(home.Write("shop/"+dir+"/skills/deploy/SKILL.md", "---", "name: deploy", "description: Deploys the app.", "---", "Run make.")))
	}
	return home, skill
}

func mostUses(inventory *facts.Inventory) (most int) {
	for _, skill := range inventory.SkillUses {
		most = max(most, skill.Uses)
	}
	return most
}

func forCleanup(o *Options) { o.Cleanup = true }

// The records have the shapes that the real agents write. PROMPT is a standing order, and FILE the skill's path.
func TestUsesAndCompactionsOfEachAgent(t *testing.T) {
	const (
		claude, codex = ".claude/projects/p/s.jsonl", ".codex/sessions/2026/06/01/rollout-r.jsonl"
		gemini, pilot = ".gemini/tmp/p/chats/session-1.jsonl", ".copilot/session-state/s/events.jsonl"
		cursor        = ".cursor/projects/p/agent-transcripts/c/c.jsonl"
	)
	antigravity := ht.Transcript("a")
	prompts := map[string]string{
		claude:      `{"type":"user","message":{"role":"user","content":"PROMPT"}}`,
		codex:       `{"type":"event_msg","payload":{"type":"user_message","message":"PROMPT"}}`,
		gemini:      `{"id":"u","type":"user","content":[{"text":"PROMPT"}]}`,
		pilot:       `{"type":"user.message","data":{"content":"PROMPT"}}`,
		cursor:      `{"role":"user","message":{"content":[{"text":"<user_query>PROMPT</user_query>"}]}}`,
		antigravity: `{"step_index":0,"source":"USER_EXPLICIT","type":"USER_INPUT","content":"<USER_REQUEST>PROMPT</USER_REQUEST>"}`,
	}
	call := func(name, input string) string {
		return fmt.Sprintf(`{"type":"assistant","role":"assistant","message":{"content":[{"type":"tool_use","id":%q,"name":%[1]q,"input":%s}]}}`, name, input)
	}
	run := func(command string) string {
		return fmt.Sprintf(`{"type":"response_item","payload":{"type":"function_call","name":"exec_command","arguments":%q}}`, fmt.Sprintf(`{"cmd":%q}`, command))
	}
	const typed = `{"type":"user","message":{"content":"<command-message>deploy</command-message><command-name>/deploy</command-name>"}}`
	const activated = `{"id":"g","type":"gemini","toolCalls":[{"id":"c","name":"activate_skill","args":{"name":"deploy"}}]}`
	for name, c := range map[string]struct {
		file, records   string
		uses, compacted int
	}{
		"called, then read":    {claude, call("Skill", `{"skill":"kit:deploy"}`) + "\n" + call("Read", `{"file_path":"FILE"}`), 1, 0},
		"typed twice":          {claude, typed + "\n" + typed, 2, 0},
		"searched":             {claude, call("Grep", `{"path":"FILE"}`), 0, 0},
		"read to be edited":    {claude, call("Read", `{"file_path":"FILE"}`) + "\n" + call("Edit", `{"file_path":"FILE"}`), 0, 0},
		"boundary":             {claude, `{"type":"system","subtype":"compact_boundary"}`, 0, 1},
		"shown amid a script":  {codex, run("pwd && sed -n 1,200p FILE"), 1, 0},
		"only named":           {codex, run("ls FILE; wc -l FILE; git add FILE"), 0, 0},
		"listed":               {codex, `{"type":"response_item","payload":{"type":"message","role":"developer","content":[{"text":"<skill> FILE"}]}}`, 0, 0},
		"added to the prompt":  {codex, `{"type":"response_item","payload":{"role":"user","content":[{"text":"<skill><name>deploy</name><path>FILE</path>"}]}}`, 1, 0},
		"compacted":            {codex, `{"type":"compacted","payload":{}}`, 0, 1},
		"written again":        {gemini, activated + "\n" + `{"id":"v","type":"user","content":"go on"}` + "\n" + activated, 1, 0},
		"compressed":           {gemini, `{"id":"g","type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]}`, 0, 1},
		"snapshot":             {gemini, `{"$set":{"messages":[{"id":"s","type":"user","content":[{"text":"<state_snapshot>"}]}]}}`, 0, 1},
		"messages removed":     {gemini, `{"$patch":{"removeIds":["x"]}}`, 0, 0},
		"invoked":              {pilot, `{"type":"skill.invoked","data":{"name":"deploy","path":"FILE","trigger":"user-invoked"}}`, 1, 0},
		"compaction":           {pilot, `{"type":"session.compaction_complete","data":{"success":true}}`, 0, 1},
		"failed compaction":    {pilot, `{"type":"session.compaction_complete","data":{"success":false}}`, 0, 0},
		"read in a transcript": {cursor, call("Read", `{"path":"FILE"}`), 1, 0},
		"viewed":               {antigravity, `{"step_index":1,"type":"PLANNER_RESPONSE","tool_calls":[{"name":"view_file","args":{"AbsolutePath":"\"FILE\""}}]}`, 1, 0},
		"in the metadata":      {antigravity, ht.LogLine(2, "USER_INPUT", "go <SKILL>The user has explicitly invoked the (deploy) skill</SKILL>"), 1, 0},
		"in a result":          {antigravity, ht.LogLine(2, "GENERIC", "FILE <SKILL>invoked the (deploy)</SKILL>"), 0, 0},
		"early checkpoint":     {antigravity, ht.LogLine(29, "CHECKPOINT", "Resuming from a compaction"), 0, 0},
		"late checkpoint":      {antigravity, ht.LogLine(30, "CHECKPOINT", "Summary"), 0, 1},
	} {
		t.Run(name, func(t *testing.T) {
			home, skill := usageHome(t)
			home.Write(c.file, strings.NewReplacer("PROMPT", "Always use pnpm.", "FILE", skill).Replace(prompts[c.file]+"\n"+c.records))
			inventory := home.scan(t, func(o *Options) {
				o.Cleanup, o.Agents = true, []string{"antigravity", "claude", "codex", "gemini", "copilot", "cursor"}
			})
			if uses, compacted := mostUses(inventory), len(inventory.CompactedInstructions); uses != c.uses || compacted != c.compacted || len(inventory.SkillUses) == 0 {
				t.Errorf("%d uses and %d compacted instructions; skills: %+v", uses, compacted, inventory.SkillUses)
			}
		})
	}
}

func TestInheritedStepsCountOnce(t *testing.T) {
	home, skill := usageHome(t)
	view := ht.Step{Type: 15, Payload: ht.Field(ht.Field("view_file", 2)+ht.Field(fmt.Sprintf(`{"AbsolutePath":%q}`, skill), 3), 20, 7)}
	steps := []ht.Step{ht.Typed("Ship it"), view}
	home.Database(ht.Chat{ID: "a", Workspace: home.project, Steps: steps})
	home.Database(ht.Chat{ID: "a", Root: ".gemini/antigravity-backup", Workspace: home.project, Steps: steps})
	home.Write(ht.Transcript("a"), ht.LogLine(0, "USER_INPUT", "Ship it"), ht.LogLine(2, "VIEW_FILE", "File Path: `"+skill+"`"))
	home.Database(ht.Chat{ID: "fork", ForkedFrom: "a", At: ht.Start.AddDate(0, 0, 3), Workspace: home.project, Steps: append(steps, ht.Typed("/deploy again"), view)})
	got := map[string]string{}
	for _, s := range home.scan(t, forCleanup).SkillUses {
		got[s.Path] = fmt.Sprint(s.Uses, " ", s.LastUse)
	}
	if want := map[string]string{".agents/skills/deploy/SKILL.md": "2 2026-06-04", ".claude/skills/deploy/SKILL.md": "0 "}; !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if plain := home.scan(t, func(*Options) {}); plain.SkillUses != nil {
		t.Error("a plain scan looked for uses")
	}
}

func TestAPromptHistorySpeaksForAConversationThatIsGone(t *testing.T) {
	home, _ := usageHome(t)
	home.Write(".claude/projects/p/kept.jsonl", `{"type":"user","message":{"content":"<command-name>/deploy</command-name>"}}`)
	home.Write(".claude/history.jsonl",
		`{"display":"/deploy","timestamp":1780000000000,"sessionId":"kept"}`, `{"display":"/deploy now","timestamp":1770000000000,"sessionId":"swept"}`)
	if uses := mostUses(home.scan(t, forCleanup)); uses != 2 {
		t.Errorf("%d uses", uses)
	}
}
