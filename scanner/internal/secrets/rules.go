package secrets

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/zricethezav/gitleaks/v8/config"

	"agy-audit/internal/lazy"
)

// Rules are gitleaks' rules with a user's additions. They are safe for concurrent use.
type Rules struct {
	all  []*rule
	byID map[string]*rule
	// unprompted are the rules with no keyword, which run on every text.
	unprompted []*rule
	keywords   *keywordIndex
}

// Load returns the default rules, extended by a gitleaks TOML file if one is given.
// No regex is compiled until some text calls for it.
func Load(userTOML string) (*Rules, error) {
	file, err := parseRuleFile(config.DefaultConfig, false)
	if err != nil {
		return nil, fmt.Errorf("gitleaks' default rules: %w", err)
	}
	file.tune()
	user, err := parseRuleFile(userTOML, true)
	if err != nil {
		return nil, err
	}
	stock := len(file.rule(genericID).Allowlists)
	if err := file.extend(user); err != nil {
		return nil, err
	}
	// What a user says of gitleaks' guesses holds for ours.
	for _, id := range []string{passwordID, tokenID, loginID, userFlagID, urlUserID, clientID, signingID} {
		ours, theirs := file.rule(id), file.rule(genericID)
		ours.Allowlists, ours.SkipReport = append(ours.Allowlists, theirs.Allowlists[stock:]...), ours.SkipReport || theirs.SkipReport
	}

	rules := &Rules{byID: map[string]*rule{}}
	global := newAllowlists(file.Allowlists)
	var prompted []*rule
	for _, spec := range file.Rules {
		if spec.Regex == "" && spec.read == nil {
			continue // it reports a file by its name, and has no value to point at
		}
		r := newRule(spec, len(rules.all), global)
		rules.all, rules.byID[r.ID] = append(rules.all, r), r
		switch {
		case r.SkipReport:
		case len(r.keywords) == 0:
			rules.unprompted = append(rules.unprompted, r)
		default:
			prompted = append(prompted, r)
		}
	}
	rules.keywords = newKeywordIndex(prompted)
	return rules, nil
}

// rule is one detector.
type rule struct {
	ruleSpec
	index    int
	keywords []string
	// named is true for "name = value" rules.
	named      bool
	generic    bool
	allowlists []*allowlist
	plan       func() *plan
	regex      func() *regexp.Regexp
	path       func() *regexp.Regexp
}

func newRule(spec ruleSpec, index int, global []*allowlist) *rule {
	r := &rule{
		ruleSpec:   spec,
		index:      index,
		named:      strings.Contains(spec.Regex, stockOperator),
		generic:    strings.Contains(strings.ToLower(spec.ID), "generic"),
		allowlists: append(newAllowlists(spec.Allowlists), global...),
	}
	for _, keyword := range spec.Keywords {
		r.keywords = append(r.keywords, strings.ToLower(keyword))
		if first, _ := utf8.DecodeRuneInString(keyword); spec.added && first >= utf8.RuneSelf && unicode.IsLower(first) {
			r.keywords = append(r.keywords, string(unicode.ToUpper(first))+keyword[utf8.RuneLen(first):]) // the index folds only ASCII
		}
	}
	r.plan = sync.OnceValue(r.makePlan)
	r.regex = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(r.pattern()) })
	r.path = lazy.Regexp(r.Path)
	return r
}

// prompts are the strings at which the rule is tried.
func (r *rule) prompts() []string {
	if r.triggers != nil {
		return r.triggers
	}
	return r.keywords
}

// pattern is the regex that runs. A user's runs as it was written.
func (r *rule) pattern() string {
	switch {
	case r.shape == wholeText:
		return r.Regex
	case r.named:
		return strings.NewReplacer(stockEnd, valueEnd, stockLead, "").Replace(r.Regex)
	}
	return strings.ReplaceAll(r.Regex, stockEnd, tokenEnd)
}

// appliesTo says whether the rule runs in a file. A conversation's path is empty.
func (r *rule) appliesTo(path string) bool {
	return r.Path == "" || path != "" && r.path().MatchString(path)
}

// secretIn picks the secret from the groups of a match, as gitleaks does.
func (r *rule) secretIn(groups []int) span {
	if r.SecretGroup > 0 {
		return span{groups[2*r.SecretGroup], groups[2*r.SecretGroup+1]}
	}
	for i := 2; i < len(groups) && !r.wholeMatch; i += 2 {
		if group := (span{groups[i], groups[i+1]}); group.len() > 0 {
			return group
		}
	}
	return span{groups[0], groups[1]}
}

// prefixOf returns the keyword that starts a value, as the value spells it. It is
// the same in every key of the provider, so it gives nothing away.
func (r *rule) prefixOf(value string) (prefix string) {
	if r.generic || r.byContext {
		return ""
	}
	for _, keyword := range r.keywords {
		if n := len(keyword); n > len(prefix) && 2*n <= len(value) && strings.EqualFold(value[:n], keyword) {
			prefix = value[:n]
		}
	}
	return prefix
}
