package secrets

import (
	"bytes"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"
)

// keywordIndex finds all keywords in one pass, whatever their ASCII case. It is
// an Aho-Corasick automaton with a full table, so a byte costs two look-ups.
type keywordIndex struct {
	// column maps a byte to where its column starts in next. Bytes of no keyword share the first.
	column [256]uint32
	// next holds a column for each byte, with a row for each state. A state is the number of its row, plus endsKeyword.
	// Nearly all steps are between shallow states, so those come first, and together fit in the fastest cache.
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
	var paths []triePath
	mostStates := uint32(1)
	for _, r := range rules {
		for _, keyword := range r.prompts() {
			paths = append(paths, triePath{rest: keyword, trigger: newTrigger(r, keyword)})
			mostStates += uint32(len(keyword)) //nolint:gosec // A file of rules has a few megabytes at most.
		}
	}
	index := &keywordIndex{triggers: make([][]trigger, mostStates)}
	index.next = make([]uint32, index.placeColumns(paths, mostStates))
	suffixes := index.buildTrie(paths)
	for state, suffix := range suffixes[1:] {
		index.triggers[state+1] = append(index.triggers[state+1], index.triggers[suffix]...)
	}
	for column := range slices.Chunk(index.next, int(mostStates)) {
		index.complete(column, suffixes)
	}
	return index
}

// triePath is a keyword on its way into the trie.
type triePath struct {
	rest    string
	state   uint32
	trigger trigger
}

// placeColumns gives each byte of the keywords a column, and returns the size of the table.
func (x *keywordIndex) placeColumns(paths []triePath, height uint32) (size uint32) {
	const sharedColumns = 4 // a narrow table is quick to build, and stays in the cache
	for b := uint32(utf8.RuneSelf); b <= math.MaxUint8; b++ {
		x.column[b] = (1 + b%sharedColumns) * height
	}
	size = (1 + sharedColumns) * height
	for _, p := range paths {
		x.longest = max(x.longest, len(p.rest))
		for _, b := range []byte(p.rest) {
			if x.column[b] == 0 {
				x.column[b], x.column[unicode.ToUpper(rune(b))] = size, size
				size += height
			}
		}
	}
	return size
}

// buildTrie adds the keywords level by level, and returns for each state that of its longest suffix.
func (x *keywordIndex) buildTrie(paths []triePath) (suffixes []uint32) {
	suffixes = make([]uint32, 1, len(x.triggers))
	for {
		if paths = slices.DeleteFunc(paths, func(p triePath) bool { return p.rest == "" }); len(paths) == 0 {
			return suffixes
		}
		for i := range paths {
			p := &paths[i]
			column := x.next[x.column[p.rest[0]]:]
			if column[p.state] == 0 {
				suffix := suffixes[p.state]
				for suffix != 0 && column[suffix] == 0 {
					suffix = suffixes[suffix]
				}
				suffixes = append(suffixes, column[suffix])
				column[p.state] = uint32(len(suffixes) - 1) //nolint:gosec // There are fewer than mostStates.
			}
			if p.state, p.rest = column[p.state], p.rest[1:]; p.rest == "" {
				x.triggers[p.state] = append(x.triggers[p.state], p.trigger)
			}
		}
	}
}

// complete gives each missing edge in a column the target that the state's longest suffix has.
func (x *keywordIndex) complete(column, suffixes []uint32) {
	for state, suffix := range suffixes {
		if child := column[state]; child == 0 {
			column[state] = column[suffix]
		} else if len(x.triggers[child]) > 0 {
			column[state] |= endsKeyword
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
		if sd = next[sd&^endsKeyword+column[text[i]]]; sd >= endsKeyword {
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
		sa, sb = next[sa+x.column[a[steps]]], next[sb+x.column[b[steps]]]
		sc, sd = next[sc+x.column[c[steps]]], next[sd+x.column[d[steps]]]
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
		state = x.next[state+x.column[b]] &^ endsKeyword
	}
	return state
}

func (x *keywordIndex) triggersAt(state uint32) []trigger {
	return x.triggers[state&^endsKeyword]
}
