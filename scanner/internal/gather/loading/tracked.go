package loading

import (
	"path"

	"agy-audit/scanner/internal/git"
	"agy-audit/scanner/internal/memory"
)

// AddTracked adds to a listing what git tracks behind a marker such as CACHEDIR.TAG. tree may be nil.
func AddTracked(plan memory.Plan, tree *memory.Tree, repositories *git.Repositories) {
	if tree == nil || !tree.HasMarked() || !plan.InGit {
		return
	}
	if plan.Commit != "" {
		tree.AddTracked(plan.Source, plan.Root, func(string) bool { return true })
		return
	}
	staged, _ := repositories.Open(plan.Root).Index() // the checks that need git say when it is missing
	tracked := map[string]bool{}
	for _, file := range staged {
		for name := file.Path; !file.OffDisk && name != "." && !tracked[name]; name = path.Dir(name) {
			tracked[name] = true
		}
	}
	tree.AddTracked(plan.Source, plan.Root, func(name string) bool { return tracked[name] })
}
