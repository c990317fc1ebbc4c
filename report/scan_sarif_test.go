package report

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

func sarifRunOf(t *testing.T, s Scan) *sarif.Run {
	t.Helper()
	log, err := sarif.FromString(written(t, s, "sarif", Terminal{}))
	if err != nil || log.Version != "2.1.0" || len(log.Runs) != 1 {
		t.Fatalf("%+v: %v", log, err)
	}
	return log.Runs[0]
}

func TestSARIFOfACleanTreeListsEveryRule(t *testing.T) {
	out := written(t, scanOf(), "sarif", Terminal{})
	mustSay(t, out, `"results": []`, `"columnKind": "utf16CodeUnits"`, `"markdown": "# secret\n"`)
	rules := sarifRunOf(t, scanOf()).Tool.Driver.Rules
	bare, secret := rules[0], rules[1]
	if *bare.ShortDescription.Text == "" || *bare.FullDescription.Text == "" || *bare.Help.Text == "" {
		t.Errorf("a required text is empty in:\n%s", out)
	}
	if bare.Properties["problem.severity"] != "recommendation" || bare.Properties["security-severity"] != nil || secret.Properties["security-severity"] != "8.0" {
		t.Errorf("properties %v and %v", bare.Properties, secret.Properties)
	}
}

func TestSARIFSemanticVersion(t *testing.T) {
	for version, want := range map[string]string{"v1.2.3": "1.2.3", "1.2.3-rc.1+dirty": "1.2.3-rc.1+dirty", "(devel)": "", "1.2": "", "": ""} {
		var got string
		if semantic := sarifRunOf(t, Scan{Version: version, Inventory: &facts.Inventory{}}).Tool.Driver.SemanticVersion; semantic != nil {
			got = *semantic
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", version, got, want)
		}
	}
}

func TestSARIFAddresses(t *testing.T) {
	for path, want := range map[string]string{
		"a b/quy tắc#1?.md": "a%20b/quy%20t%E1%BA%AFc%231%3F.md",
		"a:b.md":            "./a:b.md",
		"~/.gemini/a b.md":  "HOME .gemini/a%20b.md",
		"/srv/a.md":         "file:///srv/a.md",
		"D:/agents/a.md":    "file:///D:/agents/a.md",
	} {
		s := scanOf(faultAt(path, 1))
		s.Inventory.Scopes = nil
		artifact := sarifRunOf(t, s).Results[0].Locations[0].PhysicalLocation.ArtifactLocation
		got := *artifact.URI
		if artifact.URIBaseId != nil {
			got = *artifact.URIBaseId + " " + got
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", path, got, want)
		}
	}
}

func TestSARIFResult(t *testing.T) {
	f := faultAt("AGENTS.md", 0)
	f.Message = "*.{ts,tsx} in [a](1) matches nothing."
	f.Related = []finding.Related{{Place: finding.Place{Path: "~/GEMINI.md"}}, {Place: finding.Place{Path: "[id].md", Line: 2, Column: 3, EndColumn: 5}}}
	out := written(t, scanOf(f), "sarif", Terminal{})
	mustSay(t, out, `"*.{{ts,tsx}} in \\[a\\](1) matches nothing. Mend it. See [\\[id\\].md:2](1)."`, `"ruleIndex": 0`,
		`{ "startLine": 1, "endLine": 1 }`, `{ "startLine": 2, "startColumn": 3, "endLine": 2, "endColumn": 5 }`,
		`"partialFingerprints": { "agyAudit/v1": "AGENTS.md0" }`)
}

func TestSARIFOfARepositoryHoldsNothingFromOutside(t *testing.T) {
	inside := faultAt("AGENTS.md", 1)
	inside.Related = []finding.Related{{Place: finding.Place{Path: "~/private.md"}}}
	s := scanOf(inside, faultAt("../private.md", 1), faultAt("/private.md", 1), faultAt("a/../../private.md", 1))
	s.Inventory.Gaps = []facts.Gap{{Path: "~/private.pb"}}
	s.Outcome.Notices = []string{"A private waiver is unused."}
	var warning string
	s.Warn = func(message string) { warning = message }
	if out := written(t, s, "sarif", Terminal{}); strings.Contains(out, "private") || !strings.Contains(warning, "3 findings") {
		t.Errorf("warning %q for:\n%s", warning, out)
	}
	s.Inventory.Scopes = append(s.Inventory.Scopes, facts.ScopeGlobal)
	mustSay(t, written(t, s, "sarif", Terminal{}), `"uri": "private.md", "uriBaseId": "HOME"`, `"originalUriBaseIds": { "HOME"`)
}

func TestAFolderThatLooksLikeTheHomeIsInTheRepository(t *testing.T) {
	s := scanOf(faultAt("./~/AGENTS.md", 1))
	mustSay(t, written(t, s, "sarif", Terminal{}), `"uri": "./~/AGENTS.md" }`)
	mustSay(t, written(t, s, "github", Terminal{}), "::error file=~/AGENTS.md,")
}

func TestSARIFKeepsBaselinedFindingsOnly(t *testing.T) {
	s := scanOf(manyFaults(1, finding.Note)...)
	s.ShowHidden = true
	for _, by := range []string{"baseline", "waiver", "dismissal"} {
		f := faultAt(by, 1)
		f.HiddenBy = by
		s.Outcome.Hidden = append(s.Outcome.Hidden, f)
	}
	var got []string
	for _, result := range sarifRunOf(t, s).Results {
		got = append(got, *result.Locations[0].PhysicalLocation.ArtifactLocation.URI)
	}
	if want := []string{"baseline", "rules/note-0.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSARIFKeepsTheWorstWithinTheLimits(t *testing.T) {
	const sarifResults, sarifRelated = 5000, 99
	s := scanOf(slices.Concat(manyFaults(200, finding.Note), manyFaults(sarifResults, finding.Error))...)
	s.Outcome.Active[200].Related = slices.Repeat([]finding.Related{{Place: finding.Place{Path: "a.md"}}}, 2000)
	var warning string
	s.Warn = func(message string) { warning = message }
	results := sarifRunOf(t, s).Results
	if len(results) != sarifResults || *results[sarifResults-1].Level != "error" || len(results[0].RelatedLocations) != sarifRelated {
		t.Errorf("%d results, the first with %d related places", len(results), len(results[0].RelatedLocations))
	}
	mustSay(t, warning, "5,000 of 5,200 findings")
}

func TestSARIFHasOnlyOurOwnLinks(t *testing.T) {
	escaped, link := regexp.MustCompile(`\\.`), regexp.MustCompile(`\[[^\[\]]*\]\(([^)]*)\)`)
	eachHostileScan(func(s Scan) {
		s.Outcome.Hidden, s.Inventory.Scopes = nil, nil
		for i, result := range sarifRunOf(t, s).Results {
			message := *result.Message.Text
			links := link.FindAllStringSubmatch(escaped.ReplaceAllString(message, "x"), -1)
			if len(links) != 1 || links[0][1] != "1" || strings.ContainsAny(strings.NewReplacer("{{", "", "}}", "").Replace(message), "{}") {
				t.Fatalf("the message is %q", message)
			}
			uri := *result.Locations[0].PhysicalLocation.ArtifactLocation.URI
			address, err := url.Parse(uri)
			if path := s.Outcome.Active[i].Path; err != nil || s.Outcome.Active[i].InRepo() && (address.Scheme != "" || strings.TrimPrefix(address.Path, "./") != strings.TrimPrefix(path, "./")) {
				t.Fatalf("%q has the address %q: %v", path, uri, err)
			}
		}
	})
}
