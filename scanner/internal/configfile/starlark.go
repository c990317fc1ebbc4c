package configfile

import (
	"errors"

	"go.starlark.net/syntax"
)

// parseStarlark lists the calls at a file's top under their function's name, each as an object of its
// keyword arguments. Nothing is evaluated.
func parseStarlark(text string) (*Node, *Fault) {
	if fault := tooDeep(text, "[{(-+~"); fault != nil {
		return nil, fault
	}
	file, err := (&syntax.FileOptions{}).Parse("", text, 0)
	if err != nil {
		located, _ := errors.AsType[syntax.Error](err)
		return nil, &Fault{Cause: "syntax", Offset: startsOf(text).at(int(located.Pos.Line), 1), Detail: "it is not valid Starlark (" + located.Msg + ")"}
	}
	root, starts := &Node{Type: Object}, startsOf(text)
	for _, statement := range file.Stmts {
		if expression, ok := statement.(*syntax.ExprStmt); ok {
			starts.addCall(root, expression.X)
		}
	}
	return root, nil
}

func (starts lineStarts) of(expression syntax.Expr) int {
	at := syntax.Start(expression)
	return starts.at(int(at.Line), int(at.Col))
}

func (starts lineStarts) addCall(root *Node, expression syntax.Expr) {
	call, ok := expression.(*syntax.CallExpr)
	if !ok {
		return
	}
	function, ok := call.Fn.(*syntax.Ident)
	if !ok {
		return
	}
	node := child(root, &Node{Key: function.Name, Offset: starts.of(call)}, List).add(&Node{Type: Object, Offset: starts.of(call)})
	for _, argument := range call.Args {
		if pair, ok := argument.(*syntax.BinaryExpr); ok && pair.Op == syntax.EQ {
			value := starts.value(pair.Y)
			value.Key, value.Offset = pair.X.(*syntax.Ident).Name, starts.of(pair)
			node.add(value)
		}
	}
}

func (starts lineStarts) value(expression syntax.Expr) *Node {
	node := &Node{Type: Null, Offset: starts.of(expression)}
	switch expression := expression.(type) {
	case *syntax.Literal:
		if text, ok := expression.Value.(string); ok {
			node.Type, node.Text = String, text
		}
	case *syntax.ListExpr:
		node.Type = List
		for _, item := range expression.List {
			node.add(starts.value(item))
		}
	}
	return node
}
