package history

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history/sqlite"
)

var antigravityPrompts = promptLog{text: "display", at: "timestamp", conversation: "conversationId", workspace: "workspace"}

// summary is what one of the indexes says of a conversation.
type summary struct {
	id, title, preview, parent string
	workspaces                 []string
	modified                   time.Time
	pinned                     bool
}

// listAntigravityIndexes reads them in order of trust, as the first to name a workspace wins.
func listAntigravityIndexes(l *lister, root string) {
	for _, c := range l.Conversations {
		if c.store == root {
			noteSubagents(l, c)
		}
	}
	for _, file := range l.matching(filepath.Join(root, "annotations"), "*.pbtxt") {
		if f := l.addFile(root, strings.TrimSuffix(filepath.Base(file), ".pbtxt"), file, sideFile(Place{Author: User})); f != nil {
			f.Conversation.noteAnnotation(string(l.content(f)))
		}
	}
	if f, ok := l.share(root, filepath.Join(root, "conversation_summaries.db"), database(schema{place: placeSummaryRow})); ok {
		l.query(f, func(db *sqlite.DB) error {
			return eachRow(db, "conversation_summaries", "true", func(row tableRow) { l.noteSummary(f, "summaries", summaryOfRow(row)) })
		})
	}
	for _, file := range l.matching(root, "*_summaries_proto.pb") {
		if f, ok := l.share(root, file, protobufFile); ok {
			noteProtobufSummaries(l, f)
		}
	}
	if f, ok := l.share(root, filepath.Join(root, "history.jsonl"), jsonLines(antigravityPrompts.dialect)); ok {
		l.notePromptLog(f, antigravityPrompts)
	}
	listAntigravityCache(l, root)
}

func listAntigravityCache(l *lister, root string) {
	read := func(name string) (*File, gjson.Result) {
		f, _ := l.share(root, filepath.Join(root, "cache", name), sideFile(Place{}))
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

func (l *lister) noteSummary(index *File, source string, s summary) {
	for _, c := range l.indexed(index, strings.Clone(s.id)) {
		c.setTitle(s.title, source)
		c.setFirstPrompt(s.preview)
		c.guessWorkspaces(s.workspaces...)
		c.setParent(s.parent, facts.RelationSubagent)
		c.indexed = latest(c.indexed, s.modified)
		c.Pinned = c.Pinned || s.pinned
	}
}

func summaryOfRow(row tableRow) summary {
	return summary{
		id: row.text("conversation_id"), title: row.text("title"), preview: row.text("preview"),
		parent:     row.text("parent_conversation_id"),
		workspaces: stringsOf(gjson.Parse(row.text("workspace_uris"))),
		modified:   parseTime(row.text("last_modified_time")),
		pinned:     summaryOfMessage("", row.bytes("raw_summary")).pinned,
	}
}

func summaryOfMessage(id string, m message) summary {
	const starred, pinned = 6, 12
	annotations := m.at(15).bytes
	s := summary{
		id: id, title: cmp.Or(annotations.text(1), m.text(1)), modified: m.time(3),
		pinned: annotations.at(starred).value != 0 || annotations.at(pinned).value != 0,
	}
	for _, workspace := range m.all(9) {
		s.workspaces = append(s.workspaces, workspace.text(1))
	}
	return s
}

func noteProtobufSummaries(l *lister, f *File) {
	if f.Size > largestDocument {
		return
	}
	content, _ := os.ReadFile(f.Path)
	for _, entry := range message(content).all(1) {
		if id := entry.text(1); uuidPattern.MatchString(id) {
			l.noteSummary(f, "metadata", summaryOfMessage(id, entry.at(2).bytes))
		}
	}
}

// placeSummaryRow covers the summaries and their full-text table, whose columns are numbered.
func placeSummaryRow(row tableRow, found []byte) Place {
	place := Place{
		ConversationID: cmp.Or(row.text("conversation_id"), row.text("c0")),
		At:             parseTime(cmp.Or(row.text("last_modified_time"), row.text("c4"))),
	}
	switch {
	case mentions(row.text("c13"), found) || mentions(row.text("preview"), found):
		place.Author = User
	case mentions(row.text("c14"), found):
		place.Author = Model
	}
	return place
}

// protobufFile is the format of the plain indexes. It scans each entry on its own, to tell whose it is.
func protobufFile(r *Reader, f *File) error {
	if !r.wantsText() {
		return nil
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	valid, err := eachLargeField(io.NewSectionReader(file, 0, f.Size), func(_ fieldNumber, entry *io.SectionReader) error {
		r.text.begin(f, func([]byte) Place {
			start := make(message, 64)
			_, _ = entry.ReadAt(start, 0) // a short entry has no ID
			return Place{ConversationID: start.text(1)}
		})
		defer r.text.end()
		return cmp.Or(r.ctx.Err(), r.text.writeLargeValue(entry, nil, 1))
	})
	if err == nil && !valid {
		return cmp.Or[error](r.salvage(f), &gapError{reasonCorrupt, "it is not whole, and was scanned only as plain text"})
	}
	return err
}

// annotationField matches a field of protobuf's text format that has a string or a flag.
var annotationField = regexp.MustCompile(`(\w+)\s*:\s*("(?:[^"\\]|\\.)*"|true)`)

func (c *Conversation) noteAnnotation(text string) {
	for _, match := range annotationField.FindAllStringSubmatch(text, -1) {
		switch name, value := match[1], match[2]; name {
		case "title":
			c.setTitle(unquoteC(value), "annotation")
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
