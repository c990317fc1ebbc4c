package formats

import (
	"crypto/md5" //nolint:gosec // see cursorHash
	"encoding/hex"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/sqlite"
)

// cursorChatSchema is the CLI's store.db. Its meta table is left out, as it can hold Cursor's own key for the blobs.
var cursorChatSchema = history.Schema{
	Note: noteCursorChat, Addressed: map[string]string{"blobs": "true"},
	Only: func(table string) string {
		if table == "meta" {
			return ""
		}
		return "true"
	},
	Origin: func(row history.TableRow, found []byte) history.Origin {
		return originInCursorMessage(row.Bytes("data"), found)
	},
	Tools: func(row history.TableRow) []history.ToolEvent { return toolsInCursorMessage(row.Bytes("data")) },
}

func init() {
	register(listCursor, history.Agent{ID: "cursor", Advise: adviseCursor, OwnKeys: []string{`"blobEncryptionKey":`, `"speculativeSummarizationEncryptionKey":`}})
}

func listCursor(l *lister) {
	config := filepath.Join(l.Places.Dir("XDG_CONFIG_HOME", ".config"), "cursor")
	for _, root := range l.distinct([]string{l.Places.Dir("CURSOR_CONFIG_DIR", ".cursor"), config}) {
		for _, workspace := range l.subfolders(cursorStore, filepath.Join(root, "chats")) {
			folder := l.scannedFolder(filepath.Base(workspace), cursorHash)
			for _, dir := range l.subfolders(cursorStore, workspace) {
				listCursorChat(l, dir, folder)
			}
		}
		for _, project := range l.subfolders(cursorStore, filepath.Join(root, "projects")) {
			listCursorProject(l, project, l.scannedFolder(filepath.Base(project), cursorSlug))
		}
	}
	listCursorEditor(l)
}

// cursorStore is the one store of all Cursor's conversations, since each can have files in several places.
const cursorStore = "cursor"

func cursorHash(folder string) string {
	return fmt.Sprintf("%x", md5.Sum([]byte(folder))) //nolint:gosec // Cursor names its folders so
}

var notInSlug = lazy.Regexp(`[^A-Za-z0-9]+`)

func cursorSlug(folder string) string {
	return strings.Trim(notInSlug().ReplaceAllString(folder, "-"), "-")
}

func listCursorChat(l *lister, dir, folder string) {
	id := filepath.Base(dir)
	l.addRecord(cursorStore, id, filepath.Join(dir, "store.db"), history.Database(cursorChatSchema))
	l.addFile(cursorStore, id, filepath.Join(dir, "prompt_history.json"), history.SideFile(history.Origin{Author: history.User}))
	if f := l.addFile(cursorStore, id, filepath.Join(dir, "meta.json"), history.SideFile(history.Origin{})); f != nil {
		meta := gjson.ParseBytes(l.content(f))
		f.Conversation.SetTitle(meta.Get("title").Str, "meta")
		f.Conversation.SawTime(timeOf(meta.Get("createdAtMs")))
		f.Conversation.SawTime(timeOf(meta.Get("updatedAtMs")))
	}
	rest := func(name string) history.Format {
		if l.taken[filepath.Join(dir, name)] {
			return nil
		}
		return anyText
	}
	if c := l.addFolder(cursorStore, id, dir, rest); c != nil {
		c.Parts = []string{dir}
		c.GuessWorkspaces(folder)
	}
}

// listCursorProject does not read the folder whole, as the sign-ins of MCP servers lie there too.
func listCursorProject(l *lister, project, folder string) {
	listCursorTranscripts(l, filepath.Join(project, "agent-transcripts"), folder)
	for _, name := range []string{"terminals", "agent-tools", "assets"} {
		l.shareFolder(cursorStore, filepath.Join(project, name), always(history.SideFile(history.Origin{Author: history.Tool})), folder)
	}
	l.shareStrays(cursorStore, project)
	l.shareStrayFolders(cursorStore, project, folder, "mcps", "rules")
}

