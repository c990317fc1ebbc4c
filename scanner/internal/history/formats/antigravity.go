package formats

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/history"
)

const generatedFolder = ".system_generated"

var (
	proposalName = lazy.Regexp(`(?i)^learning_proposal\.md(\.resolved(\.\d+)?)?$`)
	stepOutput   = lazy.Regexp(`^\.system_generated/steps/(\d+)/`)
	encrypted    = history.Unread(history.ReasonEncrypted, "only Antigravity can decrypt it")
)

// antigravityOthers are the folders of a root that hold no conversations: memory, which is audited as such, checkouts, programs and state.
var antigravityOthers = []string{
	"knowledge", "skills", "global_skills", "rules", "workflows", "global_workflows", "agents", "plugins", "mcp", "hooks",
	"worktrees", "scratch", "playground", "browser_recordings", "html_artifacts", "code_tracker", "context_state",
	"bin", "builtin", "updater", "crashes", "daemon", "cache",
}

func init() {
	register(listAntigravity, history.Agent{
		ID: "antigravity", Advise: adviseAntigravity,
		TitleSources: []string{"checkpoint", "checkpoint-title", "metadata", "summaries", "annotation"},
	})
}

// listAntigravity covers the CLI, the app, the IDE, the ACP server and backups, whose stores share one layout.
func listAntigravity(l *lister) {
	roots := l.matching(l.home, "antigravity*")
	if moved := l.Places.Getenv("GEMINI_HOME"); filepath.IsAbs(moved) {
		roots = append(roots, l.matching(moved, "antigravity*")...)
	}
	roots = slices.DeleteFunc(l.distinct(roots), isFile)
	for _, root := range roots {
		listAntigravityRecords(l, root)
		for _, dir := range l.subfolders(root, filepath.Join(root, "brain")) {
			listBrain(l, root, dir)
		}
		l.shareFolder(root, filepath.Join(root, "implicit"), func(name string) history.Format {
			if path.Ext(name) == ".pb" {
				return encrypted
			}
			return history.SideFile(history.Origin{})
		})
		l.shareFolder(root, filepath.Join(root, "log"), always(history.SideFile(history.Origin{Author: history.System})))
	}
	// An index can name the conversations of another root.
	for _, root := range roots {
		listAntigravityIndexes(l, root)
		l.noteLocks(root, filepath.Join(root, "presence"))
		l.shareStrays(root, root)
		l.shareStrayFolders(root, root, "", antigravityOthers...)
	}
	for _, c := range l.Conversations {
		record := filepath.Join(c.Store, "conversations", c.ID)
		c.MayHaveRecord = l.refused[filepath.Dir(record)] || l.refused[record+".db"] || l.refused[record+".pb"]
	}
}

func listAntigravityRecords(l *lister, root string) {
	// Names are sorted, so a database comes before its encrypted twin and is the record.
	for _, file := range l.matching(filepath.Join(root, "conversations"), "*") {
		if isDir(file) {
			l.shareFolder(root, file, always(anyText))
			continue
		}
		id, extension, _ := strings.Cut(filepath.Base(file), ".")
		if id == "" {
			l.share(root, file, anyText)
			continue
		}
		switch extension {
		case "db":
			l.addRecord(root, id, file, history.Database(antigravitySchema))
		case "pb":
			if f := l.addRecord(root, id, file, encrypted); f != nil {
				f.Conversation.Encrypted = f.Conversation.Record == f
			}
		case "meta", "trajectory.json":
			if f := l.addFile(root, id, file, history.SideFile(history.Origin{})); f != nil && extension == "meta" {
				f.Conversation.GuessWorkspaces(gjson.GetBytes(l.content(f), "cwd").Str)
			}
		default:
			if !isSidecar(file) {
				listUnknownRecord(l, root, id, file)
			}
		}
	}
}

