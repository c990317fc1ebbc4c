package policies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/tester"
)

// TestResult is the outcome of one Rego test.
type TestResult struct {
	Name string
	File string
	Line int
	// Skipped is true for a test whose name starts with todo_.
	Skipped bool
	// Err is nil unless the test failed.
	Err error
	// Output is what the test printed.
	Output string
}

// test runs the catalog's Rego tests, with the default parameters loaded.
func (c *Catalog) test(ctx context.Context) ([]TestResult, error) {
	compiler, err := newCompiler()
	if err != nil {
		return nil, err
	}
	store := c.store(nil)
	runner := tester.NewRunner().SetCompiler(compiler.WithEnablePrintStatements(true)).SetStore(store).SetModules(c.modules).
		StrictBuiltinErrors(true).CapturePrintOutput(true).SetTimeout(timeLimit)
	var results []TestResult
	err = storage.Txn(ctx, store, storage.TransactionParams{}, func(txn storage.Transaction) error {
		outcomes, err := runner.RunTests(ctx, txn)
		if err != nil {
			return readable(err)
		}
		for outcome := range outcomes {
			results = append(results, testResult(outcome))
		}
		return ctx.Err()
	})
	slices.SortFunc(results, func(a, b TestResult) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return results, err
}

func testResult(outcome *tester.Result) TestResult {
	result := TestResult{
		Name: outcome.Name, File: outcome.Location.File, Line: outcome.Location.Row,
		Skipped: outcome.Skip, Err: outcome.Error, Output: string(outcome.Output),
	}
	if outcome.Fail && result.Err == nil {
		result.Err = errors.New("the test does not hold")
		for name, sub := range outcome.SubResults.Iter {
			if sub.Fail && len(sub.SubResults) == 0 {
				result.Err = fmt.Errorf("%w, for case %q", result.Err, name)
			}
		}
	}
	return result
}
