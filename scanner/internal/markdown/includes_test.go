package markdown

import (
	"slices"
	"strings"
	"testing"
)

func TestDirectives(t *testing.T) {
	for text, want := range map[string][]string{
		"@[style](docs/style.md)":                         {"linked docs/style.md"},
		`See @[a](<my notes.md> "Title") and @[](~/b.md)`: {"linked my notes.md", "linked ~/b.md"},
		`Read @docs/a.md, then @my\ notes.md.`:            {"bare docs/a.md", "bare my notes.md"},
		"参见 @docs/a.md。":                                  {"bare docs/a.md"},
		"Write to kim@example.com, or see [a](a.md).":     nil,
		"`@[a](a.md)`\n\n```\n@b.md\n```\n\n    @c.md\n":  nil,
		"<!--\n@a.md\n-->\n":                              nil,
		"<!-- Off for now:\n@[a](a.md) -->\n":             nil,
		"Be brief. <!-- @[a](a.md) --> @b.md\n":           {"bare b.md"},
	} {
		var got []string
		for _, d := range Parse(text).Directives() {
			got = append(got, map[bool]string{true: "linked ", false: "bare "}[d.Linked]+d.Target)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestHeadings(t *testing.T) {
	const text = "# One\n\n```sh\n# a comment\n```\n\nTwo\n---\n\n## Ba ##\n#\n"
	var got []string
	for _, heading := range Parse(text).Headings() {
		got = append(got, text[heading.Start:heading.Start+len(heading.Text)])
	}
	if want := []string{"One", "Two", "Ba"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzDirectives(f *testing.F) {
	f.Add("@[a](<b c> \"d\") @e\\ f.\n`@g` <!-- @h -->\n```\n@i")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, d := range Parse(text).Directives() {
			if d.Start < end || d.Target == "" || !strings.HasPrefix(text[d.Start:d.End], "@") {
				t.Fatalf("%+v is no directive, or overlaps the one before", d)
			}
			end = d.End
		}
	})
}
