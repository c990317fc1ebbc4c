package prose

import (
	"maps"
	"path"
	"slices"
	"strings"

	"agy-audit/scanner/internal/lexicon"
	"agy-audit/scanner/internal/registry"
)

// Conflict is a demand and a ban on one action, in the same setting.
type Conflict struct {
	// First and Second are in the order of loading.
	First, Second Side
}

// Side is one of the two sentences of a conflict.
type Side struct {
	// Part indexes the parts.
	Part int
	Directive
}

// ConflictFinder compares the directives of texts by their action.
type ConflictFinder struct {
	// contested holds the directives whose action some text demands and some text forbids.
	contested map[*Text][]Directive
}

// NewConflictFinder indexes every file that any context will hold.
func NewConflictFinder(files []Part) *ConflictFinder {
	f := &ConflictFinder{contested: map[*Text][]Directive{}}
	demanded, forbidden := lexicon.Set{}, lexicon.Set{}
	for _, file := range files {
		f.contested[file.Text] = file.Text.directives()
		for _, d := range f.contested[file.Text] {
			if d.Forbids {
				forbidden[d.Action] = true
			} else {
				demanded[d.Action] = true
			}
		}
	}
	for t, all := range f.contested {
		f.contested[t] = slices.DeleteFunc(slices.Clone(all), func(d Directive) bool { return !demanded[d.Action] || !forbidden[d.Action] })
	}
	return f
}

// mostSides bounds the comparisons for one action, so that a generated file cannot make them quadratic.
const mostSides = 50

// Find returns the conflicts among the parts of one context, one for each action.
func (f *ConflictFinder) Find(parts []Part) []Conflict {
	type placed struct {
		Side
		setting
	}
	var conflicts []Conflict
	earlier, settled := map[string][]placed{}, lexicon.Set{}
	for p, part := range parts {
		for _, d := range f.contested[part.Text] {
			if d.End > part.End || settled[d.Action] || len(earlier[d.Action]) == mostSides {
				continue
			}
			here, ok := settingOf(part.Text, part.Name, d)
			if !ok {
				continue
			}
			i := slices.IndexFunc(earlier[d.Action], func(e placed) bool {
				return e.Forbids != d.Forbids && (e.Part != p || e.Block != d.Block) && e.overlaps(here)
			})
			if i < 0 {
				earlier[d.Action] = append(earlier[d.Action], placed{Side{p, d}, here})
				continue
			}
			settled[d.Action] = true
			conflicts = append(conflicts, Conflict{earlier[d.Action][i].Side, Side{p, d}})
		}
	}
	// A reversed preference clashes on both its halves, and is one conflict.
	return slices.CompactFunc(conflicts, func(a, b Conflict) bool {
		return a.First.Block == b.First.Block && a.Second.Sentence == b.Second.Sentence
	})
}

// setting is where a directive holds, as its headings, labels and neighbours say.
type setting struct {
	// limits are the words that surely narrow it, such as a language.
	limits lexicon.Set
	// topics are the other words of its headings, which may or may not narrow it.
	topics lexicon.Set
	// named are the narrowing words in its file's name, which an author may not mean as a limit.
	named lexicon.Set
}

// overlaps is true when nothing shows that two settings are apart.
func (s setting) overlaps(other setting) bool {
	agree := func(a, b lexicon.Set) bool { return len(a) == 0 || len(b) == 0 || maps.Equal(a, b) }
	return maps.Equal(s.limits, other.limits) && agree(s.topics, other.topics) && agree(s.named, other.named)
}

var (
	// conditions open a clause that says when a rule holds.
	conditions = lexicon.SetOf("if when whenever while unless except exception exceptions otherwise only during inside within outside " +
		"before after until once but however override overrides unlike for in on under " +
		"khi nếu trừ cuando si quando se wenn если когда 当 若 如 除")
	// narrowers name one part of a project or one moment of work.
	narrowers = lexicon.SetOf("python py go golang rust java kotlin swift ruby php c cpp csharp dart scala elixir lua javascript js jsx " +
		"typescript ts tsx html css scss sql yaml yml json toml xml markdown shell bash powershell makefile makefiles make " +
		"terraform docker dockerfile react vue svelte angular django rails flutter node frontend backend client server mobile web " +
		"android ios windows linux macos ui api cli test tests testing e2e production prod staging development dev local ci " +
		"legacy old new generated scripts docs documentation migrations debug release hotfix prototype mode phase step option")
	// neutral words head any list of rules.
	neutral = lexicon.SetOf("a an the and of to my our md agents agent ai assistant rule rules guideline guidelines instruction instructions " +
		"convention conventions standard standards style styles code coding general global project important critical note notes " +
		"mandatory required must always do dos formatting format best practice practices principles preferences core key " +
		"learned lessons learnings gemini added memories memory misc other overview guide workflow policy policies requirements follow these following")
	// disclaimers introduce lines that are shown, inverted or withdrawn, and so demand nothing.
	disclaimers = lexicon.SetOf("example examples sample samples template bad wrong incorrect anti antipatterns mistake mistakes pitfalls " +
		"myth myths don dont donts not never avoid forbidden prohibited banned deprecated obsolete superseded previous previously " +
		"formerly history changelog rejected alternatives options either says said")
)

