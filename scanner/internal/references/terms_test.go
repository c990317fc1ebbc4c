package references

import (
	"strings"
	"testing"

	"agy-audit/scanner/internal/markdown"
)

func TestTermsReadsVersionsAndNames(t *testing.T) {
	type read struct {
		version        string
		atLeast, named bool
	}
	for text, want := range map[string]read{
		"React 18.":                  {version: "18"},
		"| **React** | ^18.2 |":      {version: "18.2", named: true},
		"Add `react@18`.":            {version: "18", named: true},
		"On React (v18 or later)":    {version: "18", atLeast: true, named: true},
		"使用react 18开发":               {version: "18", named: true},
		"They react 100% of the way": {},
		"We use react.":              {named: true},
	} {
		terms := In(markdown.Parse(text + "\n```\nreact 17\n```")).Terms(func(name string) bool { return strings.EqualFold(name, "react") })
		if len(terms) != 1 || (read{terms[0].Version, terms[0].AtLeast, terms[0].Named}) != want {
			t.Errorf("%q gives %+v, want %+v", text, terms, want)
		}
	}
}

func FuzzTerms(f *testing.F) {
	f.Add("Use `a@1` and **B** 2.0+.")
	f.Fuzz(func(t *testing.T, text string) {
		for _, term := range In(markdown.Parse(text)).Terms(func(string) bool { return true }) {
			if !strings.HasPrefix(text[term.Start:term.End], term.Name) {
				t.Fatalf("%q gives %+v", text, term)
			}
		}
	})
}
