package policies

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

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
		n := parseNeed(written)
		return n.metBy(in.with(func(name string) bool { return name == n.path[0] }))
	})
}

func (n need) metBy(value ast.Value) bool {
	switch value := value.(type) {
	case ast.Null:
		return false
	case *ast.Array:
		return value.Until(func(item *ast.Term) bool { return n.metBy(item.Value) })
	case ast.Object:
		if len(n.path) > 0 {
			child := value.Get(ast.StringTerm(n.path[0]))
			return child != nil && need{n.path[1:], n.values}.metBy(child.Value)
		}
	}
	if n.values == nil {
		return len(n.path) == 0 && value != ast.Boolean(false)
	}
	return len(n.path) == 0 && slices.Contains(n.values, spell(value))
}
