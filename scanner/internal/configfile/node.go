// Package configfile reads JSON, TOML, YAML and Starlark into one kind of tree, in which each value has its place.
// Libraries do the parsing.
package configfile

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Type is what kind of value a node is.
type Type string

// The types. Null also stands for what is computed, and so not known.
const (
	Object  Type = "object"
	List    Type = "list"
	String  Type = "string"
	Number  Type = "number"
	Boolean Type = "boolean"
	Null    Type = "null"
)

// Node is a value. A nil Node is an absent value, and answers every question.
type Node struct {
	Type Type
	// Key is its name in an object.
	Key string
	// Offset is where its key starts in the text, or else where it does.
	Offset int
	// Text is that of a string, a number or a boolean.
	Text string

	parent *Node
	items  []*Node
	// index is its position among its parent's items.
	index int
	byKey map[string]*Node
}

// add appends an item. In an object it takes the place of an earlier one with its key.
func (n *Node) add(item *Node) *Node {
	item.parent, item.index = n, len(n.items)
	n.items = append(n.items, item)
	if n.Type == Object {
		if n.byKey == nil {
			n.byKey = map[string]*Node{}
		}
		n.byKey[item.Key] = item
	}
	return item
}

// Is says whether the value is there and has the type.
func (n *Node) Is(t Type) bool { return n != nil && n.Type == t }

// Get follows keys through objects.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		if n == nil {
			return nil
		}
		n = n.byKey[key]
	}
	return n
}

// Items returns the values of a list or an object, without those that are Replaced.
func (n *Node) Items() (items []*Node) {
	if n == nil {
		return nil
	}
	for _, item := range n.items {
		if !item.Replaced() {
			items = append(items, item)
		}
	}
	return items
}

// Replaced says whether a later value in the same object has the same key.
func (n *Node) Replaced() bool { return n.parent.Is(Object) && n.parent.byKey[n.Key] != n }

// Parent is nil for the root.
func (n *Node) Parent() *Node { return n.parent }

// String returns the text of a string, and "" for anything else.
func (n *Node) String() string {
	if n.Is(String) {
		return n.Text
	}
	return ""
}

// Strings reads a value that is one string or a list of them. Empty ones are left out.
func (n *Node) Strings() (texts []string) {
	items := []*Node{n}
	if n.Is(List) {
		items = n.items
	}
	for _, item := range items {
		if item.String() != "" {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// Path leads to the value from the root, as in hooks.Stop[0].command.
func (n *Node) Path() string {
	var steps []*Node
	for ; n.parent != nil; n = n.parent {
		steps = append(steps, n)
	}
	var path strings.Builder
	for _, step := range slices.Backward(steps) {
		if step.parent.Type == List {
			path.WriteString("[" + strconv.Itoa(step.index) + "]")
		} else {
			path.WriteString("." + step.Key)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

// All yields the value and all below it, parents first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if n == nil || !yield(n) {
		return false
	}
	for _, item := range n.items {
		if !item.walk(yield) {
			return false
		}
	}
	return true
}

// Value returns it as maps, slices, strings, booleans, and numbers as int64 or else float64.
func (n *Node) Value() any {
	switch {
	case n.Is(Object):
		object := make(map[string]any, len(n.byKey))
		for key, item := range n.byKey {
			object[key] = item.Value()
		}
		return object
	case n.Is(List):
		list := make([]any, len(n.items))
		for i, item := range n.items {
			list[i] = item.Value()
		}
		return list
	case n.Is(Number):
		if whole, err := strconv.ParseInt(n.Text, 0, 64); err == nil {
			return whole
		}
		number, _ := strconv.ParseFloat(n.Text, 64)
		return number
	case n.Is(Boolean):
		return n.Text == "true"
	case n.Is(String):
		return n.Text
	}
	return nil
}
