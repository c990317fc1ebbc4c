package formats

import (
	"bytes"
	"path"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
	"agy-audit/scanner/internal/process"
)

var claudePrompts = promptLog{text: "display", at: "timestamp", conversation: "sessionId", workspace: "project"}

func init() {
	register(listClaude, history.Agent{ID: "claude", Advise: adviseClaude, TitleSources: []string{"summary", "ai-title", "custom-title"}})
}

func listClaude(l *lister) {
	root := l.home
	for _, project := range l.subfolders(root, filepath.Join(root, "projects")) {
		listClaudeProject(l, project)
	}
	// These hold a folder for each session, beside others.
	for _, name := range []string{"file-history", "session-env", "tasks"} {
		for _, entry := range l.matching(filepath.Join(root, name), "*") {
			l.addSessionFolder(root, entry, always(history.SideFile(history.Origin{Author: history.Tool})))
		}
	}
	l.shareFolder(root, filepath.Join(root, "paste-cache"), always(history.SideFile(history.Origin{Author: history.User})))
	l.shareFolder(root, filepath.Join(root, "plans"), always(history.SideFile(history.Origin{Author: history.Model})))
	l.addNamed(root, filepath.Join(root, "todos"), always(history.SideFile(history.Origin{Author: history.Model})))
	l.addNamed(root, filepath.Join(root, "debug"), always(history.SideFile(history.Origin{Author: history.System})))
	l.shareFolder(root, filepath.Join(root, "shell-snapshots"), always(history.SideFile(history.Origin{Author: history.System})))
	if f, ok := l.share(root, filepath.Join(root, "history.jsonl"), history.JSONLines(claudePrompts.dialect)); ok {
		l.notePromptLog(f, claudePrompts)
	}
	l.shareStrays(root, root)
	for _, file := range l.matching(filepath.Join(root, "sessions"), "*.json") { // one for each running process
		running := gjson.ParseBytes(l.content(l.file(file, nil)))
		for _, c := range l.Find(l.agent.ID, running.Get("sessionId").Str) {
			c.InUse = c.InUse || process.Runs(int(running.Get("pid").Int()))
		}
	}
}

// listClaudeProject takes the project as the store, since a session that moved can be in two.
func listClaudeProject(l *lister, project string) {
	for _, file := range l.matching(project, "[^.]*.jsonl") {
		l.addRecord(project, strings.TrimSuffix(filepath.Base(file), ".jsonl"), file, history.JSONLines(claudeTranscript))
	}
	for _, entry := range l.untaken(project) {
		switch {
		case filepath.Base(entry) == "memory": // audited as memory
		case isDir(entry):
			listClaudeSession(l, project, entry)
		default:
			l.share(project, entry, history.SideFile(history.Origin{}))
		}
	}
}

// listClaudeSession makes each subagent a conversation of its own. The rest of the folder is the session's.
func listClaudeSession(l *lister, project, dir string) {
	session := filepath.Base(dir)
	l.addFolder(project, session, dir, func(name string) history.Format {
		base, file := path.Base(name), filepath.Join(dir, filepath.FromSlash(name))
		id, extension, _ := strings.Cut(base, ".")
		if !strings.HasPrefix(name, "subagents/") || !strings.HasPrefix(base, "agent-") {
			return history.ToolOutput(history.Origin{Author: history.Tool}, id, recordOf,
				history.Dialect{Tools: toolsInClaudeRecord, CallMark: `"tool_use`}) // results too, for the names of their files
		}
		add, format := l.addFile, history.SideFile(history.Origin{Author: history.Model})
		if extension == "jsonl" {
			add, format = l.addRecord, history.JSONLines(claudeTranscript)
		}
		if f := add(dir, id, file, format); f != nil {
			f.Conversation.SetParent(session, facts.RelationSubagent)
		}
		return nil
	})
}