// settingOf returns false for a directive that its surroundings disclaim.
func settingOf(t *Text, name string, d Directive) (setting, bool) {
	s, here := d.Sentence, setting{limits: lexicon.Set{}, topics: lexicon.Set{}, named: lexicon.Set{}}
	for _, word := range lexicon.Words(strings.TrimSuffix(path.Base(name), path.Ext(name))) {
		if narrowers[word] && word != "local" { // "local" in a file's name says who reads it, not what it is about
			here.named[word] = true
		}
	}
	label, _ := splitLabel(s.Text)
	if !here.addIntroduction(label, asTopic, d.Action) {
		return here, false
	}
	for b := s.Block.Parent; b != nil; b = b.Parent {
		if !here.addIntroduction(t.Introduction(b), t.roleOf(b), d.Action) {
			return here, false
		}
	}
	before, after := lexicon.Words(t.Source[max(s.Block.Start, s.Start-reach):s.Start]), lexicon.Words(t.Source[s.End:min(s.Block.End, s.End+reach)])
	if conditions.HoldsAny(before[:min(1, len(before))]) || conditions.HoldsAny(after[:min(1, len(after))]) ||
		slices.ContainsFunc(slices.Concat(before, after), isException) {
		return here, false
	}
	here.addLimits(before)
	// What the action says itself, as in "mock the database in tests", narrows both sides alike.
	action := lexicon.Words(d.Action)
	maps.DeleteFunc(here.limits, func(limit string, _ bool) bool {
		return slices.ContainsFunc(action, func(word string) bool { return stem(word) == stem(limit) })
	})
	return here, true
}

func stem(word string) string { return strings.TrimSuffix(strings.TrimSuffix(word, "s"), "ing") }

func isException(word string) bool {
	return strings.HasPrefix(word, "except") || strings.HasPrefix(word, "overrid") || strings.HasPrefix(word, "supersed") ||
		word == "unless" || word == "otherwise" || word == "if" || word == "when" || word == "example"
}

func (s setting) addLimits(words []string) {
	for _, word := range words {
		if narrowers[word] || isOtherAgent(word) {
			s.limits[word] = true
		}
	}
}

// isOtherAgent is true of a name that limits a rule to one agent. Antigravity's and Gemini's head rules for all.
func isOtherAgent(word string) bool {
	return registry.IsID(word) && word != "antigravity" && !neutral[word]
}

// role is what the words of a heading, label or lead-in do to the lines below.
type role int

const (
	asTitle role = iota // names the file more often than it narrows its rules
	asTopic
	asLimit
)

func (t *Text) roleOf(b *Block) role {
	switch {
	case b.Level == 1 && t.titles == 1:
		return asTitle
	case b.Kind == Heading:
		return asTopic
	}
	return asLimit
}

// longestTopic is the number of telling words past which a heading is a clause, and may invert its list.
const longestTopic = 3

// addIntroduction returns false if the introduction disclaims what follows.
func (s setting) addIntroduction(introduction string, r role, action string) bool {
	all := lexicon.Words(introduction)
	if disclaimers.HoldsAny(all) || isCrossedOut(introduction) {
		return false
	}
	s.addLimits(all)
	telling := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return neutral[word] || strings.Trim(word, "0123456789") == "" })
	into := s.topics
	switch {
	case r == asTitle:
		return true
	case r == asLimit || len(telling) > longestTopic || conditions.HoldsAny(all) || strings.ContainsAny(introduction, "/`"):
		into = s.limits
	case slices.ContainsFunc(telling, func(word string) bool { return len(word) > 3 && strings.Contains(action, stem(word)) }):
		return true // it only announces the action
	}
	for _, word := range telling {
		into[word] = true
	}
	return true
}
