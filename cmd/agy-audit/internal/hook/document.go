package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
)

// document is a JSON text that is changed by splicing, so that every other byte stays.
type document struct {
	text string
	// plain is the text with spaces in place of its comments.
	plain string
}

// node is a value in a document. It starts at its key, if it has one, and the value itself at open.
type node struct {
	key              string
	start, open, end int
	parent           *node
}

var stringOrComment = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"|//[^\r\n]*|/\*(?s:.*?)\*/`)

func newDocument(text string) *document {
	return &document{text, stringOrComment().ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return strings.Repeat(" ", len(match))
	})}
}

// check quotes none of the text, which may hold a key.
func (d *document) check(comments bool) error {
	strict := d.text
	if comments {
		strict = d.plain
	}
	if err, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(strict), new(json.RawMessage))); ok {
		return fmt.Errorf("line %d is not valid JSON (%w)", 1+strings.Count(d.text[:max(0, err.Offset-1)], "\n"), err)
	}
	if d.plain[d.root().open] != '{' {
		return errors.New("it is not a JSON object")
	}
	return nil
}

const space = " \t\r\n"

func (d *document) root() *node {
	start := len(d.plain) - len(strings.TrimLeft(d.plain, space))
	return &node{start: start, open: start, end: len(strings.TrimRight(d.plain, space))}
}

// children returns the members of an object or the items of a list. Any other value has none, nor has nil.
func (d *document) children(n *node) (children []*node) {
	if n == nil || d.plain[n.open] != '{' && d.plain[n.open] != '[' {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(d.plain[n.open:n.end]))
	next := func() int {
		return n.end - len(strings.TrimLeft(d.plain[n.open+int(decoder.InputOffset()):n.end], space+",:"))
	}
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		child := &node{start: next(), parent: n}
		if d.plain[n.open] == '{' {
			key, _ := decoder.Token()
			child.key, _ = key.(string)
		}
		child.open = next()
		err = decoder.Decode(new(json.RawMessage))
		child.end, children = n.open+int(decoder.InputOffset()), append(children, child)
	}
	return children
}

// member returns the last of that name, which is the one that parsers keep.
func (d *document) member(n *node, key string) *node {
	for _, child := range slices.Backward(d.children(n)) {
		if child.key == key {
			return child
		}
	}
	return nil
}

func (d *document) value(n *node) (value any) {
	if n != nil {
		_ = json.Unmarshal([]byte(d.plain[n.open:n.end]), &value) // the text has been checked
	}
	return value
}

func (d *document) splice(start, end int, text string) {
	*d = *newDocument(d.text[:start] + text + d.text[end:])
}

// indentAt returns the indent of the line that holds an offset.
func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// add puts a value last in a list, or under a key in an object, laid out as the document is.
func (d *document) add(parent *node, key string, value any) {
	step, newline := "  ", "\n"
	if top := d.children(d.root()); len(top) > 0 {
		step = cmp.Or(d.indentAt(top[0].start), step)
	}
	if strings.Contains(d.text, "\r\n") {
		newline = "\r\n"
	}
	indent := d.indentAt(parent.open)
	item := "\n" + indent + step
	if key != "" {
		item += fmt.Sprintf("%q: ", key)
	}
	item += encode(value, indent+step, step)
	at, siblings := len(strings.TrimRight(d.text[:parent.end-1], space)), d.children(parent) // after any comment
	if len(siblings) == 0 && !strings.Contains(d.text[at:parent.end], "\n") {
		item += "\n" + indent
	}
	d.splice(at, at, strings.ReplaceAll(item, "\n", newline))
	if len(siblings) > 0 {
		end := siblings[len(siblings)-1].end
		d.splice(end, end, ",")
	}
}

// remove undoes add. Comments stay.
func (d *document) remove(n *node) {
	head, tail := d.text[:n.start], d.text[n.end:]
	next, previous := len(d.plain)-len(strings.TrimLeft(d.plain[n.end:], space)), len(strings.TrimRight(d.plain[:n.start], space))-1
	if d.plain[next] == ',' {
		tail = d.text[n.end:next] + d.text[next+1:]
	} else if d.plain[previous] == ',' {
		head = d.text[:previous] + d.text[previous+1:n.start]
	}
	// The line break that ends a comment must stay.
	kept := len(strings.TrimRight(d.text[:n.start], space))
	if endsInComment := kept > 0 && d.plain[kept-1] == ' '; !endsInComment || strings.HasPrefix(strings.TrimLeft(tail, " \t\r"), "\n") {
		head = strings.TrimRight(head, space)
	}
	*d = *newDocument(head + tail)
}

func encode(value any, indent, step string) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, step)
	_ = encoder.Encode(value) // the values are our own
	return strings.TrimSuffix(text.String(), "\n")
}
