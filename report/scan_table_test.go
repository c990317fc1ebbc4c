package report

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"agy-audit/internal/text"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

const savedChat = "~/.gemini/antigravity-cli/conversations/0f8fad5b-d9cb-469f-a165-70867728950e.db"

// busyScan has one of everything that the table can show.
func busyScan() Scan {
	typed, rule := finding.Place{Path: savedChat, Step: new(12)}, finding.Place{Path: "AGENTS.md", Line: 7}
	fixable := faultAt(".agents/rules/quy tắc.md", 2)
	fixable.Message = `Quy tắc này không được nạp: "luôn luôn" 不是有效的触发器，所以代理永远不会加载这条规则。`
	fixable.Fix = &finding.Fix{}
	s := scanOf(
		finding.Finding{
			Policy: "secret-in-history", Severity: finding.Error, Place: typed, Story: "one", Message: "A token is saved.",
			Fingerprint: "aa", Hint: "Rotate it. Dismiss aa then.",
			Related: []finding.Related{{Place: rule, Message: "written into a rule"}},
		},
		finding.Finding{
			Policy: "secret-in-memory", Severity: finding.Error, Place: rule, Story: "one", Message: "A token is in a rule.",
			Fingerprint: "bb", Hint: "Rotate it. Dismiss bb then. Remove it.",
			Related: []finding.Related{{Place: typed, Message: "typed"}},
		},
		fixable, faultAt("a.md", 1), faultAt("b.md", 0),
	)
	s.Outcome.Hidden = []finding.Finding{{Policy: "check", Severity: finding.Note, Place: rule, Message: "It is old.", HiddenBy: "waiver", HiddenReason: "Parked"}}
	s.Outcome.StaleBaseline = 2
	s.Outcome.Notices = []string{"A waiver has expired."}
	s.Inventory.MissingEvidence = []facts.MissingEvidence{{Message: "The clone is shallow."}}
	for _, name := range []string{"a", "b", "c", "d"} {
		s.Inventory.Gaps = append(s.Inventory.Gaps, facts.Gap{Path: "~/" + name + ".pb", Reason: "encrypted", Detail: "an old format"})
	}
	return s
}

// The least and the greatest width, and the one from which the policy has a column.
const minWidth, maxWidth, wideScreen = 40, 160, 120

func TestTableLayout(t *testing.T) {
	const want = `SEVERITY  FINDING
error     secret-in-history
 ~/.gemini/antigravity-cli/conversations/0f8fad5b-d9cb-469f-a165-70867728950e.db
            step 12
            A token is saved.
            - written into a rule [error: secret-in-memory]  AGENTS.md:7
              Remove it.
          Hint: Rotate it. Dismiss aa then.

error     check (3)
          .agents/rules/quy tắc.md:2  [fixable]
            Quy tắc này không được nạp: "luôn luôn" 不是有效的触发器，所以代理永
            远不会加载这条规则。
          a.md:1
          b.md
            It is wrong.
          Hint: Mend it.

Not read: 4 files (encrypted)
  ~/a.pb
  ~/b.pb
    an old format
  and 2 more, which --verbose lists
Missing evidence: The clone is shallow.
Notice: A waiver has expired.

Hidden: 1 waived. --show-hidden lists them.
The baseline has 2 stale entries, which "agy-audit baseline" drops.
1 finding can be fixed for you: "agy-audit fix" shows how.
5 errors in 1 file. 4 files could not be read in full.
`
	if got := written(t, busyScan(), "table", Terminal{}); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestTableFitsAndColourChangesNothingElse(t *testing.T) {
	colour := regexp.MustCompile("\x1b\\[[0-9;]*m")
	s := busyScan()
	s.ShowHidden = true
	for width := minWidth; width <= maxWidth; width += 4 {
		plain, coloured := written(t, s, "table", Terminal{Width: width}), written(t, s, "table", Terminal{Width: width, Color: true})
		if plain == coloured || colour.ReplaceAllString(coloured, "") != plain {
			t.Fatalf("at width %d:\n%s\nin colour:\n%s", width, plain, coloured)
		}
		mustSay(t, plain, savedChat, ".agents/rules/quy tắc.md:2", "(hidden by waiver: Parked)")
		for line := range strings.SplitSeq(plain, "\n") {
			if text.Width(line) > width && (width >= len(savedChat) || strings.TrimSpace(line) != savedChat) {
				t.Errorf("wider than %d: %q", width, line)
			}
		}
		if got := strings.Contains(plain, "POLICY"); got != (width >= wideScreen) {
			t.Errorf("at width %d, a column for the policy: %v", width, got)
		}
	}
}

func TestTableFoldsLongRuns(t *testing.T) {
	s := scanOf(append(manyFaults(300, finding.Error), manyFaults(10, finding.Note)...)...)
	folded := written(t, s, "table", Terminal{})
	mustSay(t, folded, "check (300)", "295 more, which --verbose shows in full: rules/error-5.md:1", "and 285 others", "rules/note-9.md:1 It is wrong.")
	if hints := strings.Count(folded, "Mend it."); hints != 2 {
		t.Errorf("%d hints for two runs", hints)
	}
	s.Verbose = true
	if places := strings.Count(written(t, s, "table", Terminal{}), "rules/"); places != 310 {
		t.Errorf("--verbose shows %d places of 310", places)
	}
}

func TestLongTrailKeepsItsFindings(t *testing.T) {
	chat, rule := faultAt("~/chat.db", 0), faultAt("AGENTS.md", 3)
	chat.Story, rule.Story = "one", "one"
	chat.Related = append(slices.Repeat([]finding.Related{{Place: finding.Place{Path: "~/fork.db"}}}, 20), finding.Related{Place: rule.Place})
	mustSay(t, written(t, scanOf(chat, rule), "table", Terminal{}), "- [error: check] AGENTS.md:3 - 14 more places")
}
