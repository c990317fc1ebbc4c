package formats

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/sqlite"
)

var antigravityPrompts = promptLog{text: "display", at: "timestamp", conversation: "conversationId", workspace: "workspace"}

// listAntigravityIndexes reads them in order of trust, as the first to name a workspace wins.
func listAntigravityIndexes(l *lister, root string) {
	for _, c := range l.Conversations {
		if c.Store == root {
			noteSubagents(l, c)
		}
	}
	for _, file := range l.matching(filepath.Join(root, "annotations"), "*.pbtxt") {
		if f := l.addFile(root, strings.TrimSuffix(filepath.Base(file), ".pbtxt"), file, history.SideFile(history.Origin{Author: history.User})); f != nil {
			noteAnnotation(f.Conversation, string(l.content(f)))
		}
	}
	l.addNamed(root, filepath.Join(root, "annotations"), always(anyText))
	if f, ok := l.share(root, filepath.Join(root, "conversation_summaries.db"), history.Database(history.Schema{Origin: originInSummaryRow})); ok {
		l.query(f, func(db *sqlite.DB) error {
			return history.EachRow(db, "conversation_summaries", "true", func(row history.TableRow) { l.noteSummary(f, "summaries", summaryOfRow(row)) })
		})
	}
	for _, file := range l.matching(root, "*_summaries_proto.pb") {
		if f, ok := l.share(root, file, history.ProtobufEntries(originInSummaryEntry)); ok {
			noteProtobufSummaries(l, f)
		}
	}
	if f, ok := l.share(root, filepath.Join(root, "history.jsonl"), history.JSONLines(antigravityPrompts.dialect)); ok {
		l.notePromptLog(f, antigravityPrompts)
	}
	listAntigravityCache(l, root)
}

func listAntigravityCache(l *lister, root string) {
	read := func(name string) (*history.File, gjson.Result) {
		f, _ := l.share(root, filepath.Join(root, "cache", name), history.SideFile(history.Origin{}))
		return f, gjson.ParseBytes(l.content(f))
	}
	f, metadata := read("conversation_metadata.json")
	for id, entry := range metadata.Get("conversations").ForEach {
		fields := entry.Get("summary")
		l.noteSummary(f, "metadata", summary{
			id: id.Str, title: fields.Get("Title").Str, preview: fields.Get("Preview").Str,
			workspaces: stringsOf(fields.Get("WorkspaceURIs")), modified: timeOf(fields.Get("UpdatedAt")),
		})
	}
	// These two map folders to IDs and hold no text. Scanned, a folder named "api" would make its ID look like a key.
	for _, name := range []string{"last_conversations.json", "projects.json"} {
		for folder, id := range gjson.ParseBytes(l.content(l.file(filepath.Join(root, "cache", name), nil))).ForEach {
			l.sawWorkspace(id.Str, folder.Str)
		}
	}
}

func summaryOfRow(row history.TableRow) summary {
	return summary{
		id: row.Text("conversation_id"), title: row.Text("title"), preview: row.Text("preview"),
		parent:     row.Text("parent_conversation_id"),
		workspaces: stringsOf(gjson.Parse(row.Text("workspace_uris"))),
		modified:   parseTime(row.Text("last_modified_time")),
		pinned:     summaryOfMessage("", row.Bytes("raw_summary")).pinned,
	}
}

func summaryOfMessage(id string, m history.Message) summary {
	const starred, pinned = 6, 12
	annotations := m.At(15).Bytes
	s := summary{
		id: id, title: cmp.Or(annotations.Text(1), m.Text(1)), modified: timestamp(m, 3),
		pinned: annotations.At(starred).Value != 0 || annotations.At(pinned).Value != 0,
	}
	for _, workspace := range m.All(9) {
		s.workspaces = append(s.workspaces, workspace.Text(1))
	}
	return s
}

func noteProtobufSummaries(l *lister, f *history.File) {
	if f.Size > history.LargestDocument {
		return
	}
	content, _ := os.ReadFile(f.Path)
	for _, entry := range history.Message(content).All(1) {
		if id := entry.Text(1); uuidPattern().MatchString(id) {
			l.noteSummary(f, "metadata", summaryOfMessage(id, entry.At(2).Bytes))
		}
	}
}

// originInSummaryRow covers the summaries and their full-text table, whose columns are numbered.
func originInSummaryRow(row history.TableRow, found []byte) history.Origin {
	origin := history.Origin{
		ConversationID: cmp.Or(row.Text("conversation_id"), row.Text("c0")),
		At:             parseTime(cmp.Or(row.Text("last_modified_time"), row.Text("c4"))),
	}
	switch {
	case history.Mentions(row.Text("c13"), found) || history.Mentions(row.Text("preview"), found):
		origin.Author = history.User
	case history.Mentions(row.Text("c14"), found):
		origin.Author = history.Model
	}
	return origin
}

func originInSummaryEntry(start history.Message) history.Origin {
	return history.Origin{ConversationID: start.Text(1)}
}

// annotationField matches a field of protobuf's text format that has a string or a flag.
var annotationField = lazy.Regexp(`(\w+)\s*:\s*("(?:[^"\\]|\\.)*"|true)`)

func noteAnnotation(c *history.Conversation, text string) {
	for _, match := range annotationField().FindAllStringSubmatch(text, -1) {
		switch name, value := match[1], match[2]; name {
		case "title":
			c.SetTitle(unquoteC(value), "annotation")
		case "pinned", "starred":
			c.Pinned = c.Pinned || value == "true"
		}
	}
}

// unquoteC undoes C's escapes, which are Go's but for \' and \?.
func unquoteC(quoted string) string {
	text, err := strconv.Unquote(strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\?`, `?`).Replace(quoted))
	if err != nil {
		return strings.Trim(quoted, `"`)
	}
	return text
}
