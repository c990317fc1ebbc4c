package formats

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/history/sqlite"
)

// These read indexes. They drop errors, because each index is also
// scanned for its text, and that is when a fault in it becomes a gap.

func (l *lister) content(f *history.File) []byte {
	if f == nil || f.Skip {
		return nil
	}
	content, _, _ := l.reader.ReadStart(f, history.LargestDocument)
	return content
}

func (l *lister) eachLine(f *history.File, visit func(record []byte)) {
	each := history.Dialect{Note: func(record []byte) bool { visit(record); return true }}
	_ = history.JSONLines(func(*history.File) history.Dialect { return each })(l.reader, f)
}

func (l *lister) query(f *history.File, read func(*sqlite.DB) error) {
	_ = sqlite.Glance(l.ctx, f.Path, f.Size, read)
}

// notePromptLog learns workspaces from a prompt history, which also names those of deleted conversations.
func (l *lister) notePromptLog(f *history.File, log promptLog) {
	l.eachLine(f, func(record []byte) {
		origin := log.origin(record)
		l.sawWorkspace(origin.ConversationID, origin.Workspace)
	})
}

// promptLog describes a file with a line for each prompt that was typed, in any conversation.
type promptLog struct{ text, at, conversation, workspace string }

func (l promptLog) dialect(*history.File) history.Dialect {
	return history.Dialect{
		Note:   func(record []byte) bool { return gjson.GetBytes(record, l.text).Exists() },
		Typed:  func(record []byte) string { return gjson.GetBytes(record, l.text).Str },
		Acts:   func(record []byte) []history.Act { return typedSkill(gjson.GetBytes(record, l.text).Str) },
		Origin: func(record, _ []byte) history.Origin { return l.origin(record) },
	}
}

func (l promptLog) origin(record []byte) history.Origin {
	origin := history.Origin{Author: history.User, At: timeOf(gjson.GetBytes(record, l.at)), ConversationID: gjson.GetBytes(record, l.conversation).Str}
	if l.workspace != "" {
		origin.Workspace = history.ParseWorkspace(gjson.GetBytes(record, l.workspace).Str)
	}
	return origin
}

// summary is what one of the indexes says of a conversation.
type summary struct {
	id, title, preview, parent string
	workspaces                 []string
	modified                   time.Time
	pinned                     bool
}

func (l *lister) noteSummary(index *history.File, source string, s summary) {
	for _, c := range l.indexed(index, strings.Clone(s.id)) {
		c.SetTitle(s.title, source)
		c.SetFirstPrompt(s.preview)
		c.GuessWorkspaces(s.workspaces...)
		c.SetParent(s.parent, facts.RelationSubagent)
		c.IndexedAt = history.Latest(c.IndexedAt, s.modified)
		c.Pinned = c.Pinned || s.pinned
	}
}
