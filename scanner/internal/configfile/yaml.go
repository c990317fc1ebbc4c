package configfile

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"agy-audit/scanner/internal/memory"
)

// frontmatter reads each key on its own, since agents accept headers that are not YAML as a whole.
func frontmatter(doc *memory.Document) *Node {
	root, starts := &Node{Type: Object}, startsOf(doc.Text[:doc.BodyStart])
	keys, fence := doc.Frontmatter.Keys, len(starts)-1
	for i, key := range keys {
		end := fence
		if i+1 < len(keys) {
			end = keys[i+1].Line
		}
		if end > fence || key.Line >= end {
			break // the header is not closed
		}
		node := &Node{Type: Null, Key: key.Name, Offset: starts[key.Line-1]}
		var parsed yaml.Node
		if yaml.Unmarshal([]byte(doc.Text[node.Offset:starts[end-1]]), &parsed) == nil && len(parsed.Content) == 1 && len(parsed.Content[0].Content) == 2 {
			fillYAML(node, parsed.Content[0].Content[1], starts[key.Line-1:end])
		} else if text, ok := doc.Frontmatter.Fields[key.Name].(string); ok {
			node.Type, node.Text = String, text
		}
		root.add(node)
	}
	return root
}

// fillYAML follows no alias. starts are the offsets of the lines that were parsed.
func fillYAML(node *Node, value *yaml.Node, starts lineStarts) *Node {
	at := func(n *yaml.Node) int { return starts.at(n.Line, n.Column) }
	switch tag := value.ShortTag(); {
	case value.Kind == yaml.MappingNode:
		node.Type = Object
		for i := 0; i+1 < len(value.Content); i += 2 {
			node.add(fillYAML(&Node{Key: value.Content[i].Value, Offset: at(value.Content[i])}, value.Content[i+1], starts))
		}
	case value.Kind == yaml.SequenceNode:
		node.Type = List
		for _, item := range value.Content {
			node.add(fillYAML(&Node{Offset: at(item)}, item, starts))
		}
	case value.Kind == yaml.AliasNode, tag == "!!null":
		node.Type = Null
	case tag == "!!bool":
		node.Type, node.Text = Boolean, strings.ToLower(value.Value)
	case tag == "!!int", tag == "!!float":
		node.Type, node.Text = Number, value.Value
	default:
		node.Type, node.Text = String, value.Value
	}
	return node
}
