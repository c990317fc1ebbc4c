package policies

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/scanner/facts"
)

// Compile checks the policies and prepares them. Evaluate does so too when
// needed; calling this early lets the work overlap a scan.
func (c *Catalog) Compile(ctx context.Context) error {
	_, err := c.compiler(ctx)
	return err
}

// compiler holds compilation to the limits, since a few lines can make type checks explode.
func (c *Catalog) compiler(ctx context.Context) (*ast.Compiler, error) {
	ctx, cancel := withLimits(ctx, timeLimit, memoryLimit)
	defer cancel()
	compiler, err := within(ctx, c.compiled)
	if err != nil && errors.Is(err, context.Cause(ctx)) {
		return nil, fmt.Errorf("cannot compile %s: %w", c.name, err)
	}
	return compiler, err
}

func (c *Catalog) compile() (*ast.Compiler, error) {
	if c.custom {
		return c.compileChecked()
	}
	// The tests put the built-in policies through every check. Repeating the checks
	// on each run could find nothing, and would take half the compile time. Nor do they
	// use print, with or rego.metadata outside their tests.
	compiler := ast.NewCompiler().WithCapabilities(capabilities()).WithSkipStages(
		ast.StageCheckTypes, ast.StageCheckVoidCalls, ast.StageCheckRuleConflicts, ast.StageCheckUndefinedFuncs,
		ast.StageCheckRecursion, ast.StageSetGraph, ast.StageBuildRequiredCapabilities, ast.StageCheckSafetyRuleHeads,
		ast.StageCheckUnsafeBuiltins, ast.StageCheckDeprecatedBuiltins, ast.StageRewritePrintCalls, ast.StageRewriteWithValues,
		ast.StageParseMetadataBlocks, ast.StageSetAnnotationSet, ast.StageRewriteRegoMetadataCalls)
	if compiler.Compile(c.modules); compiler.Failed() {
		return nil, readable(compiler.Errors)
	}
	return compiler, nil
}

func (c *Catalog) compileChecked() (*ast.Compiler, error) {
	compiler, err := newCompiler()
	if err != nil {
		return nil, err
	}
	if compiler.Compile(c.modules); compiler.Failed() {
		return nil, readable(compiler.Errors)
	}
	return compiler, c.checkReferences(compiler)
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
