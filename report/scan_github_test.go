package report

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
)

func TestAnnotation(t *testing.T) {
	annotation := func(f finding.Finding) string {
		first, _, _ := strings.Cut(written(t, scanOf(f), "github", Terminal{}), "\n")
		return first
	}
	spanned := faultAt("a,b:c%.md", 2)
	spanned.Column, spanned.EndColumn, spanned.Message = 10, 16, "100% wrong:\nyes, it is."
	wholeFile := faultAt("new\nline.md", 0)
	wholeFile.Severity, wholeFile.Hint = finding.Note, ""
	for want, f := range map[string]finding.Finding{
		"::error file=a%2Cb%3Ac%25.md,line=2,endLine=2,col=10,endColumn=16,title=check::100%25 wrong: yes, it is.%0AHint: Mend it.": spanned,
		"::notice file=new%0Aline.md,line=1,endLine=1,title=check::It is wrong.":                                                    wholeFile,
		"::error title=check::~/GEMINI.md:4: It is wrong.%0AHint: Mend it.":                                                         faultAt("~/GEMINI.md", 4),
	} {
		if got := annotation(f); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	spanned.Message = strings.Repeat("管", 5000)
	if _, message, _ := strings.Cut(annotation(spanned), "check::"); len([]rune(message)) != 4096 {
		t.Errorf("a long message has %d characters", len([]rune(message)))
	}
}

func TestAnnotationsKeepTenOfEachLevel(t *testing.T) {
	out := written(t, scanOf(slices.Concat(manyFaults(25, finding.Error), manyFaults(3, finding.Warning))...), "github", Terminal{})
	if errors, warnings := strings.Count(out, "::error "), strings.Count(out, "::warning "); errors != 10 || warnings != 3 {
		t.Errorf("%d errors and %d warnings", errors, warnings)
	}
	mustSay(t, out, "15 more findings", "25 errors, 3 warnings in 1 file.")
}

func TestMarkdownTellsTheWholeScan(t *testing.T) {
	s := busyScan()
	s.ShowHidden = true
	out := written(t, s, "markdown", Terminal{})
	mustSay(t, out, "**5 errors in 1 file.", "### 3 errors: `check` **Hint:** Mend it.", "| `a.md:1` | It is wrong. |", "(fixable)",
		"• `AGENTS.md:7` written into a rule", "Remove it. |", "**Hint:** Rotate it.", "### Hidden: 1 note", "2 stale entries", "A waiver has expired.")
}

func TestMarkdownFitsAJobSummary(t *testing.T) {
	s := scanOf(manyFaults(300, finding.Error)...)
	for i := range s.Outcome.Active {
		s.Outcome.Active[i].Message += strings.Repeat(".", 4000)
	}
	s.Outcome.Notices = slices.Repeat([]string{strings.Repeat("Unused. ", 100)}, 300)
	var warnings []string
	s.Warn = func(message string) { warnings = append(warnings, message) }
	out := written(t, s, "markdown", Terminal{})
	left := 300 - strings.Count(out, "It is wrong.")
	if len(out) > 1<<20 || left == 0 || len(warnings) != 1 {
		t.Fatalf("%d bytes, %d findings left out, warnings %q", len(out), left, warnings)
	}
	mustSay(t, out, "300 errors", "leaves out "+text.Count(left, "finding"), "More is left out")
}

func TestMarkdownHasOnlyOurOwnMarkup(t *testing.T) {
	github := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(html.WithUnsafe()))
	ours := regexp.MustCompile(`</?(h2|h3|p|strong|ul|li|code|br|table|thead|tbody|tr|th|td)>`)
	eachHostileScan(func(s Scan) {
		page := written(t, s, "markdown", Terminal{})
		var out strings.Builder
		if err := github.Convert([]byte(page), &out); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(ours.ReplaceAllString(out.String(), ""), "<") || strings.Count(out.String(), "<td>") != 2*3 {
			t.Fatalf("%s\nrenders as\n%s", page, out.String())
		}
	})
}