// listUnknownRecord keeps a conversation in a newer format from passing for an orphan, or for a clean one.
func listUnknownRecord(l *lister, root, id, file string) {
	format := func(r *history.Reader, f *history.File) error {
		if !r.WantsText() {
			return nil
		}
		return cmp.Or(r.Salvage(f), history.GapFor(history.ReasonUnknown, "it was scanned only as plain text"))
	}
	hasKnownRecord := isFile(filepath.Join(filepath.Dir(file), id+".db")) || isFile(filepath.Join(filepath.Dir(file), id+".pb"))
	switch {
	case hasKnownRecord:
		l.addFile(root, id, file, format)
	case uuidPattern().MatchString(id):
		l.addRecord(root, id, file, format)
	default:
		l.share(root, file, format)
	}
}

func listBrain(l *lister, root, dir string) {
	id := filepath.Base(dir)
	var c *history.Conversation
	if uuidPattern().MatchString(id) || l.find(root, id) != nil || isDir(filepath.Join(dir, generatedFolder)) {
		c = l.addFolder(root, id, dir, brainFormat)
	} else {
		before := len(l.Shared)
		l.shareFolder(root, dir, brainFormat)
		for _, owner := range l.Shared[before:] {
			markProposals(owner)
		}
	}
	if c == nil {
		return
	}
	markProposals(c)
	slices.SortStableFunc(c.Files, func(a, b *history.File) int { return cmp.Compare(fullness(a), fullness(b)) })
	if slices.ContainsFunc(c.Files, func(f *history.File) bool { return fullness(f) == 0 && !f.Skip }) {
		for _, f := range c.Files {
			if filepath.Base(f.Path) == "transcript.jsonl" {
				f.CutMark = "<truncated "
			}
		}
	}
	c.HoldsWorktree = history.HasEntries(filepath.Join(dir, generatedFolder, "worktrees")) || history.HasEntries(filepath.Join(root, "worktrees", id))
}

func markProposals(c *history.Conversation) {
	for _, f := range c.Files {
		f.IsProposal = proposalName().MatchString(filepath.Base(f.Path))
	}
}

// logsByFullness are the ends of the logs' paths. The transcripts without "full" cut long fields.
var logsByFullness = []string{"/logs/transcript_full.jsonl", "/logs/transcript.jsonl", "/chunks/transcript_full/", "/chunks/transcript/"}

// fullness ranks a conversation's files, lowest for the one that holds the most of it.
func fullness(f *history.File) int {
	if f == f.Conversation.Record {
		return -1
	}
	name := filepath.ToSlash(f.Path)
	for i, end := range logsByFullness {
		if strings.Contains(name, end) {
			return i
		}
	}
	return len(logsByFullness)
}

func brainFormat(name string) history.Format {
	switch {
	case strings.HasPrefix(name, generatedFolder+"/logs/") && path.Ext(name) == ".jsonl":
		return history.JSONLines(antigravityLog)
	case name == generatedFolder+"/logs/overview.txt":
		return overview
	case stepOutput().MatchString(name):
		step, _ := strconv.Atoi(stepOutput().FindStringSubmatch(name)[1])
		return history.ToolOutput(history.Origin{Author: history.Tool, Step: &step}, strconv.Itoa(step), fullestLog,
			history.Dialect{Tools: toolsInAntigravityLog, CallMark: antigravityCallMark})
	case strings.HasPrefix(name, generatedFolder+"/tasks/"):
		return history.SideFile(history.Origin{Author: history.Tool})
	}
	return history.SideFile(history.Origin{Author: history.Model})
}

// overview is the log of older IDE builds, which is JSON lines in some and plain text in others.
func overview(r *history.Reader, f *history.File) error {
	if start, _, err := r.ReadStart(f, history.SniffSize); err == nil && history.LooksLikeJSON(start) {
		return history.JSONLines(antigravityLog)(r, f)
	}
	return history.SideFile(history.Origin{})(r, f)
}

