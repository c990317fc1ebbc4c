package secrets

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// keywordIndex finds all keywords in one pass, whatever their ASCII case. It is
// an Aho-Corasick automaton with a full table, so a byte costs two look-ups.
type keywordIndex struct {
	// column maps a byte to its column in the table; bytes of no keyword share column 0.
	column [256]uint8
	width  uint32
	// next holds a row for each state. A state is the offset of its row, plus endsKeyword.
	next []uint32
	// triggers says, by row, which keywords end there.
	triggers [][]trigger
	longest  int
}

// endsKeyword is set in a state at which a keyword ends, so that one test covers four states.
const endsKeyword = 1 << 31

// trigger is a keyword of one rule.
type trigger struct {
	rule   *rule
	length int
	// foreign is the keyword if it is not ASCII. Such bytes share columns, so a hit must be checked.
	foreign string
}

func newTrigger(r *rule, keyword string) trigger {
	if utf8.RuneCountInString(keyword) < len(keyword) {
		return trigger{r, len(keyword), keyword}
	}
	return trigger{r, len(keyword), ""}
}

// at returns the keyword that ends at a hit, and false if other bytes only came to the same state.
func (t trigger) at(text []byte, h hit) (span, bool) {
	keyword := span{h.end - t.length, h.end}
	return keyword, t.foreign == "" || bytes.EqualFold(keyword.in(text), []byte(t.foreign))
}

// hit is a place where one or more keywords end.
type hit struct {
	end   int
	state uint32
}

func newKeywordIndex(rules []*rule) *keywordIndex {
	const sharedColumns = 4 // a narrow table is quick to build, and stays in the cache
	index := &keywordIndex{width: 1 + sharedColumns}
	for b := utf8.RuneSelf; b < len(index.column); b++ {
		index.column[b] = uint8(1 + b%sharedColumns) //nolint:gosec // It is below 5.
	}
	for _, r := range rules {
		for _, keyword := range r.prompts() {
			index.addColumns(keyword)
		}
	}
	index.buildTrie(rules)
	index.linkFailures()
	return index
}

func (x *keywordIndex) addColumns(keyword string) {
	x.longest = max(x.longest, len(keyword))
	for _, b := range []byte(keyword) {
		if x.column[b] != 0 {
			continue
		}
		x.column[b] = uint8(x.width) //nolint:gosec // Upper-case letters take no column, so there are fewer than 256.
		x.column[unicode.ToUpper(rune(b))] = x.column[b]
		x.width++
	}
}

func (x *keywordIndex) buildTrie(rules []*rule) {
	rows := 1
	for _, r := range rules {
		for _, keyword := range r.prompts() {
			rows += len(keyword)
		}
	}
	x.next, x.triggers = make([]uint32, rows*int(x.width)), make([][]trigger, rows)
	last := uint32(0)
	for _, r := range rules {
		for _, keyword := range r.prompts() {
			state := uint32(0)
			for _, b := range []byte(keyword) {
				edge := &x.next[state+uint32(x.column[b])]
				if *edge == 0 {
					last += x.width
					*edge = last
				}
				state = *edge
			}
			x.triggers[state/x.width] = append(x.triggers[state/x.width], newTrigger(r, keyword))
		}
	}
}

// linkFailures gives each missing edge of the trie the target that the node's longest suffix has.
func (x *keywordIndex) linkFailures() {
	type node struct{ state, suffix uint32 }
	for queue := append(make([]node, 0, len(x.triggers)), node{}); len(queue) > 0; queue = queue[1:] {
		row, suffixRow := x.next[queue[0].state:][:x.width], x.next[queue[0].suffix:][:x.width]
		for column, child := range row {
			var fallback uint32
			if queue[0].state != 0 {
				fallback = suffixRow[column]
			}
			if child == 0 {
				row[column] = fallback
				continue
			}
			queue = append(queue, node{child, fallback &^ endsKeyword})
			triggers := &x.triggers[child/x.width]
			if *triggers = append(*triggers, x.triggersAt(fallback)...); len(*triggers) > 0 {
				row[column] |= endsKeyword
			}
		}
	}
}

// lanes holds the hits in each quarter of a text.
type lanes [4][]hit

// search finds the hits in text, and returns them in order in the memory of found.
//
// Each step must wait for the look-up of the step before, which leaves the
// processor idle. Walking four quarters side by side is about three times faster.
func (x *keywordIndex) search(text []byte, found *lanes) []hit {
	for i := range found {
		found[i] = found[i][:0]
	}
	size := len(text) / len(found)
	states := [4]uint32{0, x.stateAt(text, size), x.stateAt(text, 2*size), x.stateAt(text, 3*size)}
	for done := 0; done < size; {
		done += x.walk(text[done:size], text[size+done:], text[2*size+done:], text[3*size+done:], &states)
		for lane, state := range states {
			if state >= endsKeyword {
				found[lane], states[lane] = append(found[lane], hit{lane*size + done, state}), state&^endsKeyword
			}
		}
	}
	next, column, sd := x.next, &x.column, states[3]
	for i := len(found) * size; i < len(text); i++ {
		if sd = next[sd&^endsKeyword+uint32(column[text[i]])]; sd >= endsKeyword {
			found[3] = append(found[3], hit{i + 1, sd})
		}
	}
	for _, lane := range found[1:] {
		found[0] = append(found[0], lane...)
	}
	return found[0]
}

// walk steps through four texts until a keyword ends in one, or the first is at its end, and returns
// the number of steps. It is kept apart so that all it needs fits in the processor's registers.
//
//go:noinline
func (x *keywordIndex) walk(a, b, c, d []byte, states *[4]uint32) (steps int) {
	b, c, d = b[:len(a)], c[:len(a)], d[:len(a)]
	next, sa, sb, sc, sd := x.next, states[0], states[1], states[2], states[3]
	for steps < len(a) && sa|sb|sc|sd < endsKeyword {
		sa, sb = next[sa+uint32(x.column[a[steps]])], next[sb+uint32(x.column[b[steps]])]
		sc, sd = next[sc+uint32(x.column[c[steps]])], next[sd+uint32(x.column[d[steps]])]
		steps++
	}
	*states = [4]uint32{sa, sb, sc, sd}
	return steps
}

// stateAt returns the state just before text[offset]. Only the length of a keyword can bear on it.
func (x *keywordIndex) stateAt(text []byte, offset int) (state uint32) {
	start := offset
	for start > max(0, offset-x.longest) && x.column[text[start-1]] != 0 {
		start--
	}
	for _, b := range text[start:offset] {
		state = x.next[state+uint32(x.column[b])] &^ endsKeyword
	}
	return state
}

func (x *keywordIndex) triggersAt(state uint32) []trigger {
	return x.triggers[state&^endsKeyword/x.width]
}
