package scanner

import (
	"context"
	"strings"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/questions"
)

func (s *scan) readSkills(ctx context.Context) error {
	s.readPreferences()
	for _, doc := range s.store.Documents() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if memory.Instructs(doc.Kind) || s.isSkillText(doc) {
			s.inventory.Questions = append(s.inventory.Questions, questionsOf(doc)...)
		}
		if doc.Kind != facts.KindSettings {
			s.readHiddenText(doc)
		}
	}
	return nil
}

// isSkillText holds for the further Markdown files that a skill sends the agent to.
func (s *scan) isSkillText(doc *memory.Document) bool {
	return doc.Kind == facts.KindResource && strings.HasSuffix(doc.Path, ".md") && questions.NamesTool(doc.Text) && s.inSkillFolder(doc)
}

func questionsOf(doc *memory.Document) (found []facts.Question) {
	for _, list := range questions.OptionLists(doc.Markdown()) {
		question := facts.Question{Path: doc.Path, Span: doc.Span(list.Start, list.End)}
		for _, option := range list.Options {
			question.Options = append(question.Options, facts.Option{Label: option.Label, Span: doc.Span(option.Start, option.End)})
		}
		found = append(found, question)
	}
	return found
}
