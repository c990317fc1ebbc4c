package markdown

import (
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"agy-audit/internal/lazy"
)

// openValue is the one oddity of a value that no reader can get past.
const openValue = "open-value"

var trailingComment = lazy.Regexp(`\s+#.*$`)

// value reads the block as YAML, or else as typed; oddity then says why it is not YAML.
func (b *block) value() (value any, oddity string) {
	if isPlainWords(b.key.Raw) && strings.Join(b.rest, "") == "" {
		return b.key.Raw, ""
	}
	var document yaml.Node
	source := "key: " + b.key.Raw + "\n" + strings.Join(b.rest, "\n")
	if yaml.Unmarshal([]byte(source), &document) == nil && len(document.Content[0].Content) == 2 {
		node := document.Content[0].Content[1]
		// A glob such as !*.md is valid YAML, as a tag with no value.
		if node.Style&yaml.TaggedStyle == 0 || node.Value != "" {
			return plain(node), ""
		}
	}
	return b.asTyped()
}

// IsMapping says whether a text is YAML, and either empty or a set of keys.
func IsMapping(text string) bool {
	var document yaml.Node
	return yaml.Unmarshal([]byte(text), &document) == nil && (len(document.Content) == 0 || document.Content[0].Kind == yaml.MappingNode)
}

// isPlainWords holds for a value that YAML reads as it is typed. Most are, and are spared the parser.
func isPlainWords(raw string) bool {
	return raw != "" && unicode.IsLetter(rune(raw[0])) && !strings.EqualFold(raw, "null") &&
		!strings.ContainsFunc(raw, func(r rune) bool { return r < ' ' || r > '~' || r == ':' || r == '#' })
}

// plain turns a node into strings, lists and objects. An empty value is nil, and an alias is not followed.
func plain(node *yaml.Node) any {
	switch node.Kind {
	case yaml.SequenceNode:
		var list []any
		for _, child := range node.Content {
			if item := plain(child); item != nil {
				list = append(list, item)
			}
		}
		if len(list) > 0 {
			return list
		}
	case yaml.MappingNode:
		object := map[string]any{}
		for i := 0; i+1 < len(node.Content); i += 2 {
			if item := plain(node.Content[i+1]); item != nil {
				object[node.Content[i].Value] = item
			}
		}
		return object
	default:
		if text := strings.TrimSpace(node.Value); text != "" && node.Tag != "!!null" {
			return text
		}
	}
	return nil
}

func (b *block) asTyped() (value any, oddity string) {
	var items []any
	var parts []string
	for _, line := range append([]string{b.key.Raw}, b.rest...) {
		if isBlankOrComment(line) {
			continue
		}
		line = trailingComment().ReplaceAllString(strings.TrimSpace(line), "")
		if item, ok := strings.CutPrefix(line, "- "); ok && b.key.Raw == "" {
			items = append(items, strings.Trim(item, ` "'`))
		}
		parts = append(parts, line)
	}
	text := strings.Join(parts, " ")
	switch {
	case text == "":
		return nil, "not-yaml"
	case len(items) > 0:
		return items, "not-yaml"
	case b.key.Raw != "" && opensWithoutClosing(text):
		return text, openValue
	case text[0] == '*':
		return text, "bare-star"
	case b.key.Raw != "" && !strings.ContainsAny(text[:1], `"'[{|>`) && strings.Contains(text+" ", ": "):
		return text, "unquoted-colon"
	}
	return text, "not-yaml"
}

func opensWithoutClosing(text string) bool {
	closer, opens := map[byte]string{'"': `"`, '\'': `'`, '[': "]", '{': "}"}[text[0]]
	return opens && !strings.Contains(strings.ReplaceAll(text[1:], `\"`, ""), closer)
}

// List reads a value that people write as a list or as one comma-separated string.
// A comma between braces belongs to its pattern.
func List(value any) (items []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			items = append(items, List(item)...)
		}
	case string:
		if strings.HasPrefix(value, "[") && strings.Index(value, "]") == len(value)-1 {
			value = value[1 : len(value)-1]
		}
		depth, start := 0, 0
		for i, c := range value + "," {
			switch {
			case c == '{':
				depth++
			case c == '}':
				depth--
			case c == ',' && (depth <= 0 || i == len(value)):
				if item := strings.Trim(value[start:i], " \t\n\"'"); item != "" {
					items = append(items, item)
				}
				start = i + 1
			}
		}
	}
	return items
}
