package schedule

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Job is a command to run once a week.
type Job struct {
	// Command is the program, as an absolute path, and its arguments.
	Command []string `json:"command"`
	// Env holds the variables that a scheduler would not pass on by itself.
	Env  map[string]string `json:"env,omitempty"`
	When When              `json:"when"`
	// Archive is the folder in which the command leaves its reports.
	Archive string `json:"archive"`
}

// When is a moment of the week, in local time.
type When struct {
	Day    time.Weekday `json:"day"`
	Hour   int          `json:"hour"`
	Minute int          `json:"minute"`
}

// ParseWhen reads a day, such as "monday" or "Mon", and a time such as "09:00".
func ParseWhen(day, at string) (When, error) {
	clock, err := time.Parse("15:04", at)
	if err != nil {
		return When{}, fmt.Errorf("%q is not a time of day: write it like 09:00 or 17:30", at)
	}
	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		if name := weekday.String(); strings.EqualFold(day, name) || strings.EqualFold(day, name[:3]) {
			return When{Day: weekday, Hour: clock.Hour(), Minute: clock.Minute()}, nil
		}
	}
	return When{}, fmt.Errorf("%q is not a day of the week: write it like monday or mon", day)
}

func (w When) String() string { return fmt.Sprintf("every %s at %s", w.Day, w.clock()) }

func (w When) clock() string { return fmt.Sprintf("%02d:%02d", w.Hour, w.Minute) }

// CommandLine is the command for people to read.
func (j Job) CommandLine() string {
	return joinQuoted(j.Command, func(word string) string {
		if isBare(word) {
			return word
		}
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	})
}

func (j Job) envNames() []string { return slices.Sorted(maps.Keys(j.Env)) }

// checkText refuses what no scheduler's format can carry as plain text.
func (j Job) checkText() error {
	unfit := func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Noncharacter_Code_Point, r) }
	for _, text := range slices.AppendSeq(slices.Clone(j.Command), maps.Values(j.Env)) {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, unfit) {
			return fmt.Errorf("cannot schedule %q: it holds a line break or another character that is not text", text)
		}
	}
	return nil
}

// joinQuoted makes a command line of words.
func joinQuoted(words []string, quote func(string) string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

// isBare says whether a word means itself, unquoted, to every scheduler and shell.
func isBare(word string) bool {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./,:"
	return word != "" && strings.Trim(word, safe) == ""
}
