package secrets

import (
	"bytes"
	"math"
	"slices"
)

// longestLine is how far a line is followed from a match: a record may be one line of megabytes.
const longestLine = 1024

// candidate is a match of a rule's regex, not yet judged.
type candidate struct {
	rule          *rule
	text          []byte
	match, secret span
}

// candidates runs the rule's regex on one window of text.
func (r *rule) candidates(text []byte, window span) []candidate {
	const longestLead = 50 // as stockLead
	var found []candidate
	for _, groups := range r.regex().FindAllSubmatchIndex(window.in(text), -1) {
		secret := r.secretIn(groups)
		c := candidate{
			rule: r, text: text,
			match:  span{window.start + groups[0], window.start + groups[1]},
			secret: span{window.start + secret.start, window.start + secret.end},
		}
		cut := c.secret.start == window.start && splitsWord(text, window.start) ||
			c.secret.end == window.end && splitsWord(text, window.end)
		if secret.len() == 0 || cut {
			continue
		}
		if r.named {
			c.match.start = nameChars.before(text, c.match.start, c.match.start-longestLead)
		}
		found = append(found, c)
	}
	return found
}

func (c *candidate) value() []byte { return c.secret.in(c.text) }

func (c *candidate) line() []byte { return lineAround(c.text, c.secret, longestLine).in(c.text) }

// lineAround returns the lines that hold a span, as far as reach on either side.
func lineAround(text []byte, inner span, reach int) span {
	line := span{max(0, inner.start-reach), min(len(text), inner.end+reach)}
	line.start += bytes.LastIndexByte(text[line.start:inner.start], '\n') + 1
	if rest := bytes.IndexByte(text[inner.end:line.end], '\n'); rest >= 0 {
		line.end = inner.end + rest
	}
	return line
}

// isSecret judges the text of the match, wherever it stands.
func (c *candidate) isSecret() bool {
	if c.rule.Entropy != 0 && entropy(c.value()) <= c.rule.Entropy {
		return false
	}
	return !c.isFalseAlarm() && !slices.ContainsFunc(c.rule.allowlists, func(list *allowlist) bool {
		return !list.byPlace() && list.allows(c, "")
	})
}

// isExcused says whether an allowlist excuses the match by its line or its file.
func (c *candidate) isExcused(path string) bool {
	return slices.ContainsFunc(c.rule.allowlists, func(list *allowlist) bool { return list.byPlace() && list.allows(c, path) })
}

// entropy is Shannon's, in bits for each byte.
func entropy(value []byte) (bits float64) {
	var counts [256]int
	for _, b := range value {
		counts[b]++
	}
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(value))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

// meets says whether another rule's match is as close as a composite rule demands.
func (c *candidate) meets(required requirement, other candidate) bool {
	between := c.text[min(c.secret.start, other.secret.start):max(c.secret.start, other.secret.start)]
	if required.WithinLines != nil && bytes.Count(between, []byte("\n")) > *required.WithinLines {
		return false
	}
	if required.WithinColumns == nil {
		return true
	}
	apart := c.column() - other.column()
	return max(apart, -apart) <= *required.WithinColumns
}

func (c *candidate) column() int {
	return c.match.start - bytes.LastIndexByte(c.text[:c.match.start], '\n')
}
