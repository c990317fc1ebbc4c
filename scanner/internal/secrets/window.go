package secrets

import (
	"bytes"
	"math"
	"math/bits"
)

var (
	nameChars      = charsOf(letters + digits + "_.-")
	nameTail       = charsOf(letters + digits + "_.- \t")
	beforeOperator = charsOf(spaces + `'"`)
	operatorChars  = charsOf("=>:|?,")
	afterOperator  = charsOf(spaces + "`'\"=")
	plainWords     = charsOf(letters + "_.-")
	underscore     = charsOf("_")
)

const (
	// longestName covers what may stand between a keyword and the operator: gitleaks' 20 bytes, and the rest of a name.
	longestName = 40
	// A nearby match is looked for this far before and after its keyword.
	nearbyBefore, nearbyAfter = 256, 2048
)

// window returns the part of text that the rule must see for one hit of a keyword,
// or an empty span when a cheap check shows that it cannot match there. last is
// the rule's previous window. Its bytes, and those of walked, are not walked again.
func (r *rule) window(text []byte, keyword, last span, walked *valueRun) span {
	p := r.plan()
	switch p.shape {
	case token:
		return p.tokenWindow(text, keyword, last)
	case assignment:
		return r.assignmentWindow(text, keyword, walked)
	case nearby:
		return span{max(0, keyword.start-nearbyBefore), min(len(text), keyword.end+min(p.longest+nearbyBefore, nearbyAfter))}
	}
	return span{0, len(text)}
}

func (p *plan) tokenWindow(text []byte, keyword, last span) span {
	reach := p.longest + 1
	if keyword.start < last.end {
		return span{last.start, p.alphabet.after(text, max(keyword.end, last.end), keyword.end+reach)}
	}
	run := span{p.alphabet.before(text, keyword.start, keyword.start-reach), p.alphabet.after(text, keyword.end, keyword.end+reach)}
	if run.len() < p.shortest {
		return span{}
	}
	// Markdown's _emphasis_ would hide the word boundary that most rules ask for.
	run.start = underscore.after(text, run.start, keyword.start)
	if !p.underscores {
		run.end = underscore.before(text, run.end, keyword.end)
	}
	return run
}

func (r *rule) assignmentWindow(text []byte, keyword span, walked *valueRun) span {
	const terminator = 2 // the bytes after a value that decide whether it has ended
	if start, ok := valueStart(text, keyword.end); ok {
		if value := r.valueAround(text, start, walked); value.len() > 0 {
			return span{keyword.start, min(len(text), value.end+terminator)}
		}
	}
	if r.generic {
		return span{}
	}
	// Some rules' keywords start the value, not the name.
	if value := r.valueAround(text, keyword.start, walked); value.len() > 0 {
		return span{max(0, value.start-2*longestName), min(len(text), value.end+terminator)}
	}
	return span{}
}

// valueStart steps over the rest of a name and an operator, with the bounds of gitleaks' regexes.
func valueStart(text []byte, at int) (int, bool) {
	at = nameTail.after(text, at, at+longestName)
	at = beforeOperator.after(text, at, at+3)
	end := operatorChars.after(text, at, at+4)
	return afterOperator.after(text, end, end+5), end > at
}

// valueAround returns the run of value characters at an offset, if it can be a secret.
func (r *rule) valueAround(text []byte, at int, walked *valueRun) span {
	const padding = 8 // "=" can belong to the operator or the value
	p := r.plan()
	start, limit := p.alphabet.before(text, at, at-padding), at+min(p.longest, nearbyAfter)+padding
	if walked.rule != r || start < walked.start || at > walked.end {
		*walked = valueRun{rule: r, span: span{start, start}}
	}
	walked.extend(text, p.alphabet.after(text, max(at, walked.end), limit))
	value := span{start, min(walked.end, limit)}
	if value.len() < p.shortest || r.generic && (plainWords.holdsAll(text[at:value.end]) || walked.mostEntropy() <= r.Entropy) {
		return span{}
	}
	return value
}

// valueRun is the last run of a rule's value characters. In "key=key=key=…" every keyword has the same one.
type valueRun struct {
	rule *rule
	span
	// seen has a bit for each byte in the run, all of which are ASCII.
	seen [2]uint64
}

func (v *valueRun) extend(text []byte, end int) {
	for ; v.end < end; v.end++ {
		v.seen[text[v.end]/64] |= 1 << (text[v.end] % 64)
	}
}

// mostEntropy is the most that any part of the run can have.
func (v *valueRun) mostEntropy() float64 {
	return math.Log2(float64(bits.OnesCount64(v.seen[0]) + bits.OnesCount64(v.seen[1])))
}

// narrow ends a window with the last line that has something the rule needs. It is empty if none has.
func (r *rule) narrow(text []byte, window span) span {
	if len(r.needs) == 0 {
		return window
	}
	last := -1
	for _, needed := range r.needs {
		if at := bytes.LastIndex(window.in(text), []byte(needed)); at >= 0 {
			last = max(last, window.start+at+len(needed))
		}
	}
	if last < 0 {
		return span{}
	}
	if rest := bytes.IndexByte(text[last:window.end], '\n'); rest >= 0 {
		window.end = last + rest + 1
	}
	return window
}

// splitsWord says whether an offset lies inside a word. At a window's edge, \b and $ match there falsely.
func splitsWord(text []byte, at int) bool {
	return at > 0 && at < len(text) && alphanumeric[text[at-1]] && alphanumeric[text[at]]
}
