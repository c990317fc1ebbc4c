// Package policies judges facts with Rego: the policies built into the program,
// and a team's own under the same contract.
package policies

import (
	"cmp"
	"embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"agy-audit/policies/finding"
)

//go:embed lib/*.rego */*/policy.rego */*/doc.md
var embedded embed.FS

const (
	// FamilyCleanup holds the housekeeping policies, which a plain scan leaves out.
	FamilyCleanup = "cleanup"
	// familyCustom holds every policy that is not built in.
	familyCustom = "custom"
)

// families are in the order in which their findings matter.
var families = []string{"privacy", "loading", "budget", "stale", "scope", "proposal", "skill", FamilyCleanup, familyCustom}

// Catalog is a set of policies that are compiled together. Catalogs cannot see
// or alter each other. It is safe for concurrent use.
type Catalog struct {
	// name stands for all its files, in an error that has no line.
	name     string
	policies []finding.Policy
	// declarations holds where each policy is declared, by ID.
	declarations map[string]*ast.Package
	modules      map[string]*ast.Module
	custom       bool
	compiled     func() (*ast.Compiler, error)
}

// Builtin returns the policies that ship with the program.
func Builtin() (*Catalog, error) { return builtin() }

var builtin = sync.OnceValues(func() (*Catalog, error) {
	sources, err := readSources(embedded, "")
	if err != nil {
		return nil, err
	}
	return newCatalog(slices.DeleteFunc(sources, source.isTest), false)
})

// Policies lists the catalog's policies by family, then by ID.
func (c *Catalog) Policies() []finding.Policy { return slices.Clone(c.policies) }

func newCatalog(sources []source, custom bool) (*Catalog, error) {
	modules, err := parse(sources)
	if err != nil {
		return nil, err
	}
	c := &Catalog{name: "the built-in policies", declarations: map[string]*ast.Package{}, modules: map[string]*ast.Module{}, custom: custom}
	c.compiled = sync.OnceValues(c.compile)
	neighbours := map[string]int{}
	for i, module := range modules {
		c.modules[sources[i].name] = module
		if declares(module, sources[i]) {
			neighbours[path.Dir(sources[i].name)]++
		}
	}
	for i, from := range sources {
		if !declares(modules[i], from) {
			continue
		}
		if neighbours[path.Dir(from.name)] > 1 {
			from.doc = "" // a shared doc.md is about none of them in particular
		}
		if err := c.declare(modules[i], from); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(c.policies, func(a, b finding.Policy) int {
		return cmp.Or(cmp.Compare(slices.Index(families, a.Family), slices.Index(families, b.Family)), cmp.Compare(a.ID, b.ID))
	})
	return c, nil
}

// declares says whether a module holds a policy's METADATA.
func declares(module *ast.Module, from source) bool {
	_, isPolicy := policyID(module.Package)
	return isPolicy && packageMetadata(module) != nil && !from.isTest()
}

func (c *Catalog) declare(module *ast.Module, from source) error {
	id, _ := policyID(module.Package)
	metadata := packageMetadata(module)
	if first, taken := c.declarations[id]; taken {
		return fmt.Errorf("%s: the ID %q is taken by %s", module.Package.Location, id, first.Location)
	}
	policy, err := describe(id, metadata)
	if err != nil {
		return fmt.Errorf("%s: METADATA: %w", metadata.Location, err)
	}
	policy.Family, _, _ = strings.Cut(from.name, "/")
	if c.custom {
		policy.Family = familyCustom
	}
	policy.Doc = cmp.Or(from.doc, fmt.Sprintf("# %s\n\n%s\n", id, cmp.Or(metadata.Description, metadata.Title)))
	c.policies, c.declarations[id] = append(c.policies, policy), module.Package
	return nil
}
