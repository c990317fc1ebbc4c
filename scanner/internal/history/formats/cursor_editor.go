package formats

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/sqlite"
)

// cursorEditorSchema is state.vscdb, which holds the editor's sign-in too. So only the keys of chats are read.
var cursorEditorSchema = history.Schema{
	Only: func(table string) string {
		switch table {
		case "cursorDiskKV":
			return keysWithPrefix("composerData", "bubbleId", "agentKv", "checkpointId", "messageRequestContext")
		case "ItemTable":
			return "key IN ('aiService.prompts', 'aiService.generations', 'workbench.panel.aichat.view.aichat.chatdata')"
		}
		return ""
	},
	Addressed: map[string]string{"cursorDiskKV": keysWithPrefix("agentKv")},
	Origin:    originInCursorEditorRow,
	Tools:     toolsInCursorEditorRow,
	Acts:      actsInCursorEditorRow,
}

// keysWithPrefix is a condition that SQLite answers from its index: ";" follows ":".
func keysWithPrefix(prefixes ...string) string {
	ranges := make([]string, len(prefixes))
	for i, prefix := range prefixes {
		ranges[i] = fmt.Sprintf("(key >= '%s:' AND key < '%[1]s;')", prefix)
	}
	return strings.Join(ranges, " OR ")
}

func listCursorEditor(l *lister) {
	for _, root := range l.editorFolders("Cursor") {
		if f, ok := l.share(cursorStore, filepath.Join(root, "globalStorage", "state.vscdb"), history.Database(cursorEditorSchema)); ok {
			l.query(f, func(db *sqlite.DB) error { return noteComposers(l, f, db) })
		}
		for _, dir := range l.matching(filepath.Join(root, "workspaceStorage"), "*") {
			listCursorWorkspace(l, dir)
		}
	}
}

func listCursorWorkspace(l *lister, dir string) {
	f, ok := l.share(cursorStore, filepath.Join(dir, "state.vscdb"), history.Database(cursorEditorSchema))
	if !ok {
		return
	}
	folder := l.editorWorkspace(dir)
	f.Conversation.SetWorkspaces(folder)
	l.query(f, func(db *sqlite.DB) error {
		return history.EachRow(db, "ItemTable", "key = 'composer.composerData'", func(row history.TableRow) {
			for _, id := range stringsOf(gjson.GetBytes(row.Bytes("value"), "allComposers.#.composerId")) {
				l.sawWorkspace(id, folder)
			}
		})
	})
}

func noteComposers(l *lister, index *history.File, db *sqlite.DB) error {
	return history.EachRow(db, "cursorDiskKV", keysWithPrefix("composerData"), func(row history.TableRow) {
		data := row.Bytes("value")
		steps := max(gjson.GetBytes(data, "fullConversationHeadersOnly.#").Int(), gjson.GetBytes(data, "conversation.#").Int())
		id, title := strings.TrimPrefix(row.Text("key"), "composerData:"), gjson.GetBytes(data, "name").Str
		bubbles := "key >= " + sqlite.Literal("bubbleId:"+id+":") + " AND key < " + sqlite.Literal("bubbleId:"+id+";")
		if steps == 0 {
			steps, _ = db.Int("SELECT count(*) FROM cursorDiskKV WHERE " + bubbles)
		}
		if id == "" || data != nil && steps == 0 && title == "" { // the editor makes a draft for each new tab
			return
		}
		c := l.conversation(cursorStore, id)
		c.Index, c.InIndex, c.Holder = index.Path, true, index
		c.SetTitle(title, "meta")
		c.SetSteps("messages", int(steps))
		c.SawTime(timeOf(gjson.GetBytes(data, "createdAt")))
		c.SawTime(timeOf(gjson.GetBytes(data, "lastUpdatedAt")))
		if dir, ok := history.Local(history.ParseWorkspace(gjson.GetBytes(data, "gitWorktree.worktreePath").Str)); ok {
			c.HoldsWorktree = history.HasEntries(dir)
		}
		_ = history.EachRow(db, "cursorDiskKV", bubbles+" LIMIT 1", func(bubble history.TableRow) { // damage shows when the table is scanned
			c.GuessWorkspaces(gjson.GetBytes(bubble.Bytes("value"), "workspaceProjectDir").Str)
		})
		if !l.Shallow {
			size, _ := db.Int("SELECT sum(octet_length(value)) FROM cursorDiskKV WHERE " + bubbles)
			c.Bytes += size + int64(len(data))
		}
	})
}

func originInCursorEditorRow(row history.TableRow, found []byte) (origin history.Origin) {
	kind, rest, _ := strings.Cut(row.Text("key"), ":")
	value := row.Bytes("value")
	if kind == "agentKv" {
		return originInCursorMessage(value, found)
	}
	origin.ConversationID, _, _ = strings.Cut(rest, ":")
	origin.At = timeOf(gjson.GetBytes(value, "createdAt"))
	const userBubble = 1
	switch text := cmp.Or(gjson.GetBytes(value, "text").Str, gjson.GetBytes(value, "rawText").Str); {
	case kind == "aiService.prompts":
		origin.Author = history.User
	case kind != "bubbleId":
	case gjson.GetBytes(value, "type").Int() == userBubble:
		origin.Author = history.User
	case history.Mentions(text, found):
		origin.Author = history.Model
	default:
		origin.Author = history.Tool
	}
	return origin
}

func actsInCursorEditorRow(row history.TableRow) []history.Act {
	if !strings.HasPrefix(row.Text("key"), "bubbleId:") {
		return nil
	}
	if value := row.Bytes("value"); originInCursorEditorRow(row, nil).Author == history.User {
		return typedSkill(gjson.GetBytes(value, "text").Str)
	}
	return skillActs(row.Bytes("value"), func([]byte) []history.ToolEvent { return toolsInCursorEditorRow(row) })
}

func toolsInCursorEditorRow(row history.TableRow) []history.ToolEvent {
	tool := gjson.GetBytes(row.Bytes("value"), "toolFormerData")
	if !tool.Exists() {
		return toolsInCursorMessage(row.Bytes("value"))
	}
	call := toolCall("", tool.Get("name").Str, tool.Get("[rawArgs,params].0"))
	return []history.ToolEvent{call, resultOf(call, tool.Get("[result]").Raw)}
}
