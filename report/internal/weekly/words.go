package weekly

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agy-audit/internal/cleanup"
	"agy-audit/internal/text"
	"agy-audit/report/internal/view"
	"agy-audit/scanner/facts"
)

// actionWords says what to do and why. Figure and Unit together give the gain.
type actionWords struct{ Title, Why, Figure, Unit string }

// actionPhrases words each kind of action. Its gain is a number of some noun, as in "2 secrets to revoke".
var actionPhrases = map[cleanup.ActionKind]struct{ title, noun, gain, why string }{
	cleanup.RotateKeys:       {"Rotate exposed keys", "secret", "to revoke", "They are saved in plain text, and deleting a copy does not revoke them."},
	cleanup.ReviewAutomation: {"Review what runs by itself", "setting", "to check", "A hook, server, subagent or permission fails, runs a download, or allows too much."},
	cleanup.LoadRules:        {"Repair rules that do not load", "file", "to repair", "The agent ignores all or part of each, and does not say so."},
	cleanup.SaveTokens:       {"Win back tokens", "place", "to trim", "What the agent reads on every turn is over its budget, repeated or unused."},
	cleanup.CorrectText:      {"Correct what misleads the agent", "fault", "to mend", "Text is out of date, in the wrong place, or at fault in another way."},
	cleanup.FreeDisk:         {why: "Each is old, orphaned, empty or a copy. Look at the list first."},
	cleanup.MakeRules:        {"Turn repeated instructions into rules", "instruction", "to write down", "You keep typing these, or a compaction took them. No rule that loads holds them."},
}

func describeAction(a cleanup.Action) actionWords {
	phrases, known := actionPhrases[a.Kind]
	words := actionWords{Title: cmp.Or(phrases.title, string(a.Kind)), Why: phrases.why, Figure: text.Number(a.Count)}
	switch {
	case a.Kind == cleanup.FreeDisk:
		words.Title, words.Figure, words.Unit = "Remove "+text.Count(a.Count, "unused conversation"), text.Size(a.Bytes), "of disk to free"
	case a.Kind == cleanup.SaveTokens && a.Tokens > 0:
		words.Figure, words.Unit = "~"+text.Number(a.Tokens), "tokens to cut"
	case known:
		words.Figure, words.Unit, _ = strings.Cut(text.Count(a.Count, phrases.noun)+" "+phrases.gain, " ")
	}
	if a.Pushed > 0 {
		words.Unit += ", " + text.Number(a.Pushed) + " pushed"
	}
	return words
}

// listItem is a task or a change, in all the places where it reads the same.
type listItem struct {
	Words, Hint string
	Places      []string
	// Alarm is a word that goes before the others.
	Alarm string
}

// sentence is the item's words for a format that has no tags.
func (i listItem) sentence() string {
	if i.Alarm == "" {
		return i.Words
	}
	return "(" + i.Alarm + ") " + i.Words
}

// alarmAt names the exposures that go beyond this machine's own files.
func alarmAt(exposure cleanup.Exposure) string {
	if exposure == cleanup.Pushed || exposure == cleanup.Committed {
		return string(exposure)
	}
	return ""
}

// TaskItems words the first tasks of an action. It does not say the same twice in a row.
func (v summary) TaskItems(kind cleanup.ActionKind, tasks []cleanup.Task) []listItem {
	brief, previous := leadSentence, ""
	if kind == cleanup.MakeRules { // the last sentence names the rule that the hint speaks of
		brief = strings.TrimSpace
	}
	same := func(t cleanup.Task) string { return fmt.Sprint(brief(t.Message), t.Hint, t.Bytes, t.Exposure) }
	return view.Map(view.GroupBy(tasks, same), func(alike []cleanup.Task) listItem {
		item := listItem{Words: brief(alike[0].Message), Hint: briefHint(alike[0].Hint), Alarm: alarmAt(alike[0].Exposure)}
		switch bytes := alike[0].Bytes; {
		case bytes > 0:
			item.Words = text.Size(bytes) + ": " + item.Words
		case item.Words == previous && kind != cleanup.RotateKeys: // two keys of one kind are not the same
			item.Words = "The same goes for:"
		default:
			previous = item.Words
		}
		for _, task := range alike {
			if task.Bytes == 0 || !strings.Contains(item.Hint, task.Path) {
				item.Places = append(item.Places, v.Where(task.Repository, task.Place))
			}
		}
		return item
	})
}

func secretLabel(s cleanup.Secret) string {
	var hints []string
	if s.Prefix != "" {
		hints = append(hints, s.Prefix+"…")
	}
	if s.Length > 0 {
		hints = append(hints, text.Count(s.Length, "character"))
	}
	if len(hints) == 0 {
		return s.Name
	}
	return fmt.Sprintf("%s (%s)", s.Name, strings.Join(hints, ", "))
}

// trailStop is one place on a secret's trail.
type trailStop struct{ Kind, Date, Detail, Where string }

