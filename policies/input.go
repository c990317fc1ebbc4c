package policies

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/internal/bulk"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// input turns an inventory into Rego's values, but only the top-level facts that are asked for.
// It equals the facts' JSON. OPA's own conversion goes through that JSON, and copies all text twice.
type input struct {
	inventory *facts.Inventory
	// named, unless nil, holds the only fields of a conversation that are needed.
	named map[string]bool
}

func newInput(inventory *facts.Inventory) input { return input{inventory: inventory} }

// narrow leaves out the fields of the conversations that no built-in policy which needs them names. None takes one whole.
func (c *Catalog) narrow(in input, policies []finding.Policy) (input, error) {
	if c.custom || len(in.inventory.Conversations) == 0 {
		return in, nil
	}
	modules, err := c.modulesOf(slices.DeleteFunc(slices.Clone(policies), func(p finding.Policy) bool {
		return !slices.ContainsFunc(p.Needs, func(need string) bool { return parseNeed(need).path[0] == "conversations" })
	}))
	in.named = map[string]bool{}
	for _, module := range modules {
		ast.WalkTerms(module, func(term *ast.Term) bool {
			if name, ok := term.Value.(ast.String); ok {
				in.named[string(name)] = true
			}
			return false
		})
	}
	return in, err
}

// with returns the object that holds the wanted top-level facts.
func (in input) with(wanted func(name string) bool) ast.Object {
	object, inventory := ast.NewObject(), reflect.ValueOf(in.inventory).Elem()
	for _, field := range jsonFields(inventory.Type()) {
		switch v := field.in(inventory); {
		case !v.IsValid() || !wanted(field.name):
		case field.name == "conversations" && in.named != nil:
			fields := slices.DeleteFunc(slices.Clone(jsonFields(v.Type().Elem())), func(f jsonField) bool { return !in.named[f.name] })
			object.Insert(field.key, arrayOf(v, func(item reflect.Value) *ast.Term { return objectOf(item, fields) }))
		default:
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
func (f *jsonField) in(parent reflect.Value) reflect.Value {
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
		return ast.StringTerm(validText(v.String()))
	case kind == reflect.Bool:
		return ast.InternedTerm(v.Bool())
	case v.CanInt():
		return ast.NewTerm(ast.Number(strconv.FormatInt(v.Int(), 10)))
	case kind == reflect.Struct:
		return objectOf(v, jsonFields(v.Type()))
	case v.CanUint() || v.CanFloat():
		return ast.NewTerm(ast.MustInterfaceToValue(v.Interface()))
	case v.IsNil():
		return ast.NullTerm()
	case kind == reflect.Slice:
		return arrayOf(v, termOf)
	case kind == reflect.Map:
		object := ast.NewObject()
		for key, value := range v.Seq2() {
			object.Insert(ast.StringTerm(validText(key.String())), termOf(value))
		}
		return ast.NewTerm(object)
	}
	return termOf(v.Elem()) // a pointer or an interface
}

func objectOf(v reflect.Value, fields []jsonField) *ast.Term {
	items := make([][2]*ast.Term, 0, len(fields))
	for i := range fields {
		if value := fields[i].in(v); value.IsValid() {
			items = append(items, ast.Item(fields[i].key, termOf(value)))
		}
	}
	return ast.ObjectTerm(items...)
}

func arrayOf(v reflect.Value, convert func(reflect.Value) *ast.Term) *ast.Term {
	items := make([]*ast.Term, v.Len())
	bulk.Each(len(items), func(i int) { items[i] = convert(v.Index(i)) })
	return ast.ArrayTerm(items...)
}

// validText replaces each byte that is not UTF-8, as JSON does. A file's name can hold such bytes.
func validText(text string) string {
	if !utf8.ValidString(text) {
		return string([]rune(text))
	}
	return text
}
