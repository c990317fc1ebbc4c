package policies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// Options adjust one evaluation.
type Options struct {
	// Params override the policies' defaults, by policy ID and parameter name.
	Params map[string]map[string]any
	// Skip, if set, names the policies to leave out.
	Skip func(finding.Policy) bool
	// RepoOnly makes a finding outside the repository an error.
	RepoOnly bool
}

// Evaluate judges an inventory, and returns the findings worst first. A policy
// that fails, breaks the contract or overruns is an error, never a clean result.
func (c *Catalog) Evaluate(ctx context.Context, inventory *facts.Inventory, options Options) ([]finding.Finding, error) {
	input, err := ast.InterfaceToValue(inventory)
	if err != nil {
		return nil, fmt.Errorf("cannot hand the facts to the policies: %w", err)
	}
	compiler, err := c.compiler(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := withLimits(ctx, timeLimit, memoryLimit)
	defer cancel()
	run := evaluation{compiler: compiler, store: c.store(options.Params), input: ast.NewTerm(input), cache: topdown.NewVirtualCache()}
	var findings []finding.Finding
	for _, policy := range c.policies {
		if options.Skip != nil && options.Skip(policy) {
			continue
		}
		found, err := within(ctx, func() ([]finding.Finding, error) {
			members, err := run.query(ctx, findingsOf(c.declarations[policy.ID]))
			if err != nil {
				return nil, err
			}
			return decode(members, policy, options.RepoOnly)
		})
		if err != nil {
			return nil, c.blame(policy.ID, err)
		}
		if c.custom && !policy.Secret { // a hash of a secret's line would let anyone test guesses
			guessKeys(found, inventory.Files)
		}
		addFingerprints(found)
		findings = append(findings, found...)
	}
	finding.Sort(findings, c.policies)
	return findings, nil
}

// blame places an error on the expression that raised it, or else on the policy's package line.
func (c *Catalog) blame(id string, err error) error {
	if failure, ok := errors.AsType[*topdown.Error](err); ok && failure.Location != nil {
		return fmt.Errorf("%s: policy %s failed: %s", failure.Location, id, failure.Message)
	}
	return fmt.Errorf("%s: policy %s failed: %w", c.declarations[id].Location, id, err)
}

func findingsOf(pkg *ast.Package) ast.Ref { return pkg.Path.Append(ast.StringTerm("findings")) }

// params is the value of data.agy.params.
func (c *Catalog) params(overrides map[string]map[string]any) map[string]any {
	params := map[string]any{}
	for _, policy := range c.policies {
		values := map[string]any{}
		maps.Copy(values, policy.Params)
		maps.Copy(values, overrides[policy.ID])
		params[policy.ID] = values
	}
	return params
}

func (c *Catalog) store(overrides map[string]map[string]any) storage.Store {
	data := map[string]any{"agy": map[string]any{"params": c.params(overrides)}}
	return inmem.NewFromObjectWithOpts(data, inmem.OptReturnASTValuesOnRead(true))
}

// evaluation asks the policies one at a time, so that an overrun can name its
// policy. They share one cache, so a helper rule is still computed only once.
type evaluation struct {
	compiler *ast.Compiler
	store    storage.Store
	input    *ast.Term
	cache    topdown.VirtualCache
}

// query returns the value of a rule, or nil if it has none.
func (e evaluation) query(ctx context.Context, rule ast.Ref) (ast.Value, error) {
	const result = ast.Var("result")
	var value ast.Value
	stop := topdown.NewCancel()
	defer context.AfterFunc(ctx, stop.Cancel)()
	err := storage.Txn(ctx, e.store, storage.TransactionParams{}, func(txn storage.Transaction) error {
		return topdown.NewQuery(ast.NewBody(ast.Equality.Expr(ast.NewTerm(result), ast.NewTerm(rule)))).
			WithCompiler(e.compiler).WithStore(e.store).WithTransaction(txn).WithInput(e.input).
			WithVirtualCache(&boundedCache{VirtualCache: e.cache}).WithCancel(stop).WithStrictBuiltinErrors(true).
			Iter(ctx, func(bindings topdown.QueryResult) error {
				value = bindings[result].Value
				return nil
			})
	})
	return value, cmp.Or(context.Cause(ctx), err)
}