func listCursorTranscripts(l *lister, dir, folder string) {
	l.shareFolder(cursorStore, dir, func(name string) history.Format {
		if path.Ext(name) != ".jsonl" {
			return history.SideFile(history.Origin{})
		}
		f := l.addRecord(cursorStore, strings.TrimSuffix(path.Base(name), ".jsonl"), filepath.Join(dir, name), history.JSONLines(cursorTranscript))
		if f == nil {
			return nil
		}
		f.Conversation.GuessWorkspaces(folder)
		if above := path.Dir(name); path.Base(above) == "subagents" && path.Dir(above) != "." {
			f.Conversation.SetParent(path.Base(path.Dir(above)), facts.RelationSubagent)
		}
		return nil
	}, folder)
}

func noteCursorChat(r *history.Reader, f *history.File, db *sqlite.DB) error {
	c := f.Conversation
	err := db.Each("SELECT "+history.Bounded("value")+" FROM meta WHERE key = '0'", func(row sqlite.Row) {
		text := row.Text(0)
		if decoded, err := hex.DecodeString(text); err == nil {
			text = string(decoded)
		}
		meta := gjson.Parse(text)
		c.SetTitle(meta.Get("name").Str, "meta")
		c.SetWorkspaces(meta.Get("workspacePath").Str)
		if c.First.IsZero() {
			c.First = timeOf(meta.Get("createdAt"))
		}
	})
	if err != nil || r.Depth == history.Header {
		return err
	}
	d := cursorTranscript(f)
	err = db.Each("SELECT "+history.Bounded("data")+" FROM blobs", func(row sqlite.Row) {
		if blob := row.Bytes(0); history.LooksLikeJSON(blob) {
			r.NoteRecord(f, d, blob, func([]byte) history.Origin { return history.Origin{Author: history.User} })
		}
	})
	if err == nil {
		d.Done()
	}
	return err
}

// cursorTranscript is the dialect of the transcripts and of the messages in store.db. Neither has times.
func cursorTranscript(f *history.File) history.Dialect {
	steps := 0
	return history.Dialect{
		Note: func(record []byte) bool {
			known := gjson.GetBytes(record, "role").Exists()
			if known {
				steps++
			}
			return known
		},
		Typed: cursorTyped,
		Acts: func(record []byte) []history.Act {
			return append(typedSkill(cursorTyped(record)), skillActs(record, toolsInCursorMessage)...)
		},
		Origin: originInCursorMessage,
		Tools:  toolsInCursorMessage, CallMark: `"tool`,
		Done: func() {
			// A transcript, which is read after the database, is the better count.
			if before, _ := f.Conversation.Steps(); steps > 0 || before == 0 {
				f.Conversation.SetSteps("messages", steps)
			}
		},
	}
}

func cursorTyped(record []byte) string {
	if gjson.GetBytes(record, "role").Str != "user" {
		return ""
	}
	for _, path := range []string{"message.content", "content"} {
		for _, part := range gjson.GetBytes(record, path).Array() {
			if text := part.Str + part.Get("text").Str; strings.Contains(text, "<user_query>") {
				return between(text, "user_query")
			}
		}
	}
	return ""
}

func originInCursorMessage(record, found []byte) history.Origin {
	switch gjson.GetBytes(record, "role").Str {
	case "user":
		if history.Mentions(cursorTyped(record), found) {
			return history.Origin{Author: history.User}
		}
		return history.Origin{Author: history.System}
	case "assistant":
		return history.Origin{Author: history.Model}
	case "tool":
		return history.Origin{Author: history.Tool}
	}
	return history.Origin{}
}

func toolsInCursorMessage(record []byte) []history.ToolEvent {
	return append(toolsInBlocks(gjson.GetBytes(record, "message.content")), toolsInBlocks(gjson.GetBytes(record, "content"))...)
}

func adviseCursor(c *history.Conversation, in string) history.Advice {
	if c.InIndex {
		return history.Advice{
			Open:   "select it in Cursor's chat history",
			Rename: "rename it in Cursor's chat history",
			Remove: "delete it in Cursor's chat history",
		}
	}
	return history.Advice{Open: command("cursor-agent --resume", c.ID, in)}
}
