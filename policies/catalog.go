// Package policies judges facts with Rego: the policies built into the program,
// and a team's own under the same contract.
package policies

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"golang.org/x/sync/errgroup"

	"agy-audit/policies/finding"
)

//go:embed */*
var embedded embed.FS

// The families that callers treat apart.
const (
	// FamilyCleanup holds the housekeeping policies, which a plain scan leaves out.
	FamilyCleanup = "cleanup"
	// FamilyCustom holds every policy that is not built in.
	FamilyCustom = "custom"
)

// families are in the order in which their findings matter.
var families = []string{"privacy", "loading", "budget", "stale", "scope", "proposal", "skill", FamilyCleanup, FamilyCustom}

// Catalog is a set of policies that are compiled together. Catalogs cannot see
// or alter each other. It is safe for concurrent use.
type Catalog struct {
	policies []finding.Policy
	// packages holds where each policy is declared, by ID.
	packages map[string]*ast.Package
	modules  map[string]*ast.Module
	custom   bool
	compiled func() (*ast.Compiler, error)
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

// source is one Rego file, with the manual page that lies beside it.
type source struct {
	// name is the file's path as messages show it.
	name, rego, doc string
}

func (s source) isTest() bool { return strings.HasSuffix(s.name, "_test.rego") }

func readSources(fsys fs.FS, label string) ([]source, error) {
	var sources []source
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) != ".rego" {
			return err
		}
		rego, err := fs.ReadFile(fsys, name)
		doc, _ := fs.ReadFile(fsys, path.Join(path.Dir(name), "doc.md"))
		sources = append(sources, source{name: path.Join(label, name), rego: string(rego), doc: string(doc)})
		return err
	})
	return sources, err
}

func newCatalog(sources []source, custom bool) (*Catalog, error) {
	modules, err := parse(sources)
	if err != nil {
		return nil, err
	}
	c := &Catalog{packages: map[string]*ast.Package{}, modules: map[string]*ast.Module{}, custom: custom}
	c.compiled = sync.OnceValues(c.compile)
	for i, module := range modules {
		c.modules[sources[i].name] = module
		if err := c.declare(module, sources[i]); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(c.policies, func(a, b finding.Policy) int {
		return cmp.Or(cmp.Compare(slices.Index(families, a.Family), slices.Index(families, b.Family)), cmp.Compare(a.ID, b.ID))
	})
	return c, nil
}

// declare adds the policy that a module's METADATA describes, if there is one.
func (c *Catalog) declare(module *ast.Module, from source) error {
	id, isPolicy := policyID(module.Package)
	metadata := packageMetadata(module)
	if !isPolicy || metadata == nil || from.isTest() {
		return nil
	}
	if first, taken := c.packages[id]; taken {
		return fmt.Errorf("%s: the ID %q is taken by %s", module.Package.Location, id, first.Location)
	}
	policy, err := describe(id, metadata)
	if err != nil {
		return fmt.Errorf("%s: METADATA: %w", metadata.Location, err)
	}
	policy.Family, _, _ = strings.Cut(from.name, "/")
	if c.custom {
		policy.Family = FamilyCustom
	}
	policy.Doc = cmp.Or(from.doc, fmt.Sprintf("# %s\n\n%s\n", id, cmp.Or(metadata.Description, metadata.Title)))
	c.policies, c.packages[id] = append(c.policies, policy), module.Package
	return nil
}

// parse uses every core, because parsing is a large part of the program's start-up.
func parse(sources []source) ([]*ast.Module, error) {
	options := ast.ParserOptions{ProcessAnnotation: true, RegoVersion: ast.RegoV1, Capabilities: capabilities()}
	modules, failures := make([]*ast.Module, len(sources)), make([]error, len(sources))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range sources {
		group.Go(func() error {
			modules[i], failures[i] = ast.ParseModuleWithOpts(s.name, s.rego, options)
			return nil
		})
	}
	_ = group.Wait()
	return modules, cmp.Or(failures...) // the first by name, not by timing
}
