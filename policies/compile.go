package policies

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// provenStages are left out for the built-in policies. The tests put those through every check, and show that
// the stages would change no rule. The safety check alone is a fifth of the time to compile; see BenchmarkStart.
var provenStages = []ast.StageID{
	ast.StageCheckTypes, ast.StageCheckVoidCalls, ast.StageCheckRuleConflicts, ast.StageCheckRecursion, ast.StageSetGraph,
	ast.StageCheckSafetyRuleHeads, ast.StageCheckSafetyRuleBodies, ast.StageCheckUndefinedFuncs, ast.StageCheckUnsafeBuiltins,
	ast.StageCheckDeprecatedBuiltins, ast.StageBuildRequiredCapabilities, ast.StageRewritePrintCalls, ast.StageParseMetadataBlocks,
	ast.StageSetAnnotationSet, ast.StageRewriteRegoMetadataCalls,
}

func (c *Catalog) compileBuiltin(policies []finding.Policy) (program, error) {
	modules, err := c.modulesOf(policies)
	if err != nil {
		return program{}, err
	}
	dropUnused(modules)
	compiler := ast.NewCompiler().WithCapabilities(capabilities()).WithSkipStages(provenStages...)
	if compiler.Compile(modules); compiler.Failed() {
		return program{}, readable(compiler.Errors)
	}
	return newProgram(compiler), nil
}

// compileChecked compiles all of a catalog that was parsed whole, with every check.
func (c *Catalog) compileChecked() (program, error) {
	compiler, err := newCompiler()
	if err != nil {
		return program{}, err
	}
	if compiler.Compile(c.modules); compiler.Failed() {
		return program{}, readable(compiler.Errors)
	}
	return newProgram(compiler), c.checkReferences(compiler, c.policies...)
}

// newCompiler returns a strict compiler that checks input against its schema.
func newCompiler() (*ast.Compiler, error) {
	text, err := InputSchema()
	if err != nil {
		return nil, err
	}
	var schema any
	if err := json.Unmarshal(text, &schema); err != nil {
		return nil, fmt.Errorf("input schema: %w", err)
	}
	schemas := ast.NewSchemaSet()
	schemas.Put(ast.SchemaRootRef, schema)
	return ast.NewCompiler().WithCapabilities(capabilities()).WithSchemas(schemas).WithStrict(true), nil
}

// capabilities give a policy no network, file, clock or environment. OPA marks
// the functions that reach one as nondeterministic, except for certificate checks,
// which read the clock.
var capabilities = sync.OnceValue(func() *ast.Capabilities {
	allowed := ast.CapabilitiesForThisVersion()
	allowed.Builtins = slices.DeleteFunc(allowed.Builtins, func(builtin *ast.Builtin) bool {
		return builtin.IsNondeterministic() || strings.HasPrefix(builtin.Name, "crypto.x509.parse_and_verify")
	})
	allowed.AllowNet = []string{} // nil would allow every host
	return allowed
})

// InputSchema returns the JSON Schema of the facts that policies get as input.
func InputSchema() ([]byte, error) {
	schema, err := jsonschema.For[facts.Inventory](nil)
	if err != nil {
		return nil, fmt.Errorf("input schema: %w", err)
	}
	forbidNull(schema)
	return json.MarshalIndent(schema, "", "  ")
}

// forbidNull undoes the library's view of slices and pointers: an unknown fact is absent, never null.
func forbidNull(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if types := slices.DeleteFunc(schema.Types, func(t string) bool { return t == "null" }); len(types) == 1 {
		schema.Type, schema.Types = types[0], nil
	}
	for _, property := range schema.Properties {
		forbidNull(property)
	}
	forbidNull(schema.Items)
	forbidNull(schema.AdditionalProperties)
}