func claudeTranscript(f *history.File) history.Dialect {
	c, steps, hasWorkspace := f.Conversation, 0, false
	// These are of the record that was last noted.
	var (
		kind   string
		origin history.Origin
	)
	originOf := func(record, _ []byte) history.Origin {
		if origin.Author == "" {
			origin.Author = claudeAuthor(kind, record)
		}
		return origin
	}
	return history.Dialect{
		Note: func(record []byte) bool {
			origin = history.Origin{At: timeOf(gjson.GetBytes(record, "timestamp"))}
			switch kind = claudeKind(record); kind {
			case "":
				return false
			case "user", "assistant":
				if steps++; steps == 1 {
					noteClaudeParent(c, record)
				}
			case "custom-title":
				c.SetTitle(gjson.GetBytes(record, "customTitle").Str, kind)
			case "ai-title":
				c.SetTitle(gjson.GetBytes(record, "aiTitle").Str, kind)
			case "summary":
				c.SetTitle(gjson.GetBytes(record, "summary").Str, kind)
			}
			if !hasWorkspace { // later lines follow the shell into subfolders
				folder := history.ParseWorkspace(gjson.GetBytes(record, "cwd").Str)
				hasWorkspace = folder != ""
				c.SetWorkspaces(folder)
			}
			c.SawTime(origin.At)
			return true
		},
		Typed: func(record []byte) string {
			if kind != "user" || originOf(record, nil).Author != history.User {
				return ""
			}
			return typedText(gjson.GetBytes(record, "message.content"))
		},
		Acts:   func(record []byte) []history.Act { return actsInClaudeRecord(kind, record) },
		Origin: originOf,
		Tools:  toolsInClaudeRecord, CallMark: `"tool_use"`,
		Done: func() { c.SetSteps("transcript", steps) },
	}
}

// claudeKind falls back on the role, as the type can come after a message that is too long to parse.
func claudeKind(record []byte) string {
	if kind := gjson.GetBytes(record, "type").Str; kind != "" {
		return kind
	}
	return gjson.GetBytes(record, "message.role").Str
}

func noteClaudeParent(c *history.Conversation, record []byte) {
	if c.Parent != "" {
		return
	}
	c.SetParent(gjson.GetBytes(record, "forkedFrom.sessionId").Str, facts.RelationFork)
	if gjson.GetBytes(record, "isSidechain").Bool() { // older builds kept subagents beside their session
		c.SetParent(gjson.GetBytes(record, "sessionId").Str, facts.RelationSubagent)
	}
}

// claudeUserAuthor tells what the person typed from what else rides on "user" lines.
func claudeUserAuthor(record []byte) history.Author {
	// To learn that a field is absent, a search for its mark is far quicker than parsing, above all from a rare letter on.
	get := func(mark, path string) gjson.Result {
		if !bytes.Contains(record, []byte(mark)) {
			return gjson.Result{}
		}
		return gjson.GetBytes(record, path)
	}
	switch {
	case get("_result", "message.content.0.type").Str == "tool_result" || get("UseResult", "toolUseResult").Exists():
		return history.Tool
	case get("Meta", "isMeta").Bool() || get("CompactSummary", "isCompactSummary").Bool():
		return history.System
	}
	text := get("-std", "message.content").Str
	if strings.HasPrefix(text, "<local-command-std") || strings.HasPrefix(text, "<bash-std") {
		return history.Tool
	}
	return history.User
}

func claudeAuthor(kind string, record []byte) history.Author {
	switch kind {
	case "":
		return ""
	case "user":
		return claudeUserAuthor(record)
	case "assistant":
		return history.Model
	case "queue-operation", "last-prompt":
		return history.User
	case "progress":
		return history.Tool
	}
	return history.System
}

func toolsInClaudeRecord(record []byte) []history.ToolEvent {
	if claudeKind(record) == "call-started" {
		return []history.ToolEvent{toolCall("", gjson.GetBytes(record, "name").Str, gjson.GetBytes(record, "input"))}
	}
	events := toolsInBlocks(gjson.GetBytes(record, "message.content"))
	if saved := gjson.GetBytes(record, "toolUseResult.persistedOutputPath").Str; saved != "" && len(events) == 1 {
		events[0].SavedAs, _, _ = strings.Cut(path.Base(toolPath(saved)), ".")
	}
	return events
}

// actsInClaudeRecord leaves out the records that repeat a call, such as those of each request.
func actsInClaudeRecord(kind string, record []byte) []history.Act {
	switch {
	case kind == "assistant":
		return skillActs(record, toolsInClaudeRecord)
	case kind == "system" && gjson.GetBytes(record, "subtype").Str == "compact_boundary":
		return []history.Act{{Kind: history.Compacted}}
	case kind == "user" && holds(record, "command-name") && claudeUserAuthor(record) == history.User:
		content := gjson.GetBytes(record, "message.content")
		if text := content.Str + content.Get("0.text").Str; strings.HasPrefix(text, "<command-") {
			return typedSkill("/" + strings.TrimPrefix(between(text, "command-name"), "/"))
		}
	}
	return nil
}

// adviseClaude leaves the removal to be done by hand, as Claude Code can only delete a whole project.
func adviseClaude(c *history.Conversation, in string) history.Advice {
	advice := openAndRename(command("claude --resume", c.ID, in))
	advice.Leaves = "leaves its prompts in history.jsonl"
	if in != "" {
		advice.Leaves += `; "claude purge ."` + in + " leaves nothing, but deletes all that project's conversations and memory"
	}
	return advice
}
