package secrets

import "unicode"

// keywordIndex finds all keywords in one pass, whatever their ASCII case. It is
// an Aho-Corasick automaton with a full table, so a byte costs two look-ups.
type keywordIndex struct {
	// column maps a byte to its column in the table; bytes of no keyword share column 0.
	column [256]uint8
	width  uint32
	// next holds a row for each state. A state is the offset of its row.
	next []uint32
	// The states from firstHit on end a keyword, which makes the test for a hit one comparison.
	firstHit uint32
	// triggers says, by row, which keywords end there.
	triggers [][]trigger
	longest  int
}

// trigger is a keyword of one rule.
type trigger struct {
	rule   *rule
	length int
}

// hit is a place where one or more keywords end.
type hit struct {
	end   int
	state uint32
}

func newKeywordIndex(rules []*rule) *keywordIndex {
	index := &keywordIndex{width: 1}
	for _, r := range rules {
		for _, keyword := range r.keywords {
			index.addColumns(keyword)
		}
	}
	rows, triggers := index.buildTrie(rules)
	linkFailures(rows, triggers)
	index.flatten(rows, triggers)
	return index
}

func (x *keywordIndex) addColumns(keyword string) {
	x.longest = max(x.longest, len(keyword))
	for _, b := range []byte(keyword) {
		if x.column[b] != 0 {
			continue
		}
		x.column[b] = uint8(x.width) //nolint:gosec // Upper-case letters take no column, so there are fewer than 256.
		if b <= unicode.MaxASCII {
			x.column[unicode.ToUpper(rune(b))] = x.column[b]
		}
		x.width++
	}
}

func (x *keywordIndex) buildTrie(rules []*rule) (rows [][]uint32, triggers [][]trigger) {
	rows, triggers = [][]uint32{make([]uint32, x.width)}, [][]trigger{nil}
	for _, r := range rules {
		for _, keyword := range r.keywords {
			node := uint32(0)
			for _, b := range []byte(keyword) {
				edge := &rows[node][x.column[b]]
				if *edge == 0 {
					*edge = uint32(len(rows)) //nolint:gosec // There is at most one row for each byte of the keywords.
					rows, triggers = append(rows, make([]uint32, x.width)), append(triggers, nil)
				}
				node = *edge
			}
			triggers[node] = append(triggers[node], trigger{r, len(keyword)})
		}
	}
	return rows, triggers
}

// linkFailures gives each missing edge of the trie the target that the node's longest suffix has.
func linkFailures(rows [][]uint32, triggers [][]trigger) {
	suffix := make([]uint32, len(rows))
	for queue := []uint32{0}; len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		for column, child := range rows[node] {
			var fallback uint32
			if node != 0 {
				fallback = rows[suffix[node]][column]
			}
			if child == 0 {
				rows[node][column] = fallback
				continue
			}
			suffix[child] = fallback
			triggers[child] = append(triggers[child], triggers[fallback]...)
			queue = append(queue, child)
		}
	}
}

// flatten lays the rows out in one table, those that end a keyword last.
func (x *keywordIndex) flatten(rows [][]uint32, triggers [][]trigger) {
	states, free := make([]uint32, len(rows)), uint32(0)
	for _, ending := range []bool{false, true} {
		x.firstHit = free
		for node := range rows {
			if ending == (len(triggers[node]) > 0) {
				states[node], free = free, free+x.width
				x.triggers = append(x.triggers, triggers[node])
			}
		}
	}
	x.next = make([]uint32, free)
	for node, row := range rows {
		for column, target := range row {
			x.next[int(states[node])+column] = states[target]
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
	a, b, c, d := text[:size], text[size:][:size], text[2*size:][:size], text[3*size:][:size]
	sa, sb, sc, sd := uint32(0), x.stateAt(text, size), x.stateAt(text, 2*size), x.stateAt(text, 3*size)
	next, column, firstHit := x.next, &x.column, x.firstHit
	for i := range a {
		sa, sb = next[sa+uint32(column[a[i]])], next[sb+uint32(column[b[i]])]
		sc, sd = next[sc+uint32(column[c[i]])], next[sd+uint32(column[d[i]])]
		if max(sa, sb, sc, sd) < firstHit {
			continue
		}
		for lane, state := range [...]uint32{sa, sb, sc, sd} {
			if state >= firstHit {
				found[lane] = append(found[lane], hit{lane*size + i + 1, state})
			}
		}
	}
	for i := len(found) * size; i < len(text); i++ {
		if sd = next[sd+uint32(column[text[i]])]; sd >= firstHit {
			found[3] = append(found[3], hit{i + 1, sd})
		}
	}
	for _, lane := range found[1:] {
		found[0] = append(found[0], lane...)
	}
	return found[0]
}

// stateAt returns the state just before text[offset]. Only the length of a keyword can bear on it.
func (x *keywordIndex) stateAt(text []byte, offset int) (state uint32) {
	for _, b := range text[max(0, offset-x.longest):offset] {
		state = x.next[state+uint32(x.column[b])]
	}
	return state
}

func (x *keywordIndex) triggersOf(h hit) []trigger { return x.triggers[h.state/x.width] }
