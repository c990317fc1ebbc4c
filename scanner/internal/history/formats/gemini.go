package formats

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
)

var geminiPrompts = promptLog{text: "message", at: "timestamp", conversation: "sessionId"}

const geminiCallMark = `"args"`

func init() {
	register(listGemini, history.Agent{ID: "gemini", Advise: adviseGemini})
}

func listGemini(l *lister) {
	folders := map[string]string{}
	for folder, slug := range gjson.GetBytes(l.content(l.file(filepath.Join(l.home, "projects.json"), nil)), "projects").ForEach {
		folders[slug.Str] = folder.Str
	}
	for _, project := range l.subfolders(l.home, filepath.Join(l.home, "tmp")) {
		if filepath.Base(project) == "bin" && !isDir(filepath.Join(project, "chats")) { // the programs that it downloads
			continue
		}
		marker := l.content(l.file(filepath.Join(project, ".project_root"), nil))
		name := filepath.Base(project)
		hashed := l.scannedFolder(name, func(folder string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(folder))) })
		listGeminiProject(l, project, cmp.Or(strings.TrimSpace(string(marker)), folders[name], hashed))
	}
}

func listGeminiProject(l *lister, project, folder string) {
	l.sawWorkspace("", folder)
	chats := filepath.Join(project, "chats")
	var names []string
	l.shareFolder(project, chats, func(name string) history.Format {
		if path.Ext(name) != ".jsonl" && path.Ext(name) != ".json" {
			return history.SideFile(history.Origin{})
		}
		names = append(names, name)
		return nil
	}, folder)
	listGeminiSessions(l, project, folder, names)

	share := func(file string, format history.Format) {
		if f, _ := l.share(project, file, format); f != nil {
			f.Conversation.SetWorkspaces(folder)
		}
	}
	share(filepath.Join(project, "logs.json"), history.JSONDocument("0", "@this", geminiPrompts.dialect))
	share(filepath.Join(project, "shell_history"), history.SideFile(history.Origin{Author: history.User}))
	l.addNamed(project, filepath.Join(project, "tool-outputs"), func(name string) history.Format {
		callID := strings.TrimSuffix(path.Base(name), path.Ext(name))
		return history.ToolOutput(history.Origin{Author: history.Tool}, callID, recordOf, history.Dialect{Tools: toolsInGeminiRecord, CallMark: geminiCallMark})
	}, folder)
	l.addNamed(project, filepath.Join(project, "logs"), always(anyText), folder)
	l.taken[filepath.Join(project, "memory")] = true // audited as memory
	for _, file := range l.untaken(project) {
		if name := filepath.Base(file); isFile(file) && !strings.HasPrefix(name, "checkpoint") && !strings.HasPrefix(name, "logs.") {
			share(file, textOrUnopened(name))
		}
	}
	l.addNamed(project, project, always(anyText), folder)
}

// listGeminiSessions takes the files with a header first. After a compaction a session can go on in
// a file without one, whose name holds only the start of the ID.
func listGeminiSessions(l *lister, project, folder string, names []string) {
	var headless []string
	byStart := map[string]string{}
	// Resuming an old .json session writes a .jsonl beside it, which is then the record.
	for _, name := range slices.Backward(names) {
		var start []byte
		if f := l.file(filepath.Join(project, "chats", name), nil); f != nil && !f.Skip {
			start, _, _ = l.reader.ReadStart(f, history.SniffSize)
		}
		if id := gjson.GetBytes(start, "sessionId").Str; id != "" {
			byStart[id[:min(len(id), 8)]] = id
			listGeminiSession(l, project, folder, name, id)
		} else {
			headless = append(headless, name)
		}
	}
	for _, name := range headless {
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		listGeminiSession(l, project, folder, name, cmp.Or(byStart[stem[strings.LastIndex(stem, "-")+1:]], stem))
	}
}

func listGeminiSession(l *lister, project, folder, name, id string) {
	format := history.JSONLines(geminiSession)
	if path.Ext(name) == ".json" {
		format = history.JSONDocument("@this", "messages", geminiSession)
	}
	f := l.addRecord(project, id, filepath.Join(project, "chats", name), format)
	if f == nil {
		return
	}
	f.Conversation.SetWorkspaces(folder)
	if parent := path.Dir(name); parent != "." {
		f.Conversation.SetParent(path.Base(parent), facts.RelationSubagent)
	}
}

// geminiSession replays the log, in which later lines replace and rewind earlier ones.
func geminiSession(f *history.File) history.Dialect {
	c := f.Conversation
	var shown shownMessages
	kinds := map[string]string{} // a patch does not repeat the type of its message
	noteHeader := func(header gjson.Result) {
		c.SawTime(timeOf(header.Get("startTime")))
		c.SawTime(timeOf(header.Get("lastUpdated")))
		c.SetTitle(header.Get("summary").Str, "summary")
	}
	d := history.Dialect{
		Note: func(record []byte) bool {
			if id := gjson.GetBytes(record, "id"); id.Exists() {
				shown.add(id.Str)
				kinds[id.Str] = gjson.GetBytes(record, "type").Str
			} else if patch := gjson.GetBytes(record, "$patch"); patch.Exists() {
				for _, id := range stringsOf(patch.Get("removeIds")) {
					delete(shown.position, id)
				}
			} else if patch := gjson.GetBytes(record, "$set"); patch.Exists() {
				noteHeader(patch)
				if ids := patch.Get("messages.#.id"); ids.Exists() {
					shown.replace(stringsOf(ids))
				}
			} else if target := gjson.GetBytes(record, "$rewindTo"); target.Exists() {
				shown.rewindTo(target.Str)
			} else if gjson.GetBytes(record, "sessionId").Exists() {
				noteHeader(gjson.ParseBytes(record))
			} else {
				return false
			}
			return true
		},
		Typed: func(record []byte) string {
			if gjson.GetBytes(record, "type").Str != "user" {
				return ""
			}
			// The files that a prompt mentions are appended to it.
			text, _, _ := strings.Cut(typedText(gjson.GetBytes(record, "content")), "--- Content from referenced files ---")
			return text
		},
		Origin: func(record, found []byte) history.Origin { return originInGeminiRecord(record, found, kinds) },
		Tools:  toolsInGeminiRecord, CallMark: geminiCallMark,
		Acts: actsInGeminiRecord,
	}
	if f == c.Record {
		d.Done = func() { c.SetSteps("session", len(shown.position)) }
	}
	return d
}

