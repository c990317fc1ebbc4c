package agents

import (
	"slices"
	"strconv"
	"strings"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
)

// header is frontmatter as one agent reads it. Its zero value has no keys.
type header struct{ facts.Frontmatter }

var notText = lazy.Regexp(`^(?:true|false|True|False|[-+]?\d+(?:\.\d+)?)$`)

func (h header) raw(name string) (raw string, isSet bool) {
	for _, key := range h.Keys {
		if key.Name == name {
			return key.Raw, true
		}
	}
	return "", false
}

// text returns a value that YAML takes for a string, and not for a number, a switch or nothing.
func (h header) text(name string) (value string, isText bool) {
	raw, _ := h.raw(name)
	value, isText = h.Fields[name].(string)
	return value, isText && (len(raw) > 20 || !notText().MatchString(raw)) || raw == `""` || raw == `''`
}

// quirk returns the first of the item's quirks that has one of the kinds.
func (h header) quirk(kinds ...string) *facts.Quirk {
	if i := slices.IndexFunc(h.Quirks, func(q facts.Quirk) bool { return slices.Contains(kinds, q.Kind) }); i >= 0 {
		return &h.Quirks[i]
	}
	return nil
}

// trippedBy is the obstacle of an agent that cannot get past a quirk.
func trippedBy(quirk *facts.Quirk) *facts.Obstacle {
	details := map[string]string{
		"bom": "it starts with a byte order mark", "utf-16": "it is saved as UTF-16", "leading-blank": "its frontmatter is not on the first line",
		"repeated-key": "it sets " + quirk.Key + " twice",
	}
	detail, known := details[quirk.Kind]
	if !known {
		detail = "its " + quirk.Key + " is not valid YAML"
	}
	return &facts.Obstacle{Cause: "quirk", Detail: detail, Quirk: quirk.Kind, Key: quirk.Key}
}

func badValue(key, detail string) *facts.Obstacle {
	return &facts.Obstacle{Cause: "metadata", Key: key, Detail: "its " + key + " " + detail}
}

func lacks(what string) *facts.Obstacle {
	return &facts.Obstacle{Cause: "no-metadata", Detail: "it has no " + what}
}

var unparsed = facts.Obstacle{Cause: "frontmatter", Detail: "its frontmatter does not parse"}

// headerText returns what stands between the "---" lines, for an agent that wants the first of them on the first line.
func (it *item) headerText() (string, *facts.Obstacle) {
	it.Expects.Frontmatter, it.Expects.Tried = true, true
	h := header{*it.doc.Frontmatter}
	switch quirk := h.quirk("utf-16", "leading-blank"); {
	case quirk != nil:
		return "", trippedBy(quirk)
	case h.State == markdown.Absent:
		return "", lacks("frontmatter")
	case it.doc.BodyStart == 0:
		return "", new(unparsed)
	}
	_, text, _ := strings.Cut(it.doc.Text[:it.doc.BodyStart], "\n")
	return text[:strings.LastIndex(text, "---")], nil
}

// yamlHeader reads the frontmatter as a YAML parser does. If that fails, it tries once more with each line mended.
func (it *item) yamlHeader(mend func(line string) string) (header, *facts.Obstacle) {
	text, obstacle := it.headerText()
	if obstacle != nil {
		return header{}, obstacle
	}
	it.Expects.YAML = true
	h := header{*it.doc.Frontmatter}
	oddValues := []string{"bare-star", "unquoted-colon", "not-yaml"}
	first := h.quirk(oddValues...)
	if h.Error == nil && first == nil || markdown.IsMapping(text) {
		return h, nil
	}
	if mend != nil {
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			lines[i] = mend(line)
		}
		text = strings.Join(lines, "\n")
		mended, _ := markdown.ParseFrontmatter("---\n" + text + "---\n")
		if markdown.IsMapping(text) {
			return header{*mended}, nil
		}
		if left := (header{*mended}).quirk(oddValues...); left != nil && slices.Contains(h.Quirks, *left) {
			first = left
		}
	}
	if h.Error != nil {
		return header{}, new(unparsed)
	}
	return header{}, trippedBy(first)
}

// quoteIf returns a "key: value" line with its value in quotes, if that is needed.
func quoteIf(line string, needs func(key, value string) bool) string {
	key, value, _ := strings.Cut(line, ": ")
	if value = strings.TrimSpace(value); value == "" || !needs(key, value) {
		return line
	}
	return key + ": " + strconv.Quote(value)
}
