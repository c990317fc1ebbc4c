package policies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/internal/lazy"
	"agy-audit/internal/nearest"
	"agy-audit/policies/finding"
)

var (
	helpersRoot = ast.MustParseRef("data.agy.custom")
	paramsRoot  = ast.MustParseRef("data.agy.params")
	validID     = lazy.Regexp(`^[a-z][a-z0-9_-]*$`)
)

// Folder holds custom policies.
type Folder struct {
	// Name is the folder's path, as messages show it.
	Name string
	FS   fs.FS
}

// Custom loads the policies in some folders as one catalog. They may not reuse
// an ID of the other catalogs.
func Custom(folders []Folder, others ...*Catalog) (*Catalog, error) {
	sources, err := readFolders(folders)
	if err != nil {
		return nil, err
	}
	return newCustom(slices.DeleteFunc(sources, source.isTest), others)
}

// Test runs the Rego tests in a folder of custom policies, which must keep the
// same contract as in a scan. A failed test is a result, not an error.
func Test(ctx context.Context, folder Folder) ([]TestResult, error) {
	builtin, err := Builtin()
	if err != nil {
		return nil, err
	}
	sources, err := readFolders([]Folder{folder})
	if err != nil {
		return nil, err
	}
	// A test file could supply a rule that is missing in a scan, so compile without them first.
	catalog, err := newCustom(slices.DeleteFunc(slices.Clone(sources), source.isTest), []*Catalog{builtin})
	if err != nil {
		return nil, err
	}
	if err := catalog.Compile(ctx); err != nil {
		return nil, err
	}
	if catalog, err = newCustom(sources, nil); err != nil {
		return nil, err
	}
	ctx, cancel := withLimits(ctx, suiteLimit, memoryLimit)
	defer cancel()
	results, err := within(ctx, func() ([]TestResult, error) { return catalog.test(ctx) })
	if cause := context.Cause(ctx); cause != nil {
		return nil, fmt.Errorf("cannot test %s: %w", folder.Name, cause)
	}
	return results, err
}

func readFolders(folders []Folder) ([]source, error) {
	var all []source
	for _, folder := range folders {
		sources, err := readSources(folder.FS, folder.Name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(sources, func(s source) bool { return !s.isTest() }) {
			return nil, fmt.Errorf("%s holds no policy: there is no .rego file in it, other than tests", folder.Name)
		}
		all = append(all, sources...)
	}
	return all, nil
}

func newCustom(sources []source, others []*Catalog) (*Catalog, error) {
	c, err := newCatalog(sources, true)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, s := range sources {
		names = append(names, s.name)
		module := c.modules[s.name]
		for _, annotations := range module.Annotations {
			if len(annotations.Schemas) > 0 {
				return nil, fmt.Errorf(`%s: METADATA may not have "schemas", which could load files or addresses; input is always checked`, annotations.Location)
			}
		}
		if err := c.checkPackage(module.Package, others); err != nil && !s.isTest() {
			return nil, fmt.Errorf("%s: %w", module.Package.Location, err)
		}
	}
	if len(c.policies) == 0 {
		return nil, fmt.Errorf(`%s is a helper, and no file beside it has a package agy.policies["<id>"]`, sources[0].name)
	}
	c.name = strings.Join(names, ", ")
	// A team's policies are compiled as one, so that a mistake shows whether or not its policy is due.
	whole := sync.OnceValues(c.compileChecked)
	for _, policy := range c.policies {
		c.programs[policy.ID] = whole
	}
	return c, nil
}

func (c *Catalog) checkPackage(pkg *ast.Package, others []*Catalog) error {
	id, isPolicy := policyID(pkg)
	_, declared := c.declarations[id]
	switch {
	case pkg.Path.HasPrefix(helpersRoot):
		return nil
	case !isPolicy:
		return fmt.Errorf(`%s is not allowed: a policy is agy.policies["<id>"], and a helper lies under agy.custom`, pkg)
	case !validID().MatchString(id):
		return fmt.Errorf("the ID %q must be in lower case, with only letters, digits, - and _", id)
	case slices.ContainsFunc(others, func(other *Catalog) bool { return other.declarations[id] != nil }):
		return fmt.Errorf("the ID %q is taken: choose another", id)
	case !declared:
		return errors.New(`a policy needs a "# METADATA" block, with its title and severity, right above "package"`)
	}
	return nil
}

// checkReferences finds what Rego would leave undefined without a word, so that
// the policy would never fire: a missing "findings", or a misspelt name under data.
func (c *Catalog) checkReferences(compiler *ast.Compiler, policies ...finding.Policy) error {
	for _, policy := range policies {
		pkg := c.declarations[policy.ID]
		if len(compiler.GetRulesWithPrefix(findingsOf(pkg))) == 0 {
			return fmt.Errorf(`%s: policy %s has no rule "findings"`, pkg.Location, policy.ID)
		}
	}
	var failure error
	for _, name := range slices.Sorted(maps.Keys(compiler.Modules)) {
		for _, rule := range compiler.Modules[name].Rules {
			ast.WalkTerms(rule, func(term *ast.Term) bool {
				if ref, ok := term.Value.(ast.Ref); ok && failure == nil && ref.HasPrefix(ast.DefaultRootRef) {
					if err := c.checkReference(compiler, ref); err != nil {
						failure = fmt.Errorf("%s: %w", cmp.Or(term.Location, rule.Location), err)
					}
				}
				return failure != nil
			})
		}
	}
	return failure
}

func (c *Catalog) checkReference(compiler *ast.Compiler, ref ast.Ref) error {
	if !ref.HasPrefix(paramsRoot) {
		if len(compiler.GetRulesDynamicWithOpts(ref, ast.RulesOptions{})) == 0 {
			return fmt.Errorf("%v is not defined: data holds only agy.params and your own packages", ref.ConstantPrefix())
		}
		return nil
	}
	known, what := any(c.params(nil)), "policy"
	for _, term := range ref[len(paramsRoot):] {
		name, isName := term.Value.(ast.String)
		object, isObject := known.(map[string]any)
		if !isName || !isObject {
			break
		}
		if err := nearest.Check(what, string(name), slices.Sorted(maps.Keys(object))); err != nil {
			return err
		}
		known, what = object[string(name)], "parameter"
	}
	return nil
}
