package text

import (
	"bytes"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"

	"agy-audit/internal/text/texttest"
)

func TestWording(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Safe("quy tắc 管理 👩‍💻 std::vector"), "quy tắc 管理 👩‍💻 std::vector"},
		{Safe("a\x1b[2Jb\n\u202e\xff"), `a\x1b[2Jb\n\u202e\xff`},
		{Safe("  ::error::x ##[group]"), `  \::error::x ##\[group]`},
		{Line(" one\r\n\ttwo "), "one two"},
		{Shorten("管理管理管理", 8), "管理管…"},
		{Shorten("tắc", 3), "tắc"},
		{Clip("ab😀cd", 4), "ab…"},
		{Clip("ab😀", 4), "ab😀"},
		{Markdown("Use always_on in *.ts"), `Use always_on in \*.ts`},
		{Markdown("@team #12 :tada:"), `@&#8288;team \#&#8288;12 :&#8288;tada:`},
		{MarkdownCode("a_b/*.md"), "`a_b/*.md`"},
		{Count(1, "entry") + ", " + Count(1200, "stale entry"), "1 entry, 1,200 stale entries"},
		{Size(512) + ", " + Size(4200), "512 B, 4.2 kB"},
		{List([]string{"a"}) + "; " + List([]string{"a", "b", "c"}), "a; a, b and c"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestWrapBreaks(t *testing.T) {
	for words, want := range map[string][]string{
		"":                       nil,
		"one two three four":     {"one two", "three four"},
		"quy tắc được nạp":       {"quy tắc", "được nạp"},
		"管理规则管。理规则":              {"管理规则", "管。理规则"},
		"abcdefg/hijklmnopqrstu": {"abcdefg/", "hijklmnopq", "rstu"},
		`Run "a --b c".`:         {"Run", `"a --b c".`},
		"0123456789::error::x":   {"0123456789", `\::error::`, "x"},
	} {
		if got := Wrap(words, 10); !slices.Equal(got, want) {
			t.Errorf("Wrap(%q) = %q, want %q", words, got, want)
		}
	}
}

func TestHostileTextStaysText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // the test must repeat
	for range 1000 {
		checkStaysText(t, texttest.Hostile(random), 4+random.IntN(30))
	}
}

func FuzzTextStaysText(f *testing.F) {
	f.Add("[a](b) ::x:: \x1b 管理 `|` www.example.com", uint8(9))
	f.Fuzz(func(t *testing.T, s string, width uint8) { checkStaysText(t, s, 4+int(width)) })
}

func checkStaysText(t *testing.T, s string, width int) {
	t.Helper()
	if safe := Safe(s); texttest.Acts(safe) || Safe(safe) != safe {
		t.Fatalf("Safe(%q) = %q", s, safe)
	}
	lines := Wrap(s, width)
	for _, line := range lines {
		if texttest.Acts(line) || Width(line) > width {
			t.Fatalf("Wrap(%q, %d) has the line %q", s, width, line)
		}
	}
	// Wrapping may drop spaces and add a backslash, and nothing else.
	letters := strings.NewReplacer(" ", "", `\`, "")
	if letters.Replace(strings.Join(lines, "")) != letters.Replace(Line(s)) {
		t.Fatalf("Wrap(%q, %d) = %q", s, width, lines)
	}
	if strings.TrimSpace(s) == "" {
		return
	}
	checkRendered(t, Markdown(s), "<p>", Line(s))
	checkRendered(t, "| a |\n|---|\n| "+Markdown(s)+" |", "<td>", Line(s))
	checkRendered(t, "| a |\n|---|\n| "+MarkdownCode(s)+" |", "<code>", Safe(s))
}

// checkRendered renders a page as GitHub would, and expects the text, and no markup, inside tag.
func checkRendered(t *testing.T, page, tag, want string) {
	t.Helper()
	var out bytes.Buffer
	github := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	if err := github.Convert([]byte(page), &out); err != nil {
		t.Fatal(err)
	}
	_, inner, _ := strings.Cut(out.String(), tag)
	inner, _, _ = strings.Cut(inner, "</"+tag[1:])
	got := strings.ReplaceAll(html.UnescapeString(inner), "\u2060", "")
	if strings.Contains(inner, "<") || !slices.Equal(strings.Fields(got), strings.Fields(want)) {
		t.Fatalf("%q renders as %q, want the text %q", page, out.String(), want)
	}
}
