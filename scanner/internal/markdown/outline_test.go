package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const outlined = "Title\n=====\n\n- a [x](<a b.md>)\n  - b\n\n  more\n- `[y](no.md)` @./c.md\n\n## Two\n~~~\n# no [z](no.md)\n~~~\n#\n[d]: d(1).md\n<img src=\"e.png\">\n"

func TestOutline(t *testing.T) {
	var parts, links []string
	for _, part := range Parse(outlined).Parts() {
		parts = append(parts, fmt.Sprint(part.Kind, " ", part.Line, "-", part.EndLine, part.Title))
	}
	for _, link := range Parse(outlined).Links(outlined) {
		links = append(links, fmt.Sprint(link.Line, ":", link.Column, " ", link.Defines, " ", link.Target))
	}
	want := []string{"section 1-13Title", "item 4-7", "item 5-5", "item 8-8", "section 10-13Two", "block 11-13", "section 14-16", "paragraph 15-15", "paragraph 16-16"}
	if !slices.Equal(parts, want) {
		t.Errorf("parts %q, want %q", parts, want)
	}
	if want = []string{"4:10  a b.md", "15:6 d d(1).md", "16:11  e.png", "8:17  ./c.md"}; !slices.Equal(links, want) {
		t.Errorf("links %q, want %q", links, want)
	}
}

func FuzzOutline(f *testing.F) {
	f.Add(outlined)
	f.Add("> a\n\n1. b\n\n\tc\n***\n<!-- d -->\n\u00a0e")
	f.Fuzz(func(t *testing.T, text string) {
		doc, lines := Parse(text), strings.Count(text, "\n")+1
		for _, part := range doc.Parts() {
			if part.Line < 1 || part.EndLine < part.Line || part.EndLine > lines {
				t.Fatalf("%+v lies outside the text", part)
			}
		}
		for _, place := range doc.Breaks() {
			if place.Line < 2 || place.Bytes > len(text) {
				t.Fatalf("%+v parts nothing", place)
			}
		}
		for _, link := range doc.Links(text) {
			if !strings.Contains(strings.Split(text, "\n")[link.Line-1], link.Target) {
				t.Fatalf("%+v is not there", link)
			}
		}
	})
}
