package formats

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/history"
)

var uuidPattern = lazy.Regexp(`^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)

var uuidInName = lazy.Regexp(`[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`)

// between returns the text inside an XML-like tag, or all of it if the tag is not there.
func between(text, tag string) string {
	if _, after, ok := strings.Cut(text, "<"+tag+">"); ok {
		text, _, _ = strings.Cut(after, "</"+tag+">")
	}
	return text
}

var openingTag = lazy.Regexp(`^\s*<[a-zA-Z]+[-_ ][\w -]*>`)

// isInjected says whether a user message is markup that the agent put there, such as <session_context>.
func isInjected(text string) bool {
	return strings.Contains(text, "<") && openingTag().MatchString(text)
}

// typedText joins what a person typed in a message's content: a string, or parts that have a text.
func typedText(content gjson.Result) string {
	if content.Type == gjson.String && !isInjected(content.Str) {
		return content.Str
	}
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

// timeLayouts are the forms of ISO 8601 that programs write. A time with no zone is taken as UTC, as SQLite means it.
var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05",
	"2006-01-02T15:04:05 Z0700", "2006-01-02T15:04:05 Z07:00", "2006-01-02T15:04:05 UTC", "2006-01-02T15:04Z07:00", time.DateOnly,
}

func parseTime(text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	text = strings.Replace(text, " ", "T", 1)
	for _, layout := range timeLayouts {
		if at, err := time.Parse(layout, text); err == nil {
			return plausible(at)
		}
	}
	return time.Time{}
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

// timestamp reads a google.protobuf.Timestamp.
func timestamp(m history.Message, field history.FieldNumber) time.Time {
	stamp := m.At(field).Bytes
	return plausible(time.Unix(int64(stamp.At(1).Value), int64(stamp.At(2).Value))) //nolint:gosec // signed on the wire
}
