package policies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"
	"golang.org/x/sync/errgroup"

	"agy-audit/internal/selfcheck"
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
	in := newInput(inventory)
	var due, unmet []finding.Policy
	for _, policy := range c.policies {
		switch {
		case options.Skip != nil && options.Skip(policy):
		case in.canFire(policy):
			due = append(due, policy)
		default:
			unmet = append(unmet, policy)
		}
	}
	findings, err := c.run(ctx, due, in, options)
	// Wrong needs would silence a policy. The tests check those of the built-in policies, and each scan a team's.
	if err == nil && (c.custom || selfcheck.Needs) {
		err = c.checkSilent(ctx, unmet, in, options)
	}
	if err != nil {
		return nil, err
	}
	finding.Sort(findings, c.policies)
	return findings, nil
}

func (c *Catalog) checkSilent(ctx context.Context, policies []finding.Policy, in input, options Options) error {
	found, err := c.run(ctx, policies, in, options)
	if len(found) > 0 {
		return c.blame(found[0].Policy, errors.New(`it fires though the facts meet none of its "needs"`))
	}
	return err
}

// run evaluates some policies side by side, on the facts that they read.
func (c *Catalog) run(ctx context.Context, policies []finding.Policy, in input, options Options) ([]finding.Finding, error) {
	programs, err := c.prepare(ctx, policies)
	if err != nil {
		return nil, err
	}
	if in, err = c.narrow(in, policies); err != nil {
		return nil, err
	}
	read := ast.NewTerm(in.with(func(name string) bool {
		return slices.ContainsFunc(programs, func(p program) bool { return p.reads[name] || p.reads[""] })
	}))
	ctx, cancel := withLimits(ctx, timeLimit, memoryLimit)
	defer cancel()
	// A team's policies run one at a time, so that the one that overruns is the one that is named.
	count := workers()
	if c.custom {
		count = 1
	}
	idle, store := make(chan evaluation, count), c.store(options.Params)
	for range count {
		idle <- evaluation{store: store, input: read, cache: topdown.NewVirtualCache()}
	}
	found := make([][]finding.Finding, len(policies))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(count)
	for i, policy := range policies {
		group.Go(func() (err error) {
			worker := <-idle
			defer func() { idle <- worker }()
			worker.compiler = programs[i].compiler
			found[i], err = c.judge(ctx, worker, policy, in, options.RepoOnly)
			if c.custom && !policy.Secret { // a hash of a secret's line would let anyone test guesses
				guessKeys(found[i], in.inventory.Files)
			}
			if addFingerprints(found[i]); !c.custom {
				nameLinks(found[i], in.inventory.Files)
			}
			finding.Sort(found[i], nil) // while there is a core for each policy, which leaves little to the sort of all
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(found...), nil
}

// judge runs one policy. Once ctx has ended it starts none, as the last may still be using the worker's cache.
func (c *Catalog) judge(ctx context.Context, worker evaluation, policy finding.Policy, in input, repoOnly bool) ([]finding.Finding, error) {
	found, err := within(ctx, func() ([]finding.Finding, error) {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		members, err := worker.query(ctx, findingsOf(c.declarations[policy.ID]))
		if err != nil {
			return nil, err
		}
		return decode(members, policy, in.inventory.Conversations, repoOnly)
	})
	if err != nil {
		return nil, c.blame(policy.ID, err)
	}
	return found, nil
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

// evaluation asks policies one at a time. They share its cache, so a helper rule is computed only once.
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
