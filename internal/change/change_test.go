package change

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

func faultAt(path string, line int, key string) finding.Finding {
	return finding.Finding{
		Policy: "check", Severity: finding.Warning, Place: finding.Place{Path: path, Line: line}, Key: key, Fingerprint: fmt.Sprint(path, line, key),
	}
}

func TestTheNewOneOfLikeFindingsIsTheOneOnTheNewLine(t *testing.T) {
	before := Side{[]facts.File{{Path: "a.md", Text: "old\n"}}, []finding.Finding{faultAt("a.md", 1, "k")}}
	after := Side{[]facts.File{{Path: "a.md", Text: "new\nold\n"}}, []finding.Finding{faultAt("a.md", 1, "k"), faultAt("a.md", 2, "k")}}
	if d := Diff(before, after, nil); !d.Adds(after.Findings[0]) || d.Adds(after.Findings[1]) || len(d.Gone) > 0 {
		t.Errorf("got %+v", d)
	}
}

func TestAFindingBetweenTwoFilesSurvivesAChangeOfTheirOrder(t *testing.T) {
	between := func(first, second string) Side {
		f := faultAt(second, 1, first)
		f.Related = []finding.Related{{Place: finding.Place{Path: first}}}
		return Side{[]facts.File{{Path: first, Text: "same\n"}, {Path: second, Text: "same\n"}}, []finding.Finding{f}}
	}
	after := between("m.md", "z.md")
	if d := Diff(between("a.md", "m.md"), after, nil); d.Adds(after.Findings[0]) || len(d.Gone) > 0 {
		t.Errorf("got %+v", d)
	}
}

func TestAMoreSevereFindingIsNew(t *testing.T) {
	mild, severe := faultAt("a.md", 1, ""), faultAt("a.md", 1, "")
	severe.Severity = finding.Error
	one := func(f finding.Finding) Side { return Side{Findings: []finding.Finding{f}} }
	if !Diff(one(mild), one(severe), nil).Adds(severe) || Diff(one(severe), one(mild), nil).Adds(mild) {
		t.Error("only a rise in severity is new")
	}
}

// All files share a long header, and a tenth of each is rewritten as it moves.
func TestEachMovedFileIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 5)) //nolint:gosec // The test must repeat.
	var before, after []facts.File
	want := Renames{}
	for i, moved := range random.Perm(200) {
		lines := []string{strings.Repeat("A header. ", 100)}
		for range 10 {
			lines = append(lines, fmt.Sprint(random.Uint64()))
		}
		from, to := fmt.Sprintf("old/%d.md", i), fmt.Sprintf("new/%d.md", moved)
		before = append(before, facts.File{Path: from, Text: strings.Join(lines, "\n")})
		lines[1+random.IntN(10)] = "Edited."
		after, want[from] = append(after, facts.File{Path: to, Text: strings.Join(lines, "\n")}), to
	}
	before = append(before, facts.File{Path: "gone.md", Text: "One thing.\n"})
	after = append(after, facts.File{Path: "other.md", Text: "Another.\n"})
	if got := findRenames(before, after); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAFolderIsComparedWithWhatLoadedThere(t *testing.T) {
	loading := func(folder string, paths ...string) facts.Context {
		context := facts.Context{Agent: "a", Folder: folder, Start: folder == ".", BytesPerToken: 1, Bytes: 10 * len(paths)}
		for _, path := range paths {
			context.Entries = append(context.Entries, facts.Entry{Path: path, Activation: facts.Always, Fate: facts.FateLoaded})
		}
		return context
	}
	agents := []facts.Agent{{ID: "a"}}
	before := facts.Memory{Agents: agents, Contexts: []facts.Context{loading(".", "r"), loading("old", "r", "old/r")}}
	after := facts.Memory{Agents: agents, Contexts: []facts.Context{
		loading(".", "r", "s"), loading("moved", "r", "s", "moved/r"), loading("web", "r", "s", "web/r"),
	}}
	var got []string
	for _, c := range Contexts(before, after, Renames{"old/r": "moved/r"}) {
		got = append(got, fmt.Sprint(c.Folder, " ", c.TokensBefore, c.Tokens, c.Started, c.Stopped, c.Inherited))
	}
	if want := []string{". 10 20 [s] [] false", "web 10 30 [s web/r] [] false", "moved 20 30 [s] [] true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
