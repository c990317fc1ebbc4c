package personal

import (
	"regexp"
	"strings"

	"agy-audit/internal/lazy"
)

const (
	digits   = "0123456789"
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// shape is a regex that runs only on the stretches of a line that could hold a match, since regexes are slow.
type shape struct {
	regex func() *regexp.Regexp
	// alphabet has every byte that the regex can match.
	alphabet [256]bool
	// A match that matters has at least shortest bytes, of which leastMarks are among marks.
	shortest, leastMarks int
	marks                string
}

func newShape(pattern, alphabet string, shortest, leastMarks int, marks string) *shape {
	s := &shape{regex: lazy.Regexp(pattern), shortest: shortest, leastMarks: leastMarks, marks: marks}
	for _, b := range []byte(alphabet) {
		s.alphabet[b] = true
	}
	return s
}

// findAll returns the bounds of each match.
func (s *shape) findAll(text []byte) (found [][]int) {
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && s.alphabet[text[end]] {
			end++
		}
		if end-start >= s.shortest && s.hasMarks(text[start:end]) {
			from := max(0, start-1) // \b needs the byte on either side
			for _, bounds := range s.regex().FindAllIndex(text[from:min(len(text), end+1)], -1) {
				found = append(found, []int{from + bounds[0], from + bounds[1]})
			}
		}
		start = end
	}
	return found
}

func (s *shape) hasMarks(stretch []byte) bool {
	count := 0
	for i := 0; i < len(stretch) && count < s.leastMarks; i++ {
		if strings.IndexByte(s.marks, stretch[i]) >= 0 {
			count++
		}
	}
	return count == s.leastMarks
}
