package main

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"agy-audit/internal/selfcheck"
)

// Every scan in these tests, in a script's process too, proves that what it skipped for its needs would not have fired.
func init() { selfcheck.Needs = true }

// Go that knows a policy by name is a list that the next policy will be missing from. Help may
// use one as an example, and internal/cleanup/first-roles.json stands in for what old reports lack.
func TestNoGoNamesAPolicy(t *testing.T) {
	var ids []string
	for _, policy := range builtinPolicies(t) {
		ids = append(ids, policy.ID)
	}
	err := fs.WalkDir(os.DirFS(project), ".", func(name string, _ fs.DirEntry, err error) error {
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source := []byte(readProjectFile(t, name))
		var tokens scanner.Scanner
		tokens.Init(token.NewFileSet().AddFile(name, -1, len(source)), source, nil, 0)
		for _, kind, literal := tokens.Scan(); kind != token.EOF; _, kind, literal = tokens.Scan() {
			if kind == token.STRING && !slices.Contains(homonyms, literal) && namesAPolicy(literal[1:len(literal)-1], ids) {
				t.Errorf("%s knows a policy by %s: declare what it needs to know in METADATA", name, literal)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// homonyms only look like a policy: the cause of a file's problem in the facts, and a flag of PowerShell.
var homonyms = []string{`"broken-link"`, `"-command"`}

// namesAPolicy sees an ID, a list of them, and a part that matches several, such as "budget-" or "-in-git".
func namesAPolicy(text string, ids []string) bool {
	if strings.Contains(text, "agy-audit ") {
		return false
	}
	return slices.ContainsFunc(ids, func(id string) bool {
		isStart := strings.HasSuffix(text, "-") && strings.HasPrefix(id, text)
		isEnd := strings.HasPrefix(text, "-") && strings.HasSuffix(id, text)
		return isStart || isEnd || strings.Contains(text, id)
	})
}
