package formats

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/sqlite"
)

var (
	codexPrompts = promptLog{text: "text", at: "ts", conversation: "session_id"}
	rolloutName  = lazy.Regexp(`^rollout-(?:\d{4}-\d\d-\d\d(?:T\d\d-\d\d-\d\d)?-)?(.+?)\.(jsonl|jsonl\.zst|json)$`)
	// signInTable matches the tables in which Codex may keep its own credentials.
	signInTable = lazy.Regexp(`(?i)auth|token|credential|enroll|secret`)
)

var codexSchema = history.Schema{
	Only: func(table string) string {
		if signInTable().MatchString(table) {
			return ""
		}
		return "true"
	},
	Origin: originInCodexRow,
	Tools: func(row history.TableRow) []history.ToolEvent {
		return toolsInCodexItem(gjson.ParseBytes(row.Bytes("item_json")))
	},
}

func init() {
	register(listCodex, history.Agent{ID: "codex", Advise: adviseCodex, TitleSources: []string{"threads", "thread_name_updated", "session_index"}})
}

func listCodex(l *lister) {
	root := l.home
	everyLevel := *l
	everyLevel.Shallow = false // rollouts lie in folders by date
	for _, name := range []string{"sessions", "archived_sessions"} {
		listRollouts(&everyLevel, root, filepath.Join(root, name))
	}
	if f, ok := l.share(root, filepath.Join(root, "session_index.jsonl"), history.SideFile(history.Origin{})); ok {
		l.eachLine(f, func(record []byte) {
			for _, c := range l.Find(l.agent.ID, gjson.GetBytes(record, "id").Str) {
				c.SetTitle(gjson.GetBytes(record, "thread_name").Str, "session_index")
			}
		})
	}
	l.share(root, filepath.Join(root, "history.jsonl"), history.JSONLines(codexPrompts.dialect))
	l.shareFolder(root, filepath.Join(root, "log"), always(history.SideFile(history.Origin{Author: history.System})))
	l.addNamed(root, filepath.Join(root, "shell_snapshots"), always(history.SideFile(history.Origin{Author: history.System})))

	databases := codexDatabaseFolder(l, root)
	for _, name := range []string{"state", "thread_history", "turn_metadata", "logs", "memories", "goals", "queue"} {
		for _, file := range l.matching(databases, name+"*.sqlite") {
			if f, ok := l.share(root, file, history.Database(codexSchema)); ok && name == "state" {
				l.query(f, func(db *sqlite.DB) error { return noteCodexThreads(l, f, db) })
			}
		}
	}
	l.shareStrays(root, root)
	l.noteLocks(root, filepath.Join(root, "thread-writer-locks"))
}

func listRollouts(l *lister, root, dir string) {
	l.shareFolder(root, dir, func(name string) history.Format {
		match := rolloutName().FindStringSubmatch(path.Base(name))
		switch {
		case match == nil:
			return history.SideFile(history.Origin{})
		case match[2] == "json":
			l.addRecord(root, match[1], filepath.Join(dir, name), history.JSONDocument("session", "items", codexRollout))
		default:
			l.addRecord(root, match[1], filepath.Join(dir, name), history.JSONLines(codexRollout))
		}
		return nil
	})
}

func codexDatabaseFolder(l *lister, root string) string {
	var config struct {
		Home string `toml:"sqlite_home"`
	}
	_ = toml.Unmarshal(l.content(l.file(filepath.Join(root, "config.toml"), nil)), &config) // Codex would not start with a bad one
	if rest, ok := strings.CutPrefix(config.Home, "~/"); ok {
		config.Home = filepath.Join(l.Places.Home, rest)
	}
	for _, dir := range []string{l.Places.Getenv("CODEX_SQLITE_HOME"), config.Home} {
		if filepath.IsAbs(dir) {
			return dir
		}
	}
	return root
}

func noteCodexThreads(l *lister, index *history.File, db *sqlite.DB) error {
	err := history.EachRow(db, "threads", "true", func(row history.TableRow) {
		updated, _ := row.Int("updated_at")
		pinned, _ := row.Int("is_pinned")
		l.noteSummary(index, "threads", summary{
			id: row.Text("id"), title: row.Text("title"), workspaces: []string{row.Text("cwd")},
			modified: unixTime(updated), pinned: pinned != 0,
		})
	})
	// Newer builds pin by a section of the list, which older ones lack.
	_ = db.Each("SELECT t.id FROM threads t JOIN thread_sections s ON s.id = t.thread_section_id WHERE s.name = 'Pinned'", func(row sqlite.Row) {
		for _, c := range l.Find(l.agent.ID, row.Text(0)) {
			c.Pinned = true
		}
	})
	return cmp.Or(err, db.Each("SELECT parent_thread_id, child_thread_id FROM thread_spawn_edges", func(row sqlite.Row) {
		for _, c := range l.Find(l.agent.ID, row.Text(1)) {
			c.SetParent(row.Text(0), facts.RelationSubagent)
		}
	}))
}

