package history

import (
	"bytes"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
)

// longestKept bounds a title or first prompt, which can be megabytes long.
const longestKept = 2 << 10

var uuidPattern = regexp.MustCompile(`^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)

// clip shortens text between words, as part of a key would no longer be seen as one and redacted.
func clip(text string, most int) string {
	if len(text) > most {
		text = text[:max(0, strings.LastIndexFunc(text[:most], func(r rune) bool {
			return unicode.IsSpace(r) || r > unicode.MaxASCII
		}))]
	}
	return strings.Clone(text)
}

// between returns the text inside an XML-like tag, or all of it if the tag is not there.
func between(text, tag string) string {
	if _, after, ok := strings.Cut(text, "<"+tag+">"); ok {
		text, _, _ = strings.Cut(after, "</"+tag+">")
	}
	return text
}

var openingTag = regexp.MustCompile(`^\s*<[a-zA-Z]+[-_ ][\w -]*>`)

// isInjected says whether a user message is markup that the agent put there, such as <session_context>.
func isInjected(text string) bool { return openingTag.MatchString(text) }

// typedText joins what a person typed in a message's content: a string, or parts that have a text.
func typedText(content gjson.Result) string {
	var texts []string
	for _, part := range content.Array() {
		text := part.Str
		if part.IsObject() {
			text = part.Get("text").Str
		}
		if text != "" && !isInjected(text) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// mentions says whether raw JSON holds a text that was found after decoding, as far as its first line tells.
func mentions(raw string, found []byte) bool {
	first, _, _ := bytes.Cut(found, []byte{'\n'})
	return strings.Contains(raw, string(first))
}

func stringsOf(list gjson.Result) (texts []string) {
	for _, item := range list.Array() {
		texts = append(texts, item.Str)
	}
	return texts
}

// timeOf reads a time in any of the agents' forms: RFC 3339, or Unix seconds or milliseconds.
func timeOf(value gjson.Result) time.Time {
	if value.Type == gjson.Number {
		return unixTime(value.Int())
	}
	return parseTime(value.Str)
}

func parseTime(text string) time.Time {
	at, _ := time.Parse(time.RFC3339, strings.Replace(text, " ", "T", 1))
	return plausible(at)
}

func unixTime(n int64) time.Time {
	const tooLateForSeconds = 1e11
	if n > tooLateForSeconds {
		return plausible(time.UnixMilli(n))
	}
	return plausible(time.Unix(n, 0))
}

// plausible turns the agents' ways of saying "unset", such as year 1 and 1970, into the zero time.
func plausible(at time.Time) time.Time {
	if at = at.UTC(); at.Year() < 2000 || at.Year() > 9999 {
		return time.Time{}
	}
	return at
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
