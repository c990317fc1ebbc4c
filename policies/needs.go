package policies

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"agy-audit/internal/nearest"
	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// need is one entry of a policy's "needs": "files.flaws", or "files.kind=rule|skill".
// Its path leads through the facts, and into any item of an array on the way.
type need struct {
	path []string
	// values are those that meet the need. Without any, all but false do.
	values []string
}

func parseNeed(written string) need {
	path, values, hasValues := strings.Cut(written, "=")
	n := need{path: strings.Split(strings.TrimSpace(path), ".")}
	if hasValues {
		for value := range strings.SplitSeq(values, "|") {
			n.values = append(n.values, strings.TrimSpace(value))
		}
	}
	return n
}

// checkNeed refuses a path that no inventory has, and that would silence its policy for good.
func checkNeed(written string) error {
	t := reflect.TypeFor[facts.Inventory]()
	for _, name := range parseNeed(written).path {
		for t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if t.Kind() == reflect.Map {
			return nil // it may have any key
		}
		var fields []jsonField
		if t.Kind() == reflect.Struct {
			fields = jsonFields(t)
		}
		names := make([]string, len(fields))
		for i, field := range fields {
			names[i] = field.name
		}
		if err := nearest.Check("field", name, names); err != nil {
			return fmt.Errorf("needs %s: %w", written, err)
		}
		t = fields[slices.Index(names, name)].Type
	}
	return nil
}

// canFire says whether the facts meet one of a policy's needs, or it has none.
func (in input) canFire(policy finding.Policy) bool {
	return len(policy.Needs) == 0 || slices.ContainsFunc(policy.Needs, func(written string) bool {
		return parseNeed(written).metBy(reflect.ValueOf(in.inventory))
	})
}

// metBy reads the facts where they are, so that those that no policy needs are never converted.
func (n need) metBy(v reflect.Value) bool {
	switch kind := v.Kind(); {
	case !v.IsValid() || kind == reflect.Map && v.IsNil():
		return false
	case kind == reflect.Pointer || kind == reflect.Interface:
		return n.metBy(v.Elem())
	case kind == reflect.Slice:
		for i := range v.Len() {
			if n.metBy(v.Index(i)) {
				return true
			}
		}
		return false
	case len(n.path) > 0:
		return need{n.path[1:], n.values}.metBy(child(v, n.path[0]))
	case n.values == nil:
		return kind != reflect.Bool || v.Bool()
	}
	if v.Kind() == reflect.String {
		return slices.Contains(n.values, v.String())
	}
	return slices.Contains(n.values, spell(termOf(v).Value))
}

// child returns what JSON has under a key of v, or the zero Value.
func child(v reflect.Value, key string) reflect.Value {
	if v.Kind() == reflect.Map {
		return v.MapIndex(reflect.ValueOf(key).Convert(v.Type().Key()))
	}
	if v.Kind() == reflect.Struct {
		fields := jsonFields(v.Type())
		for i := range fields {
			if fields[i].name == key {
				return fields[i].in(v)
			}
		}
	}
	return reflect.Value{}
}
