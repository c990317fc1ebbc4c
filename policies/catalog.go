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
var families = []string{"privacy", "config", "loading", "budget", "stale", "scope", "proposal", "skill", FamilyCleanup, familyCustom}

// Catalog is a set of policies that may share code. Catalogs cannot see
// or alter each other. It is safe for concurrent use.
type Catalog struct {
	// name stands for all its files, in an error that has no line.
	name     string
	policies []finding.Policy
	// declarations holds where each policy is declared, by ID.
	declarations map[string]*ast.Package
	// modules are by file name. The built-in ones end at their package line, and bodies parses the whole on demand.
	modules map[string]*ast.Module
	bodies  map[string]func() (*ast.Module, error)
	custom  bool

	mutex sync.Mutex
	// programs holds, by policy ID, the compilations that have been started. They serve every later evaluation.
	programs map[string]func() (program, error)
}

// Builtin returns the policies that ship with the program.
func Builtin() (*Catalog, error) { return builtin() }

var builtin = sync.OnceValues(loadBuiltin)

// loadBuiltin parses only the METADATA, since a scan runs few of the policies.
func loadBuiltin() (*Catalog, error) {
	sources, err := readSources(embedded, "")
	if err != nil {
		return nil, err
	}
	sources = slices.DeleteFunc(sources, source.isTest)
	bodies := map[string]func() (*ast.Module, error){}
	for i, whole := range sources {
		bodies[whole.name] = sync.OnceValues(func() (*ast.Module, error) { return whole.parse(false) })
		sources[i].rego = whole.header()
	}
	c, err := newCatalog(sources, false)
	if err != nil {
		return nil, err
	}
	c.bodies = bodies
	return c, nil
}

// Policies lists the catalog's policies by family, then by ID.
func (c *Catalog) Policies() []finding.Policy { return slices.Clone(c.policies) }

func newCatalog(sources []source, custom bool) (*Catalog, error) {
	c := &Catalog{
		name: "the built-in policies", custom: custom,
		declarations: map[string]*ast.Package{}, modules: map[string]*ast.Module{}, programs: map[string]func() (program, error){},
	}
	neighbours := map[string]int{}
	for _, from := range sources {
		module, err := from.parse(true)
		if err != nil {
			return nil, readable(err)
		}
		if c.modules[from.name] = module; declares(module, from) {
			neighbours[path.Dir(from.name)]++
		}
	}
	for _, from := range sources {
		if !declares(c.modules[from.name], from) {
			continue
		}
		if neighbours[path.Dir(from.name)] > 1 {
			from.doc = "" // a shared doc.md is about none of them in particular
		}
		if err := c.declare(c.modules[from.name], from); err != nil {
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
