package policies

import (
	"os"
	"path"
	"testing"

	"agy-audit/policies/finding"
)

// TestRego runs the Rego tests of the built-in policies. One policy's alone: -run TestRego/<id>.
func TestRego(t *testing.T) {
	sources, err := readSources(os.DirFS("."), "")
	if err != nil {
		t.Fatal(err)
	}
	catalog, err := newCatalog(sources, false)
	if err != nil {
		t.Fatal(err)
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

// A scan compiles the built-in policies without checks, and with only the libraries that they import.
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
