package policies

import (
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/policies/finding"
)

// TestRego runs the Rego tests of the built-in policies. One policy's alone: -run TestRego/<id>.
// As in a scan, a policy gives no finding unless the input meets its needs.
func TestRego(t *testing.T) {
	sources, err := readSources(os.DirFS("."), "")
	if err != nil {
		t.Fatal(err)
	}
	catalog, err := newCatalog(sources, false)
	if err != nil {
		t.Fatal(err)
	}
	for _, policy := range catalog.policies {
		holdToNeeds(t, catalog, policy)
	}
	results, err := catalog.test(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range results {
		t.Run(path.Base(path.Dir(result.File))+"/"+result.Name, func(t *testing.T) {
			if result.Err != nil || result.Skipped {
				t.Errorf("%s:%d: %v\n%s", result.File, result.Line, result.Err, result.Output)
			}
		})
	}
}

// holdToNeeds makes the needs a condition of each of a policy's rules for "findings".
func holdToNeeds(t *testing.T, catalog *Catalog, policy finding.Policy) {
	t.Helper()
	if len(policy.Needs) == 0 {
		return
	}
	pkg := catalog.declarations[policy.ID]
	rego := pkg.String()
	for _, written := range policy.Needs {
		n, condition := parseNeed(written), "not value in {false, []}"
		if n.values != nil {
			condition = fmt.Sprintf(`$"{value}" in split(%q, "|")`, strings.Join(n.values, "|"))
		}
		rego += fmt.Sprintf("\nneeds_are_met if { walk(input, [path, value]); concat(`.`, [key | some key in path; is_string(key)]) == %q; %s }",
			strings.Join(n.path, "."), condition)
	}
	guard, err := source{name: policy.ID + " needs", rego: rego}.parse(false)
	if err != nil {
		t.Fatal(err)
	}
	catalog.modules[policy.ID+" needs"] = guard
	for _, rule := range catalog.modules[pkg.Location.File].Rules {
		if rule.Head.Ref().String() == "findings" {
			rule.Body.Append(ast.MustParseExpr("needs_are_met"))
		}
	}
}

// A scan compiles the built-in policies without the schema, and with only the libraries that they import.
func TestBuiltinPoliciesPassEveryCheck(t *testing.T) {
	catalog, err := Builtin()
	if err != nil {
		t.Fatal(err)
	}
	for _, policy := range catalog.policies {
		t.Run(policy.ID, func(t *testing.T) {
			modules, err := catalog.modulesOf([]finding.Policy{policy})
			if err != nil {
				t.Fatal(err)
			}
			compiler, err := newCompiler()
			if err != nil {
				t.Fatal(err)
			}
			if compiler.Compile(modules); compiler.Failed() {
				t.Fatal(readable(compiler.Errors))
			}
			if err := catalog.checkReferences(compiler, policy); err != nil {
				t.Error(err)
			}
		})
	}
}
