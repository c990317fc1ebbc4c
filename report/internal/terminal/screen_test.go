package terminal

import (
	"testing"

	"agy-audit/policies/finding"
	"agy-audit/report/internal/view"
)

func TestPathsStartAtTheWorkingFolder(t *testing.T) {
	s := New(0, false, "web/app")
	for path, want := range map[string]string{
		"web/app/AGENTS.md": "AGENTS.md:3",
		"web/apple/a.md":    "../apple/a.md:3",
		"AGENTS.md":         "../../AGENTS.md:3",
		"~/.gemini/a.md":    "~/.gemini/a.md:3",
		"C:/agents/a.md":    "C:/agents/a.md:3",
		"/etc/a.md":         "/etc/a.md:3",
	} {
		if got := s.Location(finding.Place{Path: path, Line: 3}); got != want {
			t.Errorf("%s is shown as %s, want %s", path, got, want)
		}
	}
}

func TestColumnsAlignAndYield(t *testing.T) {
	s := New(minWidth, false, "")
	s.Table([]Column{{Title: "FILE"}, {Title: "SIZE", Right: true}, {Title: "WHY", Overflow: WrapCell}}, [][]view.Cell{
		{{Text: "管理.md"}, {Text: "1,200"}, {Text: "it is cut where the agent stops reading"}},
		{{Text: "quy tắc.md"}, {Text: "7"}},
	})
	const want = `FILE         SIZE  WHY
管理.md     1,200  it is cut where the
                   agent stops reading
quy tắc.md      7
`
	if got := s.out.String(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestBarIsEmptyOrFullOnlyWhenItIs(t *testing.T) {
	for used, want := range map[int]string{0: "░░░░", 1: "█░░░", 50: "██░░", 99: "███░", 100: "████", 250: "████"} {
		if got := New(0, false, "").Bar(view.Plain, used, 100, 4); got != want {
			t.Errorf("%d of 100 is %s, want %s", used, got, want)
		}
	}
}
