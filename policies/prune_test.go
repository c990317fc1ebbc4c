package policies

import (
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/policies/finding"
)

// A reference to a rule that was dropped would be no error: the policy would only fall silent.
func TestEachPolicyKeepsTheLibraryRulesThatItNames(t *testing.T) {
	catalog, err := loadBuiltin()
	if err != nil {
		t.Fatal(err)
	}
	for _, policy := range catalog.policies {
		compiled, err := catalog.compileBuiltin([]finding.Policy{policy})
		if err != nil {
			t.Fatalf("%s: %v", policy.ID, err)
		}
		for _, module := range compiled.compiler.Modules {
			for _, rule := range module.Rules {
				ast.WalkRefs(rule, func(ref ast.Ref) bool {
					if ref.HasPrefix(libraries) && len(compiled.compiler.GetRules(ref.GroundPrefix())) == 0 {
						t.Errorf("%s lacks %s", policy.ID, ref)
					}
					return false
				})
			}
		}
	}
}