// antigravityLog is the dialect of the transcripts and their chunks.
func antigravityLog(f *history.File) history.Dialect {
	c := f.Conversation
	// The database is the better witness, as the logs keep the turns that were rewound.
	steps, _ := c.Steps()
	standsIn := steps == 0 || c.LogSteps != nil
	var kind string
	return history.Dialect{
		Note: func(record []byte) bool {
			step := gjson.GetBytes(record, "step_index")
			if kind = gjson.GetBytes(record, "type").Str; !step.Exists() && kind == "" {
				return false
			}
			if standsIn {
				if c.LogSteps == nil {
					c.LogSteps = map[int]bool{}
				}
				c.LogSteps[int(step.Int())] = true
				c.SawTime(timeOf(gjson.GetBytes(record, "created_at")))
			}
			if kind == "CHECKPOINT" && (standsIn || c.Title == "") {
				_, objective, _ := strings.Cut(gjson.GetBytes(record, "content").Str, "# USER Objective:\n")
				title, _, _ := strings.Cut(objective, "\n")
				c.SetTitle(title, "checkpoint")
			}
			return true
		},
		Typed: func(record []byte) string {
			if kind != "USER_INPUT" || gjson.GetBytes(record, "source").Str != "USER_EXPLICIT" {
				return ""
			}
			return between(gjson.GetBytes(record, "content").Str, "USER_REQUEST")
		},
		Acts:   func(record []byte) []history.Act { return actsInAntigravityLog(kind, record) },
		Origin: originInAntigravityLog,
		Tools:  toolsInAntigravityLog, CallMark: antigravityCallMark,
	}
}

func originInAntigravityLog(record, _ []byte) history.Origin {
	origin := history.Origin{At: timeOf(gjson.GetBytes(record, "created_at"))}
	if step, err := strconv.Atoi(gjson.GetBytes(record, "step_index").String()); err == nil {
		origin.Step = &step
	}
	// Tool output has the source MODEL too, so only the type tells.
	switch gjson.GetBytes(record, "type").Str {
	case "":
	case "USER_INPUT":
		origin.Author = history.User
	case "PLANNER_RESPONSE":
		origin.Author = history.Model
	case "ERROR_MESSAGE", "CHECKPOINT", "EPHEMERAL_MESSAGE", "CONVERSATION_HISTORY", "KNOWLEDGE_ARTIFACTS", "SYSTEM_MESSAGE":
		origin.Author = history.System
	default:
		origin.Author = history.Tool
	}
	return origin
}

// noteSubagents learns the children of a conversation from the files that it keeps on them.
func noteSubagents(l *lister, parent *history.Conversation) {
	for _, f := range parent.Files {
		if dir, name := filepath.Split(f.Path); filepath.Base(dir) == "subagents" {
			if child := l.find(parent.Store, strings.TrimSuffix(name, ".json")); child != nil && child.Parent == "" {
				child.SetParent(parent.ID, facts.RelationSubagent)
			}
		}
	}
}

func adviseAntigravity(c *history.Conversation, in string) (advice history.Advice) {
	switch filepath.Base(c.Store) {
	case "antigravity-cli":
		advice.Open = command("agy --conversation", c.ID, in)
		// The CLI lists only the conversations of the folder that it is started in.
		if in != "" {
			pick := "run agy" + in + ", type /resume, select it and press "
			advice.Rename, advice.Remove = pick+"F2", pick+"F4"
		}
	case "antigravity", "antigravity-ide":
		advice = history.Advice{
			Open:   "select it in Antigravity's Agent Manager",
			Rename: "rename it in Antigravity's Agent Manager",
			Remove: "choose Delete Conversation in Antigravity's Agent Manager",
		}
	}
	// Deleting in the agent would leave it open which of the copies goes.
	if c.CopyOf != nil {
		advice.Remove = ""
	}
	if advice.Remove != "" {
		advice.Leaves = "may leave its text in history.jsonl and the summaries"
	}
	return advice
}
