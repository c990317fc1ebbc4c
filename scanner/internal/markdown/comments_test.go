package markdown

import (
	"strings"
	"testing"
)

var commentCases = map[string]string{
	"a\n<!-- x -->\nb\n":              "a\nb\n",
	"<!--\nx\n\ny\n-->\nb":            "b",
	"<!-- x --> b\n":                  " b\n",
	"a <!-- x --> b\n":                "a <!-- x --> b\n",
	"```\n<!-- x -->\n```\n":          "```\n<!-- x -->\n```\n",
	"<div>\n<!-- x -->\n</div>\n":     "<div>\n<!-- x -->\n</div>\n",
	"<!-- never closed\nb\n":          "<!-- never closed\nb\n",
	"<!-- x -->\n<!-- y -->\n# b\n":   "# b\n",
	"- a\n\n  <!-- x -->\n- b\n- c\n": "- a\n\n  - b\n- c\n",
}

func TestBlockComments(t *testing.T) {
	for text, want := range commentCases {
		got, from := "", 0
		for _, comment := range Parse(text).Comments() {
			got, from = got+text[from:comment.Start], comment.End
		}
		if got += text[from:]; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzBlockComments(f *testing.F) {
	for text := range commentCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, comment := range Parse(text).Comments() {
			if comment.Start < end || !strings.Contains(text[comment.Start:comment.End], "-->") {
				t.Fatalf("bad comment %+v", comment)
			}
			end = comment.End
		}
	})
}
