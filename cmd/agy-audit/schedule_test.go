package main

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agy-audit/scanner"
)

// A variable that the unit lacks would make every scheduled run skip a store in silence.
func TestScheduleKeepsEveryVariableThatMovesAFolder(t *testing.T) {
	variable, seen := regexp.MustCompile(`"([A-Z_]+_(?:HOME|DIRS?))"`), 0
	sources := os.DirFS("../../scanner")
	err := fs.WalkDir(sources, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(sources, path)
		for _, match := range variable.FindAllStringSubmatch(string(source), -1) {
			// We set git's variables, and an agent sets those of the project for its hooks.
			isRead := !strings.HasPrefix(match[1], "GIT_") && !strings.HasSuffix(match[1], "_PROJECT_DIR")
			if seen++; isRead && !slices.Contains(scanner.AgentVariables(), match[1]) {
				t.Errorf("%s reads %s, which no agent registers", path, match[1])
			}
		}
		return err
	})
	if err != nil || seen == 0 {
		t.Fatalf("found %d variables: %v", seen, err)
	}
}
