package policies

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

const timeLimit = 30 * time.Second

// Options adjust one evaluation.
type Options struct {
	// Params override the policies' defaults, by policy ID and parameter name.
	Params map[string]map[string]any
	// Skip, if set, names the policies to leave out.
	Skip func(finding.Policy) bool
}

// Evaluate judges an inventory, and returns the findings worst first. A policy
// that fails, breaks the contract or overruns is an error, never a clean result.
func (c *Catalog) Evaluate(ctx context.Context, inventory *facts.Inventory, options Options) ([]finding.Finding, error) {
	compiler, err := c.compiled()
	if err != nil {
		return nil, err
	}
	input, err := ast.InterfaceToValue(inventory)
	if err != nil {
		return nil, fmt.Errorf("cannot hand the facts to the policies: %w", err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, fmt.Errorf("evaluation took more than %v", timeLimit))
	defer cancel()
	run := evaluation{compiler: compiler, store: c.store(options.Params), input: ast.NewTerm(input), cache: topdown.NewVirtualCache()}
	var findings []finding.Finding
	for _, policy := range c.policies {
		if options.Skip != nil && options.Skip(policy) {
			continue
		}
		pkg := c.packages[policy.ID]
		members, err := run.findings(ctx, pkg)
		if err != nil {
			return nil, fmt.Errorf("%s: policy %s: %w", pkg.Location, policy.ID, err)
		}
		found, err := decode(members, policy)
		if err != nil {
			return nil, fmt.Errorf("%s: policy %s: %w", pkg.Location, policy.ID, err)
		}
		findings = append(findings, found...)
	}
	finding.Sort(findings, c.policies)
	return findings, nil
}

// store holds data.agy.params.
func (c *Catalog) store(overrides map[string]map[string]any) storage.Store {
	params := map[string]any{}
	for _, policy := range c.policies {
		values := map[string]any{}
		maps.Copy(values, policy.Params)
		maps.Copy(values, overrides[policy.ID])
		params[policy.ID] = values
	}
	return inmem.NewFromObjectWithOpts(map[string]any{"agy": map[string]any{"params": params}}, inmem.OptReturnASTValuesOnRead(true))
}

// evaluation asks the policies one at a time, so that a failure can name its
// policy. They share one cache, so a helper rule is still computed only once.
type evaluation struct {
	compiler *ast.Compiler
	store    storage.Store
	input    *ast.Term
	cache    topdown.VirtualCache
}

// findings returns the value of a package's rule "findings".
func (e evaluation) findings(ctx context.Context, pkg *ast.Package) (ast.Value, error) {
	const result = ast.Var("result")
	stop := topdown.NewCancel()
	defer context.AfterFunc(ctx, stop.Cancel)()
	var value ast.Value
	err := storage.Txn(ctx, e.store, storage.TransactionParams{}, func(txn storage.Transaction) error {
		query := ast.NewBody(ast.Equality.Expr(ast.NewTerm(result), ast.NewTerm(pkg.Path.Append(ast.StringTerm("findings")))))
		return topdown.NewQuery(query).WithCompiler(e.compiler).WithStore(e.store).WithTransaction(txn).
			WithInput(e.input).WithVirtualCache(e.cache).WithCancel(stop).WithStrictBuiltinErrors(true).
			Iter(ctx, func(bindings topdown.QueryResult) error {
				value = bindings[result].Value
				return nil
			})
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return value, err
}
