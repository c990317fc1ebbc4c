package formats

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/sqlite"
	"agy-audit/scanner/internal/process"
)

func init() {
	register(listCopilot, history.Agent{ID: "copilot", Advise: adviseCopilot, TitleSources: []string{"sessions", "workspace"}})
}

// listCopilot follows the files of Copilot CLI 1.0.102.
func listCopilot(l *lister) {
	root := l.home
	for _, entry := range l.matching(filepath.Join(root, "session-state"), "*") {
		switch name := filepath.Base(entry); {
		case isDir(entry) && !strings.HasPrefix(name, "."):
			listCopilotSession(l, root, entry)
		case isDir(entry):
			l.shareFolder(root, entry, copilotSideFile)
		case filepath.Ext(name) == ".jsonl": // older builds had no folder
			l.addRecord(root, strings.TrimSuffix(name, ".jsonl"), entry, history.JSONLines(copilotEvents))
		default:
			l.share(root, entry, anyText)
		}
	}
	if f, ok := l.share(root, filepath.Join(root, "session-store.db"), history.Database(history.Schema{Origin: originInCopilotRow})); ok {
		l.query(f, func(db *sqlite.DB) error {
			return history.EachRow(db, "sessions", "true", func(row history.TableRow) {
				l.noteSummary(f, "sessions", summary{
					id: row.Text("id"), title: row.Text("summary"), workspaces: []string{row.Text("cwd")}, modified: parseTime(row.Text("updated_at")),
				})
			})
		})
	}
	l.share(root, filepath.Join(root, "command-history-state.json"), history.SideFile(history.Origin{Author: history.User}))
	l.share(root, filepath.Join(root, "open-sessions-state.json"), anyText)
	l.shareFolder(root, filepath.Join(root, "logs"), always(history.SideFile(history.Origin{Author: history.System})))
	for _, name := range []string{"history-session-state", "sidebar-sessions-state"} {
		l.shareFolder(root, filepath.Join(root, name), always(anyText))
	}
	l.shareStrays(root, root)
	listCopilotInEditor(l)
}

func listCopilotSession(l *lister, root, dir string) {
	id := filepath.Base(dir)
	l.addRecord(root, id, filepath.Join(dir, "events.jsonl"), history.JSONLines(copilotEvents))
	c := l.addFolder(root, id, dir, func(name string) history.Format {
		if name == "events.jsonl" {
			return nil
		}
		return copilotSideFile(name)
	})
	if c == nil {
		return
	}
	c.Parts, c.MayHaveRecord = []string{dir}, l.refused[filepath.Join(dir, "events.jsonl")]
	var about struct {
		Folder string `yaml:"cwd"`
		Name   string `yaml:"name"`
	}
	_ = yaml.Unmarshal(l.content(l.file(filepath.Join(dir, "workspace.yaml"), nil)), &about) // it is scanned as text in any case
	c.SetTitle(about.Name, "workspace")
	c.GuessWorkspaces(about.Folder)
	for _, lock := range l.matching(dir, "inuse.*.lock") {
		pid, _ := strconv.Atoi(strings.Split(filepath.Base(lock), ".")[1])
		c.InUse = c.InUse || process.Runs(pid)
	}
}

func copilotSideFile(name string) history.Format {
	switch {
	case name == "session.db":
		return history.Database(history.Schema{Origin: originInCopilotRow})
	case strings.HasPrefix(name, "rewind-file-snapshots/backups/"):
		return history.SideFile(history.Origin{Author: history.Tool})
	case strings.HasPrefix(name, "checkpoints/"):
		return history.SideFile(history.Origin{Author: history.Model})
	}
	return anyText
}

// listCopilotInEditor reads VS Code's chats as text. The editor keeps their list in a database that holds its sign-in.
func listCopilotInEditor(l *lister) {
	for _, root := range l.editorFolders("Code", "Code - Insiders") {
		l.shareFolder(root, filepath.Join(root, "globalStorage", "emptyWindowChatSessions"), always(anyText))
		for _, dir := range l.matching(filepath.Join(root, "workspaceStorage"), "*") {
			if chats := filepath.Join(dir, "chatSessions"); len(l.entries(chats)) > 0 {
				l.shareFolder(root, chats, always(anyText), l.editorWorkspace(dir))
			}
		}
	}
}

