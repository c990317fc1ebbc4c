package secrets

import (
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"
	"github.com/zricethezav/gitleaks/v8/report"
)

// allowedLosses are the only findings of gitleaks that we may lack.
var allowedLosses = []struct {
	reason  string
	applies func(f report.Finding, text string, ours []Match) bool
}{
	{"the keyword is far outside the match", func(f report.Finding, text string, _ []Match) bool {
		at := strings.Index(text, f.Match)
		near := strings.ToLower(text[max(0, at-nearbyBefore):min(len(text), at+len(f.Match)+nearbyBefore)])
		rules, _ := defaultRules()
		r := rules.byID[f.RuleID]
		if r.plan().shape != nearby {
			near = strings.ToLower(f.Match)
		}
		return !slices.ContainsFunc(r.keywords, func(keyword string) bool { return strings.Contains(near, keyword) })
	}},
	{"false alarm: a commit ID near the word sourcegraph", func(f report.Finding, _ string, _ []Match) bool {
		return f.RuleID == "sourcegraph-access-token" && !strings.Contains(strings.ToLower(f.Secret), "sgp_")
	}},
	{"false alarm: a private key's markers with no key between them", func(f report.Finding, _ string, _ []Match) bool {
		return f.RuleID == privateKeyID && !slices.ContainsFunc(strings.Fields(f.Secret), func(line string) bool {
			return len(line) >= shortestKey && keyChars.holdsAll([]byte(line))
		})
	}},
	{"false alarm: a generic match that is a name, a path or a public value", func(f report.Finding, _ string, _ []Match) bool {
		name, _, _ := strings.Cut(f.Match, f.Secret)
		return f.RuleID == genericID && isPoorGuess([]byte(name), []byte(f.Secret))
	}},
	{"false alarm: words or a variable in place of a curl password", func(f report.Finding, _ string, _ []Match) bool {
		return strings.HasPrefix(f.RuleID, "curl-") && (isSampleLogin([]byte(f.Secret)) || madeUp().MatchString(f.Secret))
	}},
}

// TestLosesNothingThatGitleaksFinds compares the windows with gitleaks on the
// whole text, for random matches of every rule. It guards an upgrade of gitleaks.
func TestLosesNothingThatGitleaksFinds(t *testing.T) {
	const samplesPerRule = 8
	gitleaks, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		t.Fatal(err)
	}
	finder, losses, compared := newFinder(t), map[string]int{}, 0
	for _, rule := range gitleaks.Config.GetOrderedRules() {
		if rule.Path != nil {
			continue // a conversation has no file name
		}
		random, found := newMaker(rule.RuleID), 0
		for range samplesPerRule {
			text := random.sample(t, rule)
			ours, _ := finder.Find([]byte(text))
			for _, theirs := range gitleaks.DetectString(text) {
				if compared++; covers(ours, text, theirs) {
					found++
				} else if reason := excuse(theirs, text, ours); reason != "" {
					losses[reason]++
				} else {
					t.Errorf("%s: lost %q in %q", theirs.RuleID, theirs.Secret, text)
				}
			}
		}
		if found == 0 {
			t.Errorf("%s: no sample was found by both, so the rule is untested", rule.RuleID)
		}
	}
	t.Logf("%d findings compared; lost with a reason: %v", compared, losses)
}

// covers is true when a match of ours masks the secret. Of two rules that claim the same bytes, one is kept.
func covers(ours []Match, text string, theirs report.Finding) bool {
	return slices.ContainsFunc(ours, func(m Match) bool {
		return strings.Contains(text[m.Start:m.End], strings.TrimRight(theirs.Secret, "."))
	})
}

func excuse(f report.Finding, text string, ours []Match) string {
	if f.RuleID == genericID && slices.ContainsFunc(ours, func(m Match) bool { return strings.Contains(f.Secret, m.Value) }) {
		return "a generic duplicate of a named rule's match"
	}
	for _, loss := range allowedLosses {
		if loss.applies(f, text, ours) {
			return loss.reason
		}
	}
	return ""
}

// sample returns a random match of a rule, among other text.
func (m maker) sample(t *testing.T, rule config.Rule) string {
	t.Helper()
	tree, err := syntax.Parse(rule.Regex.String(), syntax.Perl)
	if err != nil {
		t.Fatal(err)
	}
	surroundings := []string{"\n", " ", `"`, "\n\ttotal := 1\n", strings.Repeat(" and so on", 30) + " "}
	var text strings.Builder
	if m.IntN(2) == 0 {
		text.WriteString("about " + rule.Keywords[0] + " \n")
	}
	text.WriteString(surroundings[m.IntN(len(surroundings))])
	if rule.RuleID == privateKeyID && m.IntN(2) == 0 {
		text.WriteString(lines(m.pem("EC PRIVATE KEY", 3)...))
	} else {
		m.generate(tree, &text)
	}
	return text.String() + surroundings[m.IntN(len(surroundings))]
}

func (m maker) generate(node *syntax.Regexp, text *strings.Builder) {
	switch node.Op {
	case syntax.OpLiteral:
		for _, r := range node.Rune {
			if node.Flags&syntax.FoldCase != 0 && m.IntN(2) == 0 {
				r = unicode.ToLower(r)
			}
			text.WriteRune(r)
		}
	case syntax.OpCharClass:
		var members []byte
		for b := byte('\t'); b <= '~'; b++ {
			if inClass(node.Rune, rune(b)) && (b >= ' ' || spaceChars[b] && !inClass(node.Rune, 'é')) {
				members = append(members, b)
			}
		}
		text.WriteString(m.text(string(members), 1))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		text.WriteString(m.text("... ab", 1))
	case syntax.OpAlternate:
		m.generate(node.Sub[m.IntN(len(node.Sub))], text)
	default:
		least, most := repetitions(node)
		if most == longestToken {
			most = least + 24
		}
		for range least + m.IntN(most-least+1) {
			for _, part := range node.Sub {
				m.generate(part, text)
			}
		}
	}
}

func inClass(ranges []rune, r rune) bool {
	for bounds := range slices.Chunk(ranges, 2) {
		if bounds[0] <= r && r <= bounds[1] {
			return true
		}
	}
	return false
}

func TestStockPatternsStillApply(t *testing.T) {
	for _, part := range []string{stockEnd, stockLead, stockOperator, stockBooleans} {
		if !strings.Contains(config.DefaultConfig, part) {
			t.Errorf("gitleaks no longer uses %s", part)
		}
	}
	rules := newFinder(t).rules
	for id := range tunings {
		if rules.byID[id] == nil {
			t.Errorf("gitleaks no longer has the rule %s", id)
		}
	}
	for _, r := range rules.all {
		if r.regex(); r.plan().shape == wholeText || len(r.keywords) == 0 {
			t.Errorf("%s would run on whole texts, which is slow", r.ID)
		}
	}
}