var (
	holderWords = map[facts.Holder]string{
		facts.HolderConversation: "In a conversation", facts.HolderProposal: "In a proposal",
		facts.HolderMemory: "In a memory file", facts.HolderConfig: "In an agent's settings", facts.HolderCommit: "Committed",
	}
	authorWords = map[string]string{"typed": "Typed in a chat", "tool-output": "Printed by a tool", "model": "Written by the model"}
)

// trail is a secret with its places in words.
type trail struct {
	Label, Severity, Alarm string
	Stops                  []trailStop
	Commands               []cleanup.Command
}

func (v summary) trailOf(s cleanup.Secret) trail {
	var stops []trailStop
	for _, place := range s.Trail {
		stop := trailStop{
			Kind: cmp.Or(authorWords[place.Author], holderWords[place.Holder], string(place.Holder)),
			Date: place.Date, Detail: place.Commit, Where: v.Where(place.Repository, place.Place),
		}
		if place.Title != "" {
			stop.Detail = `"` + place.Title + `"`
		}
		if place.Remote != "" {
			stop.Kind, stop.Detail = "Committed and pushed", place.Commit+", on "+place.Remote
		}
		stops = append(stops, stop)
	}
	if s.More > 0 {
		stops = append(stops, trailStop{Kind: text.Count(s.More, "more copy")})
	}
	return trail{secretLabel(s), string(s.Severity), alarmAt(s.Exposure), stops, s.Commands}
}

// changeList is the new findings, the fixed ones, or the budgets that moved.
type changeList struct {
	Class, Title string
	Items        []listItem
}

func (v summary) ChangeLists() []changeList {
	added, fixed, moved := changeList{Class: "added", Title: "new"}, changeList{Class: "fixed", Title: "fixed"}, changeList{Title: "budgets moved"}
	item := func(f cleanup.Finding) listItem {
		return listItem{Words: leadSentence(f.Message), Places: []string{v.Where(f.Repository, f.Place)}}
	}
	added.Items, fixed.Items = view.Map(onlyNew(v.Listed), item), view.Map(withoutMarks(v.Changes.Fixed), item)
	for _, m := range v.Changes.Budgets {
		direction, size := "up", m.After-m.Before
		if size < 0 {
			direction, size = "down", -size
		}
		moved.Items = append(moved.Items, listItem{
			Words: fmt.Sprintf("%s is %s ~%s, to ~%s.",
				v.contextName(m.Repository, m.Agent, m.Folder), direction, text.Count(size, "token"), text.Number(m.After)),
		})
	}
	if len(moved.Items) == 1 {
		moved.Title = "budget moved"
	}
	return []changeList{added, fixed, moved}
}

// ChangeTally accounts for the changes that no list shows, or is empty.
func (v summary) ChangeTally() string {
	var sentences []string
	say := func(n int, noun, format string) {
		if n > 0 {
			sentences = append(sentences, fmt.Sprintf(format, text.Count(n, noun)))
		}
	}
	say(markedConversations(onlyNew(v.Findings)), "conversation", "Newly marked for cleanup: %s.")
	say(markedConversations(v.Changes.Fixed), "conversation", "Tidied or removed: %s.")
	say(v.Changes.Moved, "earlier finding", "Not fixed, as the secret is or may be in another place: %s.")
	say(v.Changes.Hidden, "earlier finding", "Baselines, waivers and dismissals now hide %s.")
	say(v.Changes.Unchecked, "earlier finding", "This report did not look for %s, which may remain.")
	return strings.Join(sentences, " ")
}

func onlyNew(findings []cleanup.Finding) []cleanup.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f cleanup.Finding) bool { return !f.New })
}

func markedConversations(findings []cleanup.Finding) int {
	paths := map[string]bool{}
	for _, f := range findings {
		if f.AboutConversation() {
			paths[f.Path] = true
		}
	}
	return len(paths)
}

// leadSentence is a message's first sentence, which is written to stand alone.
func leadSentence(message string) string { return firstSentences(message, 1) }

// briefHint keeps a long remedy from pushing the later actions out of view. The list of findings has it whole.
// It never ends before its first command.
func briefHint(hint string) string {
	const shortEnd = 80
	brief := firstSentences(hint, 2)
	if len(hint)-len(brief) <= shortEnd {
		return hint
	}
	if parts := text.SplitCommands(hint); len(parts) > 1 {
		if withCommand := parts[0] + `"` + parts[1] + `"`; len(withCommand) > len(brief) {
			return withCommand + firstSentences(hint[len(withCommand):], 1)
		}
	}
	return brief
}

func firstSentences(words string, n int) string {
	quoted := false
	for i, r := range words {
		if r == '"' {
			quoted = !quoted
		} else if !quoted && strings.HasPrefix(words[i:], ". ") {
			if n--; n == 0 {
				return words[:i+1]
			}
		}
	}
	return words
}
