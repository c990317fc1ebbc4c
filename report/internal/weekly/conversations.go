package weekly

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/report/internal/view"
	"agy-audit/scanner/facts"
)

const (
	noWorkspace = "(no workspace)"
	unknownDay  = "unknown"
	removalNote = "A report removes nothing. The clean command shows its plan, and with --write packs conversations into a trash " +
		"from which undo takes them back. One that is pinned, in use, holds a worktree or is the base of another must stay."
)

// conversationGroup is the conversations of one workspace, or of one band of ages.
type conversationGroup struct {
	Name                  string
	Conversations         []conversationRow
	Bytes, RemovableBytes int64
	removable             int
}

func groupOf(name string, conversations []conversationRow) conversationGroup {
	group := conversationGroup{Name: name, Conversations: conversations}
	for _, c := range conversations {
		group.Bytes += c.Bytes
		if c.Removable {
			group.removable++
			group.RemovableBytes += c.Bytes
		}
	}
	return group
}

func (g conversationGroup) CanGo() string {
	if g.removable == 0 {
		return "-"
	}
	return text.Size(g.RemovableBytes)
}

// summary is what the group holds, in a few words.
func (g conversationGroup) summary() string {
	words := text.Count(len(g.Conversations), "conversation") + ", " + text.Size(g.Bytes)
	if g.removable > 0 {
		words += "; " + text.Number(g.removable) + " can go (" + g.CanGo() + ")"
	}
	return words
}

// workspaces gives the largest workspace first. In each, those that can go come first, and then the largest.
func (v summary) workspaces() []conversationGroup {
	var groups []conversationGroup
	for _, list := range view.GroupBy(v.conversations, func(c conversationRow) string { return c.Workspace }) {
		slices.SortStableFunc(list, func(a, b conversationRow) int {
			return cmp.Or(view.TrueFirst(a.Removable, b.Removable), cmp.Compare(b.Bytes, a.Bytes))
		})
		groups = append(groups, groupOf(cmp.Or(list[0].Workspace, noWorkspace), list))
	}
	slices.SortFunc(groups, func(a, b conversationGroup) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Name, b.Name))
	})
	return groups
}

// AgeBands groups the conversations by the time since their last activity.
func (v summary) AgeBands() []conversationGroup {
	names := []string{"0-7 days", "8-30 days", "31-90 days", "91-365 days", "Over a year", "Unknown"}
	upTo := []int{7, 30, 90, 365, math.MaxInt}
	unknown := len(upTo)
	lists := make([][]conversationRow, len(names))
	for _, c := range v.conversations {
		band := unknown
		if c.AgeDays != nil {
			band, _ = slices.BinarySearch(upTo, *c.AgeDays)
		}
		lists[band] = append(lists[band], c)
	}
	var bands []conversationGroup
	for i, list := range lists {
		if i != unknown || len(list) > 0 {
			bands = append(bands, groupOf(names[i], list))
		}
	}
	return bands
}

// conversationRow words one conversation for a table.
type conversationRow struct{ *cleanup.Conversation }

func rowsOf(list []cleanup.Conversation) []conversationRow {
	rows := make([]conversationRow, len(list))
	for i := range list {
		rows[i].Conversation = &list[i]
	}
	return rows
}

func (c conversationRow) Name() string { return cmp.Or(c.Title, c.Label, "(untitled)") }

func (c conversationRow) steps() figure {
	if c.Steps == nil {
		return figure{Value: -1}
	}
	return figure{Value: *c.Steps}
}

func (c conversationRow) Day() string {
	day, _, _ := strings.Cut(c.LastAt, "T")
	return cmp.Or(day, unknownDay)
}

// lastActiveKey is empty for a conversation with no recorded time, which is neither old nor new.
func (c conversationRow) lastActiveKey() string {
	at, err := time.Parse(time.RFC3339, c.LastAt)
	if err != nil {
		return ""
	}
	return strconv.FormatInt(at.Unix(), 10)
}

// Class is removable, kept or other.
func (c conversationRow) Class() string {
	switch {
	case c.Removable:
		return "removable"
	case c.Keep != "":
		return "kept"
	}
	return "other"
}

var (
	verdictWords = map[string]string{"removable": "can go", "kept": "must stay", "other": "leave"}
	keepWords    = map[string]string{"worktree": "holds a worktree", "base": "base of another"}
)

func (c conversationRow) Verdict() string { return verdictWords[c.Class()] }

// Reasons gives what lies behind the verdict, and whatever else is odd about the conversation.
func (c conversationRow) Reasons() string {
	reasons := append([]string{cmp.Or(keepWords[c.Keep], c.Keep)}, c.Marks...)
	if c.State == facts.ConversationEncrypted || c.State == facts.ConversationUnreadable {
		reasons = append(reasons, string(c.State))
	}
	if !slices.Contains(reasons, string(c.Relation)) {
		reasons = append(reasons, string(c.Relation))
	}
	return strings.Join(slices.DeleteFunc(reasons, func(r string) bool { return r == "" }), ", ")
}

func (c conversationRow) verdictAndReasons() string {
	return strings.TrimSuffix(c.Verdict()+": "+c.Reasons(), ": ")
}

// removalExamples shows for each agent how one of its conversations is removed,
// for the formats that cannot fold that away in every row.
func (v summary) removalExamples() []listItem {
	var examples []listItem
	for _, list := range view.GroupBy(v.conversations, func(c conversationRow) string { return c.Agent }) {
		list = slices.DeleteFunc(list, func(c conversationRow) bool {
			return c.HowToRemove == "" || c.State != facts.ConversationOK || c.Relation == facts.RelationSubagent
		})
		if len(list) > 0 {
			// Deleting files by hand takes more words than the agent's own way.
			c := slices.MinFunc(list, func(a, b conversationRow) int { return len(a.HowToRemove) - len(b.HowToRemove) })
			examples = append(examples, listItem{Words: "To remove one from " + v.agentName(c.Agent) + " by hand, for example, " + c.HowToRemove + "."})
		}
	}
	return examples
}
