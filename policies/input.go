package policies

import (
	"reflect"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/scanner/facts"
)

// input turns an inventory into Rego's values, but only the top-level facts that are asked for.
// It equals the facts' JSON. OPA's own conversion goes through that JSON, and copies all text twice.
type input struct{ inventory *facts.Inventory }

func newInput(inventory *facts.Inventory) input { return input{inventory} }

// with returns the object that holds the wanted top-level facts.
func (in input) with(wanted func(name string) bool) ast.Object {
	object, inventory := ast.NewObject(), reflect.ValueOf(in.inventory).Elem()
	for _, field := range jsonFields(inventory.Type()) {
		if v := field.in(inventory); v.IsValid() && wanted(field.name) {
			object.Insert(field.key, termOf(v))
		}
	}
	return object
}

// jsonField is a field of a struct as encoding/json sees it.
type jsonField struct {
	reflect.StructField
	name                string
	key                 *ast.Term
	omitEmpty, omitZero bool
}

var jsonFieldsByType sync.Map

func jsonFields(t reflect.Type) []jsonField {
	if known, ok := jsonFieldsByType.Load(t); ok {
		return known.([]jsonField)
	}
	var fields []jsonField
	for _, field := range reflect.VisibleFields(t) {
		if name, option, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields = append(fields, jsonField{field, name, ast.StringTerm(name), option == "omitempty", option == "omitzero"})
		}
	}
	jsonFieldsByType.Store(t, fields)
	return fields
}

// in returns the field's value in a struct, or the zero Value where JSON leaves it out.
func (f jsonField) in(parent reflect.Value) reflect.Value {
	v := parent.FieldByIndex(f.Index)
	isList := v.Kind() == reflect.Slice || v.Kind() == reflect.Map
	if f.omitZero && v.IsZero() || f.omitEmpty && (isList && v.Len() == 0 || v.Kind() != reflect.Struct && v.IsZero()) {
		return reflect.Value{}
	}
	return v
}

func termOf(v reflect.Value) *ast.Term {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return textTerm(v.String())
	case kind == reflect.Bool:
		return ast.InternedTerm(v.Bool())
	case v.CanInt():
		return ast.NewTerm(ast.Number(strconv.FormatInt(v.Int(), 10)))
	case kind == reflect.Struct:
		fields := jsonFields(v.Type())
		items := make([][2]*ast.Term, 0, len(fields))
		for _, field := range fields {
			if value := field.in(v); value.IsValid() {
				items = append(items, ast.Item(field.key, termOf(value)))
			}
		}
		return ast.ObjectTerm(items...)
	case v.CanUint() || v.CanFloat():
		return ast.NewTerm(ast.MustInterfaceToValue(v.Interface()))
	case v.IsNil():
		return ast.NullTerm()
	case kind == reflect.Slice:
		items := make([]*ast.Term, v.Len())
		for i := range items {
			items[i] = termOf(v.Index(i))
		}
		return ast.ArrayTerm(items...)
	case kind == reflect.Map:
		object := ast.NewObject()
		for key, value := range v.Seq2() {
			object.Insert(textTerm(key.String()), termOf(value))
		}
		return ast.NewTerm(object)
	}
	return termOf(v.Elem()) // a pointer or an interface
}

// textTerm replaces each byte that is not UTF-8, as JSON does. A file's name can hold such bytes.
func textTerm(text string) *ast.Term {
	if !utf8.ValidString(text) {
		text = string([]rune(text))
	}
	return ast.StringTerm(text)
}
