package instructions

import (
	"slices"
	"strings"
	"testing"

	"agy-audit/scanner/internal/prose"
)

// FuzzParse holds that the short way gives the sentences that the Markdown parser does.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"Use pnpm", "Use pnpm.\nNever push\nto main.", "Fix it:\n\nAlways answer in German. Keep `a. B` as is", "Title\n===\nText", "a | b\n--|--\nc | d",
		"One  \nTwo\n\n\nThree", "Do this\n- one\n- two", "Dùng pnpm\n总是用中文回答。",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, prompt string) {
		prompt = strings.TrimSpace(prompt)
		textsOf := func(text *prose.Text) (texts []string) {
			for sentence := range text.Sentences() {
				texts = append(texts, sentence.Text)
			}
			return texts
		}
		if got, want := textsOf(parse(prompt)), textsOf(prose.Parse(prompt, 0)); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", prompt, got, want)
		}
	})
}
