package policies

import (
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
)

// OPA's safety check also reorders a body that uses a variable before it is bound. Without that stage, such a rule would go wrong.
func TestTheSkippedStagesWouldChangeNoRule(t *testing.T) {
	catalog, err := loadBuiltin()
	if err != nil {
		t.Fatal(err)
	}
	modules, err := catalog.modulesOf(catalog.policies)
	if err != nil {
		t.Fatal(err)
	}
	full, quick := ast.NewCompiler(), ast.NewCompiler().WithSkipStages(provenStages...)
	for _, compiler := range []*ast.Compiler{full, quick} {
		if compiler.Compile(modules); compiler.Failed() {
			t.Fatal(compiler.Errors)
		}
	}
	for name, module := range full.Modules {
		for i, want := range module.Rules {
			if got := quick.Modules[name].Rules[i]; got.String() != want.String() {
				t.Errorf("%s: bind each variable before its use. A scan would run\n%s\nin place of\n%s", want.Location, got, want)
			}
		}
	}
}
