package policies

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/internal/nearest"
)

// fields reads an object that a policy made, and keeps the first fault in err. A round
// trip through JSON would be shorter, but would cost a report as much as its policies do.
type fields struct {
	values map[string]ast.Value
	err    *error
}

// fieldsOf takes an object that may have only the allowed keys. A null counts as absent. what names it in an error.
func fieldsOf(what string, value ast.Value, allowed []string, err *error) fields {
	f := fields{values: map[string]ast.Value{}, err: err}
	object, ok := value.(ast.Object)
	if !ok {
		f.fail(fmt.Errorf("%s must be an object with a path and a message, not of type %s", what, ast.ValueName(value)))
		return f
	}
	object.Foreach(func(key, value *ast.Term) {
		name := spell(key.Value)
		f.fail(nearest.Check("field of "+what, name, allowed))
		if _, null := value.Value.(ast.Null); !null {
			f.values[name] = value.Value
		}
	})
	return f
}

func (f fields) fail(err error) { *f.err = cmp.Or(*f.err, err) }

// as converts a field's value. One that is absent or null gives the zero value.
func as[T ast.Value](f fields, name string, value ast.Value, want string) (T, bool) {
	typed, ok := value.(T)
	if _, null := value.(ast.Null); !ok && value != nil && !null {
		f.fail(fmt.Errorf("a finding's %q must be %s, not %s", name, want, ast.ValueName(value)))
	}
	return typed, ok
}

func (f fields) text(name string) string {
	text, _ := as[ast.String](f, name, f.values[name], "a string")
	return string(text)
}

func (f fields) flag(name string) bool {
	flag, _ := as[ast.Boolean](f, name, f.values[name], "true or false")
	return bool(flag)
}

func (f fields) number(name string) int {
	number, ok := as[ast.Number](f, name, f.values[name], "a whole number")
	whole, isWhole := number.Int()
	if ok && !isWhole {
		f.fail(fmt.Errorf("a finding's %q must be a whole number, not %s", name, number))
	}
	return whole
}

// list takes a set for an array too.
func (f fields) list(name string) (items []ast.Value) {
	if list, ok := as[collection](f, name, f.values[name], "an array"); ok {
		list.Foreach(func(item *ast.Term) { items = append(items, item.Value) })
	}
	return items
}

type collection interface {
	ast.Value
	Foreach(func(*ast.Term))
}

// spell gives any value as text.
func spell(value ast.Value) string {
	switch value := value.(type) {
	case nil, ast.Null:
		return ""
	case ast.String:
		return string(value)
	}
	plain, _ := ast.JSON(value)    // it fails only on what evaluation has resolved
	text, _ := json.Marshal(plain) // and gives only what JSON can hold
	return string(text)
}
