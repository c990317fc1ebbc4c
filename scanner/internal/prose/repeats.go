package prose

import (
	"math"
	"strings"
	"sync"
	"unicode"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/lexicon"
)

// Grain is the least that counts as a repeat.
type Grain struct {
	// words must agree in a row, and hold proseBytes of prose.
	words, proseBytes int
}

// The grains: files are compared by passages, and a proposal's few lines one by one.
var (
	Passages    = Grain{words: 8, proseBytes: 60}
	SingleRules = Grain{words: 5, proseBytes: shortBlock}
)

// A block under shortBlock bytes is prose only in a run of shortRun such blocks.
const shortBlock, shortRun = 30, 6

// Part is the share of a text that a context loads: everything before End.
type Part struct {
	Text *Text
	// Name is the file's path. Files that are alike may share a Text.
	Name string
	End  int
}

// Repeat is a passage that an earlier part, or an earlier place in the same one, already holds.
type Repeat struct {
	// Origin and Copy index the parts.
	Origin, Copy     int
	InOrigin, InCopy Range
	// ProseBytes leaves out headings, code, boilerplate and lone short lines.
	ProseBytes int
}

// RepeatFinder compares texts word by word, so wrapping, case, list markers and
// emphasis do not hide a copy. Its work grows with the size of the texts, never
// with the number of pairs.
type RepeatFinder struct {
	grain Grain
	texts map[*Text]*wordedText
}

type word struct {
	Range
	hash uint64
	// opens marks the first word of a line or sentence.
	opens bool
}

type window struct {
	at   int
	hash uint64
}

type wordedText struct {
	words []word
	// shared are the windows that may occur more than once in all the texts together.
	shared []window
}

// NewRepeatFinder indexes every file that any context will hold.
func NewRepeatFinder(files []Part, grain Grain) *RepeatFinder {
	f, total := &RepeatFinder{grain: grain, texts: map[*Text]*wordedText{}}, 0
	for _, file := range files {
		f.texts[file.Text] = &wordedText{words: file.Text.words()}
		total += len(file.Text.words())
	}
	// Counting by slot in place of by hash is several times faster, and a collision only costs a look.
	counts := make([]uint8, slotsPerWord*total+1)
	slot := func(hash uint64) *uint8 { return &counts[(hash>>16&math.MaxUint32)*uint64(len(counts))>>32] }
	for _, file := range files {
		for _, hash := range file.Text.windowHashes(grain.words) {
			count := slot(hash)
			*count = min(*count+1, 2)
		}
	}
	for text, t := range f.texts {
		for i, hash := range text.windowHashes(grain.words) {
			if *slot(hash) > 1 {
				t.shared = append(t.shared, window{i, hash})
			}
		}
	}
	return f
}

const slotsPerWord = 16

// windowHashes returns the hash of each run of so many words. The scans of a session share them.
func (t *Text) windowHashes(size int) []uint64 {
	hashes, _ := t.windows.LoadOrStore(size, sync.OnceValue(func() []uint64 {
		words := t.words()
		all := make([]uint64, max(0, len(words)-size+1))
		for i := range all {
			all[i] = windowHash(words[i : i+size])
		}
		return all
	}))
	return hashes.(func() []uint64)()
}

// The constants of the FNV-1a hash.
const hashBasis, hashPrime = 14695981039346656037, 1099511628211

func (t *Text) hashWords() []word {
	all := make([]word, 0, len(t.Source)/6)
	for _, b := range t.Blocks {
		block, previous := t.Of(b), 0
		for start, end := range lexicon.WordRanges(block) {
			hash := uint64(hashBasis)
			for _, r := range block[start:end] {
				hash = (hash ^ uint64(unicode.ToLower(r))) * hashPrime //nolint:gosec // A rune is never negative here.
			}
			all = append(all, word{Range{b.Start + start, b.Start + end}, hash, previous == 0 || separates(block[previous:start])})
			previous = end
		}
	}
	return all
}

// separates says whether the gap between two words ends a line or a sentence.
func separates(gap string) bool {
	return gap != " " && (strings.ContainsAny(gap, "\n。！？") || strings.ContainsAny(gap, ".!?:") && strings.Contains(gap, " "))
}

func windowHash(words []word) (hash uint64) {
	for _, w := range words {
		hash = (hash<<7 | hash>>57 + w.hash) * hashPrime
	}
	return hash
}

// wordsBefore returns the words that end at or before an offset.
func (t *wordedText) wordsBefore(offset int) []word {
	n := len(t.words)
	for n > 0 && t.words[n-1].End > offset {
		n--
	}
	return t.words[:n]
}

