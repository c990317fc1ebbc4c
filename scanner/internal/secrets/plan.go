package secrets

import (
	"regexp/syntax"
	"strings"
	"unicode"
)

// shape says where a rule's match can lie, given a hit of its keyword.
type shape int

const (
	unknownShape shape = iota
	// token has no white space, so it lies in the run of its own characters around the keyword.
	token
	// assignment is a name, an operator and a value.
	assignment
	// nearby lies within the length of its longest match.
	nearby
	// wholeText may lie anywhere.
	wholeText
)

// longestToken bounds a regex that has no bound of its own.
const longestToken = 16 << 10

// plan is what a rule's regex says about its matches. For an assignment, it describes the value.
type plan struct {
	shape             shape
	shortest, longest int
	// alphabet has what the regex can match, and all word characters, so that no window ends inside a word.
	alphabet charset
	// underscores is true when the regex itself can match one.
	underscores bool
}

func (r *rule) makePlan() *plan {
	p := &plan{shape: r.shape}
	if p.shape == wholeText {
		return p
	}
	pattern := strings.ReplaceAll(r.Regex, stockEnd, "")
	if _, value, ok := strings.Cut(pattern, stockOperator); ok && p.shape == unknownShape {
		p.shape, pattern = assignment, "(?i)"+value
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return &plan{shape: wholeText} // the operator was inside a group: slow, but nothing is lost
	}
	p.shortest, p.longest = p.measure(tree)
	p.underscores = p.alphabet['_']
	for b, member := range wordChars {
		p.alphabet[b] = p.alphabet[b] || member
	}
	if p.shape == unknownShape {
		p.shape = token
		if p.alphabet[' '] || p.alphabet['\n'] {
			p.shape = nearby
		}
	}
	return p
}

// measure returns the bounds on the length of a match, and adds its ASCII characters to the alphabet.
func (p *plan) measure(node *syntax.Regexp) (shortest, longest int) {
	switch node.Op {
	case syntax.OpLiteral:
		for _, r := range node.Rune {
			p.addRange(r, r)
		}
		return len(node.Rune), len(node.Rune)
	case syntax.OpCharClass:
		for i := 0; i < len(node.Rune); i += 2 {
			p.addRange(node.Rune[i], node.Rune[i+1])
		}
		return 1, 1
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		p.addRange(0, unicode.MaxASCII)
		return 1, 1
	case syntax.OpAlternate:
		shortest = longestToken
		for _, branch := range node.Sub {
			low, high := p.measure(branch)
			shortest, longest = min(shortest, low), max(longest, high)
		}
		return shortest, longest
	}
	for _, part := range node.Sub {
		low, high := p.measure(part)
		shortest, longest = shortest+low, longest+high
	}
	least, most := repetitions(node)
	return shortest * least, min(longest*most, longestToken)
}

func (p *plan) addRange(low, high rune) {
	for r := low; r <= min(high, unicode.MaxASCII); r++ {
		p.alphabet[r] = true
	}
}

func repetitions(node *syntax.Regexp) (least, most int) {
	switch {
	case node.Op == syntax.OpQuest:
		return 0, 1
	case node.Op == syntax.OpStar:
		return 0, longestToken
	case node.Op == syntax.OpPlus:
		return 1, longestToken
	case node.Op == syntax.OpRepeat && node.Max < 0:
		return node.Min, longestToken
	case node.Op == syntax.OpRepeat:
		return node.Min, node.Max
	}
	return 1, 1
}
