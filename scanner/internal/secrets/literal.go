package secrets

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"agy-audit/internal/lazy"
)

// longestLiteral bounds a value that is read by its name or its position.
const longestLiteral = 2048

var (
	blanks     = charsOf(" \t")
	quoteChars = charsOf("\"'`")
	// bareChars go on in any value without quotes. Whether the other marks end it depends on what follows them.
	bareChars = charsOf(letters + digits + "!#$%()*+-./:=>?@[]^_{|}~")

	quotePairs = [][2]string{
		{`"""`, `"""`}, {`"`, `"`}, {"'", "'"}, {"`", "`"}, {"**", "**"}, {"“", "”"}, {"‘", "’"}, {"「", "」"}, {"«", "»"}, {"<![CDATA[", "]]>"},
	}
	// nextField matches the start of the next field in a query, a connection string or a list.
	nextField = lazy.Regexp(`^(?:[;&,](?:amp;)?[A-Za-z][A-Za-z_ .-]{0,30}=|[;&,]["'\s]|&&)`)
)

// literal is a value as it is written, without its quotes.
type literal struct {
	span
	quoted bool
}

// literalAt reads the value that starts at an offset. It is empty if there is none.
func literalAt(text []byte, at int) literal {
	if at >= len(text) {
		return literal{}
	}
	for _, pair := range quotePairs {
		if text[at] != pair[0][0] || !hasAt(text, at, pair[0]) {
			continue
		}
		start := at + len(pair[0])
		if end := closingQuote(text, start, pair[1]); end >= 0 {
			if pair[0] == "**" && quoteChars[text[start]] {
				return literalAt(text[:end], start)
			}
			return literal{span{start, end}, true}
		}
		return literal{span: bareAt(text, start)} // the text was cut off
	}
	return literal{span: bareAt(text, at)}
}

// appPasswordAt reads the four groups of four letters in which Google shows a password for an app.
func appPasswordAt(text []byte, start int) span {
	const group, length = len("abcd"), len("abcd efgh ijkl mnop")
	groups := span{start, start + length}
	for at := start; at < groups.end; at += group + 1 {
		if lowerChars.after(text, at, at+group+1) != at+group || at+group < groups.end && !hasAt(text, at+group, " ") {
			return span{}
		}
	}
	if !isLetterSoup(groups.in(text)) {
		return span{}
	}
	return groups
}

func hasAt(text []byte, at int, part string) bool {
	return at+len(part) <= len(text) && string(text[at:at+len(part)]) == part
}

// closingQuote returns where a string ends on its line, or -1.
func closingQuote(text []byte, from int, closer string) int {
	for at := from; at < min(len(text), from+longestLiteral) && text[at] >= ' '; at++ {
		if text[at] == closer[0] && hasAt(text, at, closer) {
			return at
		}
		if text[at] == '\\' && closer == `"` {
			at++
		}
	}
	return -1
}

// bareAt reads a value without quotes. It takes in punctuation, but not that of the sentence or the syntax around it.
func bareAt(text []byte, start int) span {
	end, limit := start, min(len(text), start+longestLiteral)
	for {
		if end = bareChars.after(text, end, limit); end == limit || endsBare(text, end) {
			break
		}
		end++
	}
	if end == start+longestLiteral {
		return span{}
	}
	for ; end > start; end-- {
		value, last := text[start:end], text[end-1]
		closer := strings.IndexByte(")]}>", last)
		isUnpaired := closer >= 0 && bytes.IndexByte(value, "([{<"[closer]) < 0
		if !isUnpaired && strings.IndexByte(".,;:", last) < 0 {
			break
		}
	}
	return span{start, end}
}

// endsBare says whether a mark that a password may hold is, at this place, the end of the value.
func endsBare(text []byte, at int) bool {
	const longestField = 40
	if text[at] <= ' ' || text[at] >= utf8.RuneSelf-1 || at+1 == len(text) {
		return text[at] != '&'
	}
	next := text[at+1]
	switch text[at] {
	case '\\':
		_, size := escapeAt(text[at:])
		return size > 0 || next <= ' '
	case '<':
		return next == '/' || hasAt(text, at, "<br")
	case ';', ',', '&':
		return text[at] != '&' && !alphanumeric[next] && !symbols[next] || next > ' ' && nextField().Match(text[at:min(len(text), at+longestField)])
	}
	return !alphanumeric[next] // a quote
}