// Find returns the repeats among the parts of one context, in the order of the copies.
func (f *RepeatFinder) Find(parts []Part) []Repeat {
	type place struct{ part, at int }
	var repeats []Repeat
	first, loaded := map[uint64]place{}, make([][]word, len(parts))
	for p, part := range parts {
		t := f.texts[part.Text]
		loaded[p] = t.wordsBefore(part.End)
		floor, next := 0, 0 // a match starts at floor or later; the windows before next are settled
		for _, w := range t.shared {
			if w.at < next || w.at+f.grain.words > len(loaded[p]) {
				continue
			}
			origin, seen := first[w.hash]
			if !seen {
				first[w.hash] = place{p, w.at}
				continue
			}
			m := match{origin: loaded[origin.part], copy: loaded[p], from: origin.at, at: w.at}
			m.grow(floor, origin.part == p)
			floor, next = w.at, m.at+m.size-f.grain.words+1
			if m.trim(); m.size < f.grain.words {
				continue
			}
			r := Repeat{Origin: origin.part, Copy: p, InOrigin: m.span(m.origin, m.from), InCopy: m.span(m.copy, m.at)}
			if r.ProseBytes = part.Text.proseBytes(r.InCopy); r.ProseBytes >= f.grain.proseBytes {
				r.InOrigin, r.InCopy = parts[r.Origin].Text.widen(r.InOrigin), part.Text.widen(r.InCopy)
				repeats = append(repeats, r)
				floor, next = m.at+m.size, m.at+m.size
			}
		}
	}
	return repeats
}

// match says that copy[at:at+size] equals origin[from:from+size].
type match struct {
	origin, copy   []word
	from, at, size int
}

// grow extends the match both ways. Within one text, the two sides never overlap.
func (m *match) grow(floor int, sameText bool) {
	for m.from > 0 && m.at > floor && m.origin[m.from-1].hash == m.copy[m.at-1].hash {
		m.from, m.at = m.from-1, m.at-1
	}
	most := min(len(m.origin)-m.from, len(m.copy)-m.at)
	if sameText {
		most = min(most, m.at-m.from)
	}
	for m.size < most && m.origin[m.from+m.size].hash == m.copy[m.at+m.size].hash {
		m.size++
	}
}

// trim shrinks the match to whole lines or sentences: two sentences that share
// a long phrase and then differ say different things.
func (m *match) trim() {
	isBoundary := func(offset int) bool {
		opens := func(words []word, i int) bool { return i == len(words) || words[i].opens }
		return opens(m.origin, m.from+offset) && opens(m.copy, m.at+offset)
	}
	for m.size > 0 && !isBoundary(0) {
		m.from, m.at, m.size = m.from+1, m.at+1, m.size-1
	}
	for m.size > 0 && !isBoundary(m.size) {
		m.size--
	}
}

func (m *match) span(words []word, start int) Range {
	return Range{words[start].Start, words[start+m.size-1].End}
}

// widen takes in the markers before a passage and the punctuation and line end after it.
func (t *Text) widen(r Range) Range {
	isMark := func(r rune) bool { return r != '\n' && !lexicon.IsWordRune(r) }
	isMarker := func(r rune) bool { return isMark(r) || unicode.IsDigit(r) }
	from := max(0, r.Start-reach)
	if start := from + len(strings.TrimRightFunc(t.Source[from:r.Start], isMarker)); start == 0 || t.Source[start-1] == '\n' {
		r.Start = start
	}
	if after := strings.TrimLeftFunc(t.Source[r.End:], isMark); after == "" || after[0] == '\n' {
		r.End = min(len(t.Source)-len(after)+1, len(t.Source))
	}
	return r
}

// boilerplate matches what tools and lawyers put in every file, and a line that only points elsewhere.
var boilerplate = lazy.Regexp(`(?i)^\W*(?:this (?:file|document) (?:provides guidance|(?:is|was) (?:auto\S*|generated))|` +
	`(?:auto-?)?generated (?:by|from|file)|do not edit this file|copyright\b|spdx-|licensed under|unless required by|` +
	`(?:@\S+|@?!?\[[^\]]*\]\([^)]*\)|https?://\S+)\W*$)`)

const longestBoilerplate = 2000 // bytes

func (t *Text) proseBytes(r Range) int {
	var long, short, shortCount int
	for _, b := range t.Blocks[t.blockIndex(r.Start):] {
		if b.Start >= r.End {
			break
		}
		size := min(b.End, r.End) - max(b.Start, r.Start)
		switch {
		case b.Kind == Heading || b.Kind == Code || boilerplate().MatchString(t.Source[b.Start:min(b.End, b.Start+longestBoilerplate)]):
		case size < shortBlock:
			short, shortCount = short+size, shortCount+1
		default:
			long += size
		}
	}
	if shortCount < shortRun {
		return long
	}
	return long + short
}

// Opening returns the first words of a passage that are no heading.
func (t *Text) Opening(r Range) string {
	for _, b := range t.Blocks[t.blockIndex(r.Start):] {
		if b.Start < r.End && b.Kind != Heading {
			return Excerpt(t.Source[max(b.Start, r.Start):min(b.End, r.End)])
		}
	}
	return Excerpt(t.Source[r.Start:r.End])
}
