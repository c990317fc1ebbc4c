package policies

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

var libraries = ast.Ref{ast.DefaultRootDocument, ast.StringTerm("agy"), ast.StringTerm("lib")}

// dropUnused takes from the libraries among some modules each rule that the others cannot reach, so that it is
// not compiled. It goes by names alone, and so may keep a rule too many, but never one too few.
func dropUnused(modules map[string]*ast.Module) {
	var reached []*ast.Rule
	unreached := map[string][]*ast.Rule{}
	for _, module := range modules {
		for _, rule := range module.Rules {
			if module.Package.Path.HasPrefix(libraries) {
				unreached[ruleName(rule)] = append(unreached[ruleName(rule)], rule)
			} else {
				reached = append(reached, rule)
			}
		}
	}
	for i := 0; i < len(reached); i++ { // the list grows
		ast.WalkTerms(reached[i], func(term *ast.Term) bool {
			name := nameOf(term)
			reached = append(reached, unreached[name]...)
			delete(unreached, name)
			return false
		})
	}
	for file, module := range modules {
		if module.Package.Path.HasPrefix(libraries) {
			pruned := *module // other batches share the original
			pruned.Rules = slices.DeleteFunc(slices.Clone(module.Rules), func(rule *ast.Rule) bool { return unreached[ruleName(rule)] != nil })
			modules[file] = &pruned
		}
	}
}

func ruleName(rule *ast.Rule) string { return nameOf(rule.Head.Ref()[0]) }

// nameOf returns the name in a variable or in one step of a reference, or "".
func nameOf(term *ast.Term) string {
	switch value := term.Value.(type) {
	case ast.Var:
		return string(value)
	case ast.String:
		return string(value)
	}
	return ""
}
