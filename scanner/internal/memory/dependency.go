package memory

import (
	"slices"
	"strings"
)

// InDependency says whether a path of the repository lies in a folder of other people's code.
func InDependency(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool { return slices.Contains(dependencyDirs, name) })
}
