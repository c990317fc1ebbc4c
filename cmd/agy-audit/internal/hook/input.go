package hook

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// call is what an agent tells its hook.
type call struct {
	conversation, folder, prompt string
	changes                      []change
}

// change is what a tool is about to do to one file.
type change struct {
	// path is absolute, and so is movedTo if the file is renamed.
	path, movedTo string
	// apply gives the new text, and false if that cannot be told. It is nil if the file is deleted.
	apply func(before string) (after string, ok bool)
	// isWhole is true if apply needs no earlier text.
	isWhole bool
}

// parse reads a hook's input. What it cannot read gives an empty call, which passes.
func (p *Protocol) parse(input string) (c call) {
	if !json.Valid([]byte(input)) { // gjson's own check overflows the stack on deep input
		return c
	}
	get := gjson.Parse(input).Get
	c = call{conversation: get(p.input.conversation).Str, folder: get(p.input.folder).Str, prompt: get(p.input.prompt).Str}
	name := get(p.input.tool).Str
	if at := slices.IndexFunc(p.tools, func(t tool) bool { return t.name == name }); at >= 0 {
		c.changes = p.tools[at].changes(unwrapped(get(p.input.arguments)))
	}
	for i := range c.changes {
		for _, path := range []*string{&c.changes[i].path, &c.changes[i].movedTo} {
			if *path != "" && !filepath.IsAbs(*path) {
				*path = filepath.Join(c.folder, *path)
			}
		}
	}
	// A hook may start in any folder, so a path that is still relative names nothing.
	c.changes = slices.DeleteFunc(c.changes, func(ch change) bool {
		return !filepath.IsAbs(ch.path) || ch.movedTo != "" && !filepath.IsAbs(ch.movedTo)
	})
	return c
}

// unwrapped opens an object or a list that was sent as a string.
func unwrapped(value gjson.Result) gjson.Result {
	if value.Type == gjson.String && json.Valid([]byte(value.Str)) {
		return gjson.Parse(value.Str)
	}
	return value
}

// argument finds a key in any letter case, as Antigravity does.
func argument(arguments gjson.Result, name string) (found gjson.Result) {
	arguments.ForEach(func(key, value gjson.Result) bool {
		if name != "" && strings.EqualFold(key.Str, name) {
			found = value
		}
		return true
	})
	return found
}

func (t tool) changes(arguments gjson.Result) []change {
	if t.patch != "" {
		if arguments.IsObject() {
			arguments = argument(arguments, t.patch)
		}
		return parsePatch(arguments.Str)
	}
	c := change{path: argument(arguments, t.path).Str}
	switch content := argument(arguments, t.content); {
	case content.Type == gjson.String && argument(arguments, t.appends).Bool():
		c.apply = func(before string) (string, bool) { return before + content.Str, true }
	case content.Type == gjson.String:
		c.apply, c.isWhole = func(string) (string, bool) { return content.Str, true }, true
	case t.chunks != "":
		c.apply = func(before string) (string, bool) {
			return t.replace(before, unwrapped(argument(arguments, t.chunks)).Array())
		}
	case t.old != "":
		c.apply = func(before string) (string, bool) { return t.replace(before, []gjson.Result{arguments}) }
	default:
		return nil
	}
	return []change{c}
}

// replace makes the replacements from the last line up, so that each one's line number still holds.
func (t tool) replace(text string, chunks []gjson.Result) (string, bool) {
	slices.SortStableFunc(chunks, func(a, b gjson.Result) int { return int(argument(b, t.from).Int() - argument(a, t.from).Int()) })
	for _, chunk := range chunks {
		old, replacement, from := argument(chunk, t.old), argument(chunk, t.replacement), argument(chunk, t.from).Int()
		if old.Type != gjson.String || replacement.Type != gjson.String {
			return "", false
		}
		if !strings.Contains(old.Str+replacement.Str, "\r") && strings.Contains(text, "\r\n") && !strings.Contains(text, old.Str) {
			old.Str, replacement.Str = strings.ReplaceAll(old.Str, "\n", "\r\n"), strings.ReplaceAll(replacement.Str, "\n", "\r\n")
		}
		start := offsetOfLine(text, from)
		if !strings.Contains(text[start:], old.Str) {
			start = 0
		}
		matches := strings.Count(text[start:], old.Str)
		if !argument(chunk, t.all).Bool() && from > 0 {
			matches = min(matches, 1)
		}
		isAmbiguous := matches > 1 && (old.Str == "" || !argument(chunk, t.all).Bool())
		if matches == 0 || isAmbiguous || len(text)+matches*len(replacement.Str) > mostInput {
			return "", false // the tool will fail, or match more loosely than we can follow
		}
		text = text[:start] + strings.Replace(text[start:], old.Str, replacement.Str, matches)
	}
	return text, len(chunks) > 0
}

// offsetOfLine counts lines from 1.
func offsetOfLine(text string, number int64) (offset int) {
	for line := range strings.Lines(text) {
		if number--; number <= 0 {
			break
		}
		offset += len(line)
	}
	return offset
}
