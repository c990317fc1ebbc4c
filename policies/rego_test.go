package policies

import (
	"fmt"
	"os"
	"path"
	"slices"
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
	rego := []byte(pkg.String())
	for _, written := range policy.Needs {
		n, condition := parseNeed(written), "not value in {false, []}"
		if n.values != nil {
			condition = fmt.Sprintf(`$"{value}" in split(%q, "|")`, strings.Join(n.values, "|"))
		}
		rego = fmt.Appendf(rego, "\nneeds_are_met if { walk(input, [path, value]); concat(`.`, [key | some key in path; is_string(key)]) == %q; %s }",
			strings.Join(n.path, "."), condition)
	}
	guard, err := source{name: policy.ID + " needs", rego: string(rego)}.parse(false)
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
// It runs one only if its needs are met, so they must name each kind of fact that it reads.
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
			for _, fact := range factsRead(compiler, findingsOf(catalog.declarations[policy.ID])) {
				names := func(written string) bool {
					return strings.HasPrefix(strings.Join(parseNeed(written).path, ".")+".", fact+".")
				}
				mustName := len(policy.Needs) > 0 || fact == "conversations" // or it would not get their fields
				if mustName && !slices.Contains(background, fact) && !slices.ContainsFunc(policy.Needs, names) {
					t.Errorf("it reads input.%s, which may make it fire: add that to its needs", fact)
				}
			}
		})
	}
}

// background holds the facts that a clean repository has too, and that policies look things up in.
var background = []string{"today", "scopes", "only", "workspace.git", "workspace.name", "workspace.start", "agents", "files", "contexts", "path_counts"}

// factsRead lists the parts of the input that a rule reads, by itself or through others, down to the first array.
func factsRead(compiler *ast.Compiler, ref ast.Ref) (read []string) {
	rules := compiler.GetRulesWithPrefix(ref)
	for i := 0; i < len(rules); i++ {
		ast.WalkRefs(rules[i], func(ref ast.Ref) bool {
			if ref.HasPrefix(ast.InputRootRef) {
				read = append(read, strings.TrimPrefix(ref.StringPrefix().String(), "input."))
			} else if ref.HasPrefix(ast.DefaultRootRef) {
				for _, rule := range compiler.GetRulesDynamicWithOpts(ref, ast.RulesOptions{}) {
					if !slices.Contains(rules, rule) {
						rules = append(rules, rule)
					}
				}
			}
			return false
		})
	}
	return read
}
