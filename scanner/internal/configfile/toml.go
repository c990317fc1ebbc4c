package configfile

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

func parseTOML(text string) (*Node, *Fault) {
	if fault := tooDeep(text, "[{."); fault != nil {
		return nil, fault
	}
	root, last, err := readTOML(text)
	if err == nil {
		// The syntax tree alone does not show a key or a table that is defined twice.
		err = toml.Unmarshal([]byte(text), new(struct{}))
	}
	if err == nil {
		return root, nil
	}
	if located, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal([]byte(text), new(struct{}))); ok {
		line, column := located.Position()
		last = startsOf(text).at(line, column)
	}
	return nil, syntaxFault("TOML", text, last, strings.TrimPrefix(err.Error(), "toml: "))
}

// readTOML also returns where something is first defined again, or 0.
func readTOML(text string) (root *Node, again int, err error) {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	root = &Node{Type: Object}
	table, headed := root, map[*Node]bool{}
	for parser.NextExpression() {
		var repeats bool
		var defined *Node
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			defined, repeats = setTOML(table, expression)
		} else {
			table = tableOf(root, expression)
			defined, repeats = &Node{Offset: int(expression.Child().Raw.Offset)}, headed[table]
			headed[table] = true
		}
		if repeats && again == 0 {
			again = defined.Offset
		}
	}
	return root, again, parser.Error()
}

// descend follows a dotted key up to its last step, which it returns as a node without a type.
func descend(table *Node, keys unstable.Iterator) (parent, last *Node) {
	for keys.Next() {
		last = &Node{Key: string(keys.Node().Data), Offset: int(keys.Node().Raw.Offset)}
		if !keys.IsLast() {
			if table = child(table, last, Object); table.Is(List) && len(table.items) > 0 {
				table = table.items[len(table.items)-1]
			}
		}
	}
	return table, last
}

// child returns the table's value with the key of fresh, which is added if there is none.
func child(table, fresh *Node, t Type) *Node {
	if known := table.Get(fresh.Key); known != nil {
		return known
	}
	fresh.Type = t
	return table.add(fresh)
}

func tableOf(root *Node, header *unstable.Node) *Node {
	parent, last := descend(root, header.Key())
	if header.Kind == unstable.ArrayTable {
		return child(parent, last, List).add(&Node{Type: Object, Offset: last.Offset})
	}
	return child(parent, last, Object)
}

func setTOML(table *Node, pair *unstable.Node) (node *Node, repeats bool) {
	parent, node := descend(table, pair.Key())
	repeats = parent.Get(node.Key) != nil
	return parent.add(fillTOML(node, pair.Value())), repeats
}

func fillTOML(node *Node, value *unstable.Node) *Node {
	switch value.Kind {
	case unstable.Array:
		node.Type = List
		for items := value.Children(); items.Next(); {
			node.add(fillTOML(&Node{Offset: max(node.Offset, int(items.Node().Raw.Offset))}, items.Node()))
		}
	case unstable.InlineTable:
		node.Type = Object
		for pairs := value.Children(); pairs.Next(); {
			setTOML(node, pairs.Node())
		}
	case unstable.Bool:
		node.Type, node.Text = Boolean, string(value.Data)
	case unstable.Integer, unstable.Float:
		node.Type, node.Text = Number, string(value.Data)
	default:
		node.Type, node.Text = String, string(value.Data)
	}
	return node
}
