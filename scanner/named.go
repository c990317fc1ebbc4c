package scanner

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/gather"
	"agy-audit/scanner/internal/gather/loading"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// projectOutsideGit returns the folder that a file's own place shows to be its project's, such as the one that holds ".agents", or "".
func projectOutsideGit(file string) string {
	for dir := filepath.Dir(file); file != "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		name, _ := memory.Below(filepath.Dir(dir), file)
		if registry.IsAgentFolder(filepath.Base(dir)) && (registry.IsMemoryPath(name) || registry.IsConfigPath(name)) {
			return filepath.Dir(dir)
		}
	}
	return ""
}

// planFurtherFiles adds the files that are judged with the first, and starts the scan in a folder that holds those of the project.
func planFurtherFiles(plan memory.Plan, options Options) (memory.Plan, error) {
	plan.Further = map[string]memory.NamedFile{}
	for _, path := range options.Further {
		dir, file, err := locate(plan.Source, path)
		if options.Before && err != nil {
			continue
		} else if err != nil {
			return plan, err
		}
		if file == "" || plan.Only == "" {
			return plan, errors.New("cannot scan a folder with other paths: name one folder, or any number of files")
		}
		named := namedFile(plan.Places, file)
		switch root, inGit := plan.Source.RepoRoot(dir); {
		case named.Scope != facts.ScopeWorkspace:
		case memory.IsBelow(plan.Root, file) && (!inGit || root == plan.Root):
			for !memory.IsBelow(plan.Start, dir) {
				plan.Start = filepath.Dir(plan.Start)
			}
		case memory.IsBelow(plan.Home, file) && (!inGit || root == plan.Home):
			named.Scope = facts.ScopeGlobal
		default:
			return plan, fmt.Errorf("cannot scan %s with the other files: it is in another project, so scan it on its own", path)
		}
		if disk := plan.Judging(named).Only; disk != plan.Only {
			plan.Further[disk] = named
		}
	}
	return plan, nil
}

// openNamed reads the files that are judged alone, and names them in the facts.
func openNamed(plan memory.Plan, store *memory.Store, inventory *facts.Inventory) (omissions gather.Omissions) {
	inventory.Only, omissions = loading.OpenOnly(plan, store)
	for _, disk := range slices.Sorted(maps.Keys(plan.Further)) {
		name, more := loading.OpenOnly(plan.Judging(plan.Further[disk]), store)
		inventory.Further = append(inventory.Further, name)
		omissions.Add(more)
	}
	return omissions
}
