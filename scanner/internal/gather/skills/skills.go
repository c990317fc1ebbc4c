// Package skills is the stage that reads what skills ask and save, and what any file hides or does harm with.
package skills

import (
	"context"
	"path/filepath"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/questions"
)

// Read gathers the facts. OpenPreferences must have run. redact masks the secrets in text that was hidden.
func Read(ctx context.Context, plan memory.Plan, docs []*memory.Document, runs []facts.AutoRun, redact func(string) string) (facts.Skills, gather.Omissions, error) {
	type result struct {
		facts.Skills
		gather.Omissions
	}
	folders := skillFolders(plan, docs)
	each, err := gather.Each(ctx, docs, func(doc *memory.Document) (r result) {
		// A skill may send the agent to further Markdown files.
		isSkillText := doc.Kind == facts.KindResource && strings.HasSuffix(doc.Path, ".md")
		if memory.Instructs(doc.Kind) || isSkillText && folders.hold(doc) {
			r.Questions = questionsOf(doc)
		}
		if doc.Kind != facts.KindSettings || doc.IsScript {
			r.HiddenTexts, r.Omissions = hiddenTextsOf(doc, redact)
			// A file that is judged alone can bring in an include or a script, but no other rule or skill.
			if plan.Judges(doc) || doc.Kind != facts.KindRule && doc.Kind != facts.KindSkill {
				dangers, unsearched := dangersOf(doc, redact)
				r.Dangers = dangers
				r.Add(unsearched)
			}
		}
		if doc.Kind == facts.KindPreferences && doc.Problem == nil {
			r.Preferences = preferencesOf(doc, !folders.hold(doc))
		}
		return r
	})
	var all result
	for _, r := range each {
		all.Questions, all.HiddenTexts = append(all.Questions, r.Questions...), append(all.HiddenTexts, r.HiddenTexts...)
		all.Preferences, all.Dangers = append(all.Preferences, r.Preferences...), append(all.Dangers, r.Dangers...)
		all.Add(r.Omissions)
	}
	all.Dangers = append(all.Dangers, dangersOfRuns(runs, all.Dangers)...)
	return all.Skills, all.Omissions, err
}

type folderSet map[string]bool

// skillFolders leaves out the root of a repository that is one skill.
func skillFolders(plan memory.Plan, docs []*memory.Document) folderSet {
	folders := folderSet{}
	for _, doc := range docs {
		if doc.Kind == facts.KindSkill {
			folders[filepath.Dir(doc.Disk)] = true
		}
	}
	delete(folders, plan.Root)
	return folders
}

func (s folderSet) hold(doc *memory.Document) bool {
	for path := doc.Disk; path != filepath.Dir(path); path = filepath.Dir(path) {
		if s[filepath.Dir(path)] {
			return true
		}
	}
	return false
}

func questionsOf(doc *memory.Document) (found []facts.Question) {
	type key struct{}
	lists := memory.Derive(doc, key{}, func() []questions.OptionList {
		if !questions.NamesTool(doc.Text) {
			return nil
		}
		return questions.OptionLists(doc.Markdown())
	})
	for _, list := range lists {
		question := facts.Question{Path: doc.Path, Span: doc.Span(list.Start, list.End)}
		for _, option := range list.Options {
			question.Options = append(question.Options, facts.Option{Label: option.Label, Span: doc.Span(option.Start, option.End)})
		}
		found = append(found, question)
	}
	return found
}