func originInCodexRow(row history.TableRow, _ []byte) history.Origin {
	origin := history.Origin{ConversationID: row.Text("thread_id")}
	if row.Table == "threads" {
		origin.ConversationID = row.Text("id")
	}
	for _, column := range []string{"created_at_ms", "created_at", "ts"} {
		if at, ok := row.Int(column); ok && origin.At.IsZero() {
			origin.At = unixTime(at)
		}
	}
	if kind := row.Text("item_type"); kind != "" {
		origin.Author = codexItemAuthor(kind)
	}
	return origin
}

func codexRollout(f *history.File) history.Dialect {
	c, steps, hasHeader := f.Conversation, 0, false
	var kind string
	return history.Dialect{
		Note: func(record []byte) bool {
			c.SawTime(timeOf(gjson.GetBytes(record, "timestamp")))
			switch kind = gjson.GetBytes(record, "type").Str; kind {
			case "": // before October 2025 the header was bare
				return gjson.GetBytes(record, "id").Exists()
			case "session_meta":
				if !hasHeader { // a fork repeats its parent's further down
					hasHeader = true
					noteCodexHeader(c, gjson.GetBytes(record, "payload"))
				}
			case "response_item", "message", "reasoning", "function_call", "function_call_output", "local_shell_call":
				steps++
			case "event_msg":
				if gjson.GetBytes(record, "payload.type").Str == "thread_name_updated" {
					c.SetTitle(gjson.GetBytes(record, "payload.thread_name").Str, "thread_name_updated")
				}
			}
			return true
		},
		Typed:  func(record []byte) string { return codexTyped(kind, record) },
		Acts:   func(record []byte) []history.Act { return actsInCodexRecord(kind, record) },
		Origin: originInCodexRecord,
		Tools:  toolsInCodexRecord, CallMark: `_call"`,
		Done: func() { c.SetSteps(strings.TrimSuffix(filepath.Base(f.Path), ".zst"), steps) },
	}
}

func noteCodexHeader(c *history.Conversation, header gjson.Result) {
	c.SetWorkspaces(header.Get("cwd").Str)
	c.SetParent(header.Get("forked_from_id").Str, facts.RelationFork)
	c.SetParent(cmp.Or(header.Get("parent_thread_id").Str, header.Get("source.subagent.thread_spawn.parent_thread_id").Str), facts.RelationSubagent)
	c.Base = cmp.Or(header.Get("history_base.thread_id").Str, c.Base)
}

// codexTyped trusts events where there are any, as an item with the role "user" may be injected context.
func codexTyped(kind string, record []byte) string {
	var text string
	switch kind {
	case "message":
		if gjson.GetBytes(record, "role").Str == "user" {
			text = typedText(gjson.GetBytes(record, "content"))
		}
	case "event_msg":
		switch gjson.GetBytes(record, "payload.type").Str {
		case "user_message":
			text = typedText(gjson.GetBytes(record, "payload.message"))
		case "item_completed":
			if gjson.GetBytes(record, "payload.item.type").Str == "UserMessage" {
				text = typedText(gjson.GetBytes(record, "payload.item.content"))
			}
		}
	}
	if _, request, ok := strings.Cut(text, "## My request for Codex:"); ok { // what follows the editor's context
		return request
	}
	return text
}

func originInCodexRecord(record, _ []byte) history.Origin {
	origin := history.Origin{At: timeOf(gjson.GetBytes(record, "timestamp"))}
	item := gjson.GetBytes(record, "payload")
	if !item.Exists() {
		item = gjson.ParseBytes(record)
	}
	switch role := item.Get("role").Str; {
	case role == "user" && typedText(item.Get("content")) != "" && !strings.HasPrefix(item.Get("content.0.text").Str, "# AGENTS.md"):
		origin.Author = history.User
	case role == "assistant":
		origin.Author = history.Model
	case role != "":
		origin.Author = history.System
	case gjson.GetBytes(record, "type").Exists():
		origin.Author = codexItemAuthor(cmp.Or(item.Get("item.type").Str, item.Get("type").Str))
	}
	return origin
}

// codexItemAuthor goes by the words in a type, of which there are dozens in three spellings.
func codexItemAuthor(kind string) history.Author {
	kind = strings.ToLower(strings.ReplaceAll(kind, "_", ""))
	has := func(word string) bool { return strings.Contains(kind, word) }
	switch {
	case kind == "usermessage":
		return history.User
	case has("output") || has("execution") || has("mcptool") || strings.HasSuffix(kind, "end"):
		return history.Tool
	case has("agent") || has("reasoning") || has("call") || has("filechange") || kind == "taskcomplete":
		return history.Model
	}
	return history.System
}

func adviseCodex(c *history.Conversation, _ string) history.Advice {
	advice := openAndRename(command("codex resume", c.ID, ""))
	advice.Remove = command("codex delete --force", c.ID, "")
	advice.Leaves = "leaves its prompts in history.jsonl, and text in the unused pages of Codex's databases"
	return advice
}