// shownMessages are the IDs of the messages in order. Those that the agent would show have a position.
type shownMessages struct {
	ids      []string
	position map[string]int
}

func (s *shownMessages) add(id string) {
	if s.position == nil {
		s.position = map[string]int{}
	}
	if _, seen := s.position[id]; !seen {
		s.position[id], s.ids = len(s.ids), append(s.ids, id)
	}
}

func (s *shownMessages) replace(ids []string) {
	*s = shownMessages{}
	for _, id := range ids {
		s.add(id)
	}
}

func (s *shownMessages) rewindTo(id string) {
	if at, ok := s.position[id]; ok {
		for _, dropped := range s.ids[at:] {
			delete(s.position, dropped)
		}
		s.ids = s.ids[:at]
	}
}

func originInGeminiRecord(record, found []byte, kinds map[string]string) history.Origin {
	if messages := geminiMessagesIn(record); len(messages) > 0 {
		return history.OriginAmong(messages, history.Dialect{Origin: func(message, found []byte) history.Origin {
			return originInGeminiRecord(message, found, kinds)
		}}, found)
	}
	origin := history.Origin{At: timeOf(gjson.GetBytes(record, "timestamp"))}
	kind := cmp.Or(gjson.GetBytes(record, "type").Str, kinds[gjson.GetBytes(record, "id").Str])
	switch content := gjson.GetBytes(record, "content"); kind {
	case "":
	case "user":
		origin.Author = history.User
		if content.Get("0.functionResponse").Exists() {
			origin.Author = history.Tool
		} else if typedText(content) == "" {
			origin.Author = history.System
		}
	case "gemini":
		origin.Author = history.Model
		asked, got := gjson.GetBytes(record, "toolCalls.#.args").Raw, gjson.GetBytes(record, "toolCalls").Raw
		if history.Mentions(got, found) && !history.Mentions(asked, found) {
			origin.Author = history.Tool
		}
	default:
		origin.Author = history.System
	}
	return origin
}

func toolsInGeminiRecord(record []byte) (events []history.ToolEvent) {
	for _, message := range geminiMessagesIn(record) {
		events = append(events, toolsInGeminiRecord([]byte(message.Raw))...)
	}
	for _, call := range gjson.GetBytes(record, "toolCalls").Array() {
		event := toolCall(call.Get("id").Str, call.Get("name").Str, call.Get("args"))
		if event.Name != "" { // a patch has only the ID and the result
			events = append(events, event)
		}
		events = append(events, resultOf(event, call.Raw))
	}
	for _, part := range gjson.GetBytes(record, "content").Array() {
		if call := part.Get("functionCall"); call.Exists() {
			events = append(events, toolCall(call.Get("id").Str, call.Get("name").Str, call.Get("args")))
		} else if response := part.Get("functionResponse"); response.Exists() {
			events = append(events, toolResult(response.Get("id").Str, response))
		}
	}
	return events
}

// afterGeminiSummary is the reply that Gemini CLI puts in the model's mouth when it has compacted a conversation.
const afterGeminiSummary = "Got it. Thanks for the additional context!"

// actsInGeminiRecord takes skills from messages alone, as a patch repeats the calls of earlier turns.
func actsInGeminiRecord(record []byte) (acts []history.Act) {
	if holds(record, afterGeminiSummary) || holds(record, "<state_snapshot>") {
		for _, message := range append(gjson.GetBytes(record, "$set.messages").Array(), gjson.ParseBytes(record)) {
			kind, text := message.Get("type").Str, message.Get("content").Str+message.Get("content.0.text").Str
			if kind == "gemini" && text == afterGeminiSummary || kind == "user" && strings.HasPrefix(strings.TrimSpace(text), "<state_snapshot>") {
				acts = append(acts, history.Act{Kind: history.Compacted, ID: message.Get("id").Str})
			}
		}
	}
	if gjson.GetBytes(record, "id").Exists() {
		acts = append(acts, skillActs(record, toolsInGeminiRecord)...)
	}
	return acts
}

// geminiMessagesIn returns the messages that a record replaces or patches.
func geminiMessagesIn(record []byte) []gjson.Result {
	patch := gjson.GetBytes(record, "$patch")
	if !patch.Exists() {
		return gjson.GetBytes(record, "$set.messages").Array()
	}
	if updates := patch.Get("updates"); updates.Exists() {
		return updates.Array()
	}
	return []gjson.Result{patch}
}

func adviseGemini(c *history.Conversation, in string) history.Advice {
	const leaves = "leaves its prompts in logs.json"
	if in == "" { // it lists only the sessions of the folder that it is started in
		return history.Advice{Leaves: leaves}
	}
	return history.Advice{Open: command("gemini --resume", c.ID, in), Remove: command("gemini --delete-session", c.ID, in), Leaves: leaves}
}
