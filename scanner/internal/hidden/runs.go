package hidden

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"

	"agy-audit/internal/lazy"
)

// byteLength is the shortest run of two characters that can spell a letter. Slips
// of the keyboard and the clipboard, such as a doubled joiner, stay below it.
const byteLength = 8

var subdivision = lazy.Regexp(`^[a-z]{2}[a-z0-9]{1,3}$`)

// runsOf yields each longest run of members, with the character before it.
func runsOf(line []char, member func(rune) bool) iter.Seq2[rune, []char] {
	return func(yield func(rune, []char) bool) {
		before, start := ' ', 0
		for i := 0; i <= len(line); i++ {
			if i < len(line) && member(line[i].r) {
				continue
			}
			if start < i && !yield(before, line[start:i]) || i == len(line) {
				return
			}
			before, start = line[i].r, i+1
		}
	}
}

func tagRuns(line []char) (runs [][]char) {
	for before, run := range runsOf(line, isTag) {
		if before == blackFlag {
			run = run[flagLength(run):]
		}
		if len(run) > 0 {
			runs = append(runs, run)
		}
	}
	return runs
}

// flagLength counts the tags that make a black flag the flag of Wales or of Texas.
func flagLength(run []char) int {
	end := slices.IndexFunc(run, func(c char) bool { return c.r == cancelTag })
	var code []byte
	for _, c := range run[:max(end, 0)] {
		code = utf8.AppendRune(code, c.r-firstTag)
	}
	if !subdivision().Match(code) {
		return 0
	}
	if region, err := language.ParseRegion(string(code[:2])); err != nil || !region.IsCountry() {
		return 0
	}
	return end + 1
}

// reorderings returns each control that shows text in another order than it is stored.
func reorderings(line []char, rightToLeft bool) (runs [][]char) {
	for i := range line {
		if reorders(line[i:], rightToLeft) {
			runs = append(runs, line[i:i+1])
		}
	}
	return runs
}

func reorders(rest []char, rightToLeft bool) bool {
	switch rest[0].r {
	case rightToLeftOverride:
		return true
	case leftToRightOverride:
		// Address books wrap a copied telephone number in one, which moves nothing.
		end := 1 + slices.IndexFunc(rest[1:], func(c char) bool { return isDirection(c.r) || unicode.IsLetter(c.r) })
		return rest[end].r != popDirection
	case rightToLeftEmbedding, rightToLeftIsolate:
		return !rightToLeft
	}
	return false
}

func zeroWidthRuns(line []char, rightToLeft bool) (runs [][]char) {
	for before, run := range runsOf(line, isInvisible) {
		run = slices.DeleteFunc(slices.Clone(run), func(c char) bool { return isTag(c.r) || isSelector(c.r) })
		if len(run) < byteLength {
			if rightToLeft || usesZeroWidth(before) && len(run) < byteLength/2 {
				continue
			}
			run = slices.DeleteFunc(run, func(c char) bool { return isDirection(c.r) })
		}
		if len(run) > 1 && !isCharacterSet(before, run) {
			runs = append(runs, run)
		}
	}
	if len(runs) == 0 {
		return interleaved(line)
	}
	return runs
}

// isCharacterSet knows the string or class in which code lists, once each, the characters that it strips.
func isCharacterSet(before rune, run []char) bool {
	distinct := map[rune]bool{}
	for _, c := range run {
		distinct[c.r] = true
	}
	return len(distinct) == len(run) && strings.ContainsRune("\"'`[", before)
}

// interleaved finds runs that are spread out, one character after each ASCII one.
func interleaved(line []char) (runs [][]char) {
	for i := 1; i < len(line); i++ {
		var run []char
		for ; i < len(line) && line[i-1].r < utf8.RuneSelf && isZeroWidth(line[i].r); i += 2 {
			run = append(run, line[i])
		}
		if len(run) >= byteLength {
			runs = append(runs, run)
		}
	}
	return runs
}

// selectorRuns leaves out the one selector that may follow a character to choose its shape.
func selectorRuns(line []char) (runs [][]char) {
	var strays []char
	for before, run := range runsOf(line, isSelector) {
		emojiOnly := !slices.ContainsFunc(run, func(c char) bool { return c.r != emojiSelector && c.r != textSelector })
		switch {
		case emojiOnly && len(run) < byteLength:
		case len(run) > 1:
			runs = append(runs, run)
		case before < utf8.RuneSelf:
			strays = append(strays, run...)
		}
	}
	if len(runs) == 0 && len(strays) > 1 {
		return [][]char{strays}
	}
	return runs
}
