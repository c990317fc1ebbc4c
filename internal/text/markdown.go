package text

import (
	"strings"

	"agy-audit/internal/lazy"
)

// wordJoiner is invisible. It splits what GitHub would link after the Markdown
// is parsed, when backslashes no longer help.
const wordJoiner = "&#8288;"

var (
	// An underscore inside a word is matched with its word, so that it is left alone.
	inlineMarkup = lazy.Regexp(`[\pL\pN](?:_[\pL\pN]+)+|[\\` + "`" + `*_\[\]<>|~&$#]`)
	autolink     = lazy.Regexp(`(?i)://|www\.`)
	// References such as #123, and :emoji:.
	lateLink   = lazy.Regexp(`#\d|:[a-z0-9_+\\-]*[a-z][a-z0-9_+\\-]*:`)
	blockStart = lazy.Regexp(`^(?:[-+=]|\d+[.)])`)
)

// Markdown returns s as one line of GitHub Markdown that shows as written, in a
// paragraph, a heading or a table cell: no link, image, HTML or emphasis.
func Markdown(s string) string {
	s = inlineMarkup().ReplaceAllStringFunc(Line(s), func(match string) string {
		if len(match) > 1 {
			return match
		}
		return `\` + match
	})
	s = lateLink().ReplaceAllStringFunc(s, func(match string) string {
		return match[:1] + wordJoiner + match[1:]
	})
	s = strings.ReplaceAll(s, "@", "@"+wordJoiner) // addresses and mentions
	s = autolink().ReplaceAllStringFunc(s, escapeFirstPunctuation)
	return blockStart().ReplaceAllStringFunc(s, escapeFirstPunctuation)
}

func escapeFirstPunctuation(s string) string {
	at := strings.IndexAny(s, ":.)-+=")
	return s[:at] + `\` + s[at:]
}

// MarkdownCode is like Markdown, for a path or a name to be shown as code.
func MarkdownCode(s string) string {
	s = Safe(s)
	if strings.TrimSpace(s) == "" || strings.ContainsAny(s, "`|") {
		// These would end a code span or its table cell.
		return "<code>" + Markdown(s) + "</code>"
	}
	return "`" + s + "`"
}
