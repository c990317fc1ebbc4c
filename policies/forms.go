package policies

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/internal/nearest"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// A built-in policy that may speak of thousands of conversations gives a form: one finding that lists their
// indexes, and has blanks such as {name} in its text. Rego takes ten times as long to word each one itself.

// blanks are what a form may name.
var blanks = map[string]func(*facts.Conversation) string{
	"name":          subjectOf,
	"clean_or":      cleanOr,
	"id":            func(c *facts.Conversation) string { return c.ID },
	"agent_name":    func(c *facts.Conversation) string { return c.AgentName },
	"age_days":      func(c *facts.Conversation) string { return strconv.Itoa(*cmp.Or(c.AgeDays, new(0))) },
	"workspace":     func(c *facts.Conversation) string { return c.Workspace },
	"parent":        func(c *facts.Conversation) string { return c.Parent },
	"copy_of":       func(c *facts.Conversation) string { return c.CopyOf },
	"how_to_open":   func(c *facts.Conversation) string { return c.HowToOpen },
	"how_to_rename": func(c *facts.Conversation) string { return c.HowToRename },
	"how_to_remove": func(c *facts.Conversation) string { return c.HowToRemove },
}

// subjectOf is the subject of a sentence about a conversation.
func subjectOf(c *facts.Conversation) string {
	switch {
	case c.Title != "":
		return `"` + c.Title + `"`
	case c.Label != "":
		return `The conversation "` + c.Label + `"`
	}
	return "Conversation " + c.ID
}

// cleanOr offers the clean command before the agent's own way. A conversation without
// files of its own cannot be packed. The ID comes from a file, and is pasted into a shell.
func cleanOr(c *facts.Conversation) string {
	const word = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	isPlain := c.ID != "" && strings.Contains(word, c.ID[:1]) && strings.Trim(c.ID, word+".-") == ""
	if !isPlain || c.State == facts.ConversationIndexOnly || c.Bytes <= 0 {
		return ""
	}
	return `run "agy-audit clean ` + c.ID + `", which keeps it in a trash. Or `
}

// appendFilledIn adds a form's finding for each of its conversations. If the form frees disk, that is their measure.
func appendFilledIn(findings []finding.Finding, form finding.Finding, f fields, conversations []facts.Conversation) []finding.Finding {
	indexes, frees := f.list("conversations"), f.flag("frees")
	message, hint := f.wording(form.Message), f.wording(form.Hint)
	findings = slices.Grow(findings, len(indexes))
	for _, value := range indexes {
		number, _ := value.(ast.Number)
		index, ok := number.Int()
		if !ok || index < 0 || index >= len(conversations) {
			f.fail(fmt.Errorf("%s is not the index of a conversation", value))
			return nil
		}
		c, one := &conversations[index], form
		one.Path, one.Key, one.Agents = validText(c.Path), validText(c.ID), []string{c.Agent}
		one.Message, one.Hint, one.Related = message(c), hint(c), slices.Clone(form.Related)
		for j, related := range form.Related {
			one.Related[j].Path = f.wording(related.Path)(c)
		}
		if frees {
			one.Measure, one.Rank = int(c.Bytes), -int(c.Bytes)
		}
		findings = append(findings, one)
	}
	return findings
}

// wording returns what fills in the blanks of a text. What it puts there is never taken for a blank.
func (f fields) wording(text string) func(*facts.Conversation) string {
	parts := strings.Split(strings.ReplaceAll(text, "}", "{"), "{") // every second one names a blank
	for i := 1; i < len(parts); i += 2 {
		if blanks[parts[i]] == nil {
			f.fail(nearest.Check("blank", parts[i], slices.Sorted(maps.Keys(blanks))))
			parts = nil
		}
	}
	return func(c *facts.Conversation) string {
		words := append(make([]string, 0, 8), parts...) // few enough to stay off the heap
		for i := 1; i < len(parts); i += 2 {
			words[i] = blanks[parts[i]](c)
		}
		return validText(strings.Join(words, ""))
	}
}
