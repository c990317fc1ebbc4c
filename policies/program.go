package policies

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/policies/finding"
	"agy-audit/scanner/facts"
)

// program is some policies that were compiled together, with the libraries that they import.
type program struct {
	compiler *ast.Compiler
	// reads holds the top-level facts that its code names, and "" if it takes the input whole.
	reads map[string]bool
}

// smallestBatch keeps a few policies together, since each batch compiles the shared libraries anew.
const smallestBatch = 4

// Compile checks a team's policies and prepares them. Of the built-in ones it prepares those that
// run whatever the facts are. Evaluate prepares what it lacks; calling this early lets the work overlap a scan.
func (c *Catalog) Compile(ctx context.Context) error {
	_, err := c.prepare(ctx, slices.DeleteFunc(c.Policies(), func(p finding.Policy) bool { return !c.custom && len(p.Needs) > 0 }))
	return err
}

// Expect starts to prepare the policies that facts like these would need, and does not wait for them.
// It leaves the scan a core.
func (c *Catalog) Expect(likely *facts.Inventory) {
	in := newInput(likely)
	c.startCompiling(slices.DeleteFunc(c.Policies(), func(p finding.Policy) bool { return !in.canFire(p) }), max(1, workers()-1))
}

// prepare returns the program of each policy. It holds compilation to the limits, since a few lines can make type checks explode.
func (c *Catalog) prepare(ctx context.Context, policies []finding.Policy) ([]program, error) {
	ctx, cancel := withLimits(ctx, timeLimit, memoryLimit)
	defer cancel()
	programs, err := within(ctx, func() ([]program, error) {
		programs := make([]program, len(policies))
		for i, wait := range c.startCompiling(policies, workers()) {
			var err error
			if programs[i], err = wait(); err != nil {
				return nil, err
			}
		}
		return programs, nil
	})
	if err != nil && errors.Is(err, context.Cause(ctx)) {
		return nil, fmt.Errorf("cannot compile %s: %w", c.name, err)
	}
	return programs, err
}

// startCompiling shares the policies that have no program yet among some cores, and returns a way to wait for each.
func (c *Catalog) startCompiling(policies []finding.Policy, cores int) []func() (program, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	waiting := slices.DeleteFunc(slices.Clone(policies), func(p finding.Policy) bool { return c.programs[p.ID] != nil })
	for batch := range slices.Chunk(waiting, max(smallestBatch, (len(waiting)+cores-1)/cores)) {
		wait := sync.OnceValues(func() (program, error) { return c.compileBuiltin(batch) })
		for _, policy := range batch {
			c.programs[policy.ID] = wait
		}
		go wait() //nolint:errcheck // Whoever waits gets the error.
	}
	waits := make([]func() (program, error), len(policies))
	for i, policy := range policies {
		waits[i] = c.programs[policy.ID]
	}
	return waits
}

// workers is few, because each compiles and computes the shared rules for itself.
func workers() int { return min(runtime.GOMAXPROCS(0), 4) }

// modulesOf parses some built-in policies, and the libraries that they import.
func (c *Catalog) modulesOf(policies []finding.Policy) (map[string]*ast.Module, error) {
	var packages []ast.Ref
	for _, policy := range policies {
		packages = append(packages, c.declarations[policy.ID].Path)
	}
	modules := map[string]*ast.Module{}
	for i := 0; i < len(packages); i++ {
		for name, header := range c.modules {
			if modules[name] != nil || !header.Package.Path.Equal(packages[i]) {
				continue
			}
			module, err := c.bodies[name]()
			if err != nil {
				return nil, readable(err)
			}
			modules[name] = module
			for _, imported := range module.Imports {
				packages = append(packages, imported.Path.Value.(ast.Ref))
			}
		}
	}
	return modules, nil
}

func newProgram(compiler *ast.Compiler) program {
	reads := map[string]bool{}
	for _, module := range compiler.Modules {
		ast.WalkRefs(module, func(ref ast.Ref) bool {
			if ref.HasPrefix(ast.InputRootRef) {
				name, _ := ref[min(1, len(ref)-1)].Value.(ast.String)
				reads[string(name)] = true
			}
			return false
		})
	}
	return program{compiler: compiler, reads: reads}
}