func copilotEvents(f *history.File) history.Dialect {
	c, steps := f.Conversation, 0
	var kind string
	return history.Dialect{
		Note: func(record []byte) bool {
			switch kind = gjson.GetBytes(record, "type").Str; kind {
			case "":
				return false
			case "session.start":
				c.SetWorkspaces(gjson.GetBytes(record, "data.context.cwd").Str)
				// A fork starts with a copy of its parent's events.
				if id := gjson.GetBytes(record, "data.sessionId").Str; uuidPattern().MatchString(c.ID) {
					c.SetParent(id, facts.RelationFork)
				}
			case "user.message", "assistant.message":
				steps++
			}
			c.SawTime(timeOf(gjson.GetBytes(record, "timestamp")))
			return true
		},
		Typed: func(record []byte) string {
			if kind != "user.message" || originInCopilotEvent(record, nil).Author != history.User {
				return ""
			}
			return typedText(gjson.GetBytes(record, "data.content"))
		},
		Acts:   func(record []byte) []history.Act { return actsInCopilotEvent(kind, record) },
		Origin: originInCopilotEvent,
		Tools:  toolsInCopilotEvent, CallMark: `"tool.execution_start"`,
		Done: func() { c.SetSteps("events", steps) },
	}
}

func originInCopilotEvent(record, _ []byte) history.Origin {
	origin := history.Origin{At: timeOf(gjson.GetBytes(record, "timestamp")), Author: history.System}
	switch kind := gjson.GetBytes(record, "type").Str; {
	case kind == "":
		origin.Author = ""
	case kind == "user.message" && cmp.Or(gjson.GetBytes(record, "data.source").Str, "user") == "user":
		origin.Author = history.User
	case strings.HasPrefix(kind, "assistant.") || kind == "tool.execution_start":
		origin.Author = history.Model
	case strings.HasPrefix(kind, "tool."):
		origin.Author = history.Tool
	}
	return origin
}

func toolsInCopilotEvent(record []byte) (events []history.ToolEvent) {
	data := gjson.GetBytes(record, "data")
	switch id := data.Get("toolCallId").Str; gjson.GetBytes(record, "type").Str {
	case "assistant.message":
		for _, call := range data.Get("toolRequests").Array() {
			events = append(events, toolCall(call.Get("toolCallId").Str, call.Get("name").Str, call.Get("arguments")))
		}
	case "tool.execution_start":
		events = append(events, toolCall(id, data.Get("toolName").Str, data.Get("arguments")))
	case "tool.execution_complete", "tool.execution_partial_result":
		events = append(events, toolResult(id, gjson.Result{}))
	}
	return events
}

func actsInCopilotEvent(kind string, record []byte) []history.Act {
	switch kind {
	case "session.compaction_complete":
		if gjson.GetBytes(record, "data.success").Bool() {
			return []history.Act{{Kind: history.Compacted}}
		}
	case "skill.invoked": // it follows each call of the skill tool that worked
		data := gjson.GetBytes(record, "data")
		act := history.Act{Kind: history.SkillCalled, Skill: data.Get("name").Str, Path: toolPath(data.Get("path").Str)}
		if data.Get("trigger").Str == "user-invoked" {
			act.Kind = history.SkillTyped
		}
		return []history.Act{act}
	case "tool.execution_start":
		return skillActs(record, toolsInCopilotEvent)
	}
	return nil
}

// originInCopilotRow covers the full-text table too, whose columns are numbered.
func originInCopilotRow(row history.TableRow, found []byte) history.Origin {
	origin := history.Origin{
		ConversationID: cmp.Or(row.Text("session_id"), row.Text("c1")), At: parseTime(cmp.Or(row.Text("timestamp"), row.Text("created_at"))),
	}
	switch {
	case row.Table == "sessions":
		origin.ConversationID = row.Text("id")
	case history.Mentions(row.Text("user_message"), found):
		origin.Author = history.User
	case history.Mentions(row.Text("assistant_response"), found):
		origin.Author = history.Model
	}
	return origin
}

func adviseCopilot(c *history.Conversation, _ string) history.Advice {
	if !plainWord().MatchString(c.ID) {
		return history.Advice{}
	}
	advice := openAndRename("run copilot --resume=" + c.ID)
	advice.Remove = "run copilot and type /session delete " + c.ID + " --yes"
	advice.Leaves = "leaves its prompts in command-history-state.json and session-store.db"
	return advice
}
