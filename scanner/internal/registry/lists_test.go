package registry_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"agy-audit/scanner/internal/registry"
)

// namedElsewhere are the only names that may stand outside the agents' own files, each with its reason.
// All are Antigravity's, for which some features are made, so no new agent has to be added beside them.
var namedElsewhere = map[string]string{
	".gemini":              "--gemini-dir stands in for it, and /learn proposes files in it",
	".agents":              "the help's example",
	"AGENTS.md":            "/learn calls it global without naming the folder",
	"GEMINI.md":            "the same",
	"learning_proposal.md": "review reads it",
	"user_prefs.json":      "skills name it, and no agent looks for it",
}

// systemVariables are set for a scheduled job too, so they need no registering.
var systemVariables = []string{"APPDATA", "USER", "USERNAME"}

// literal is a string in the product's Go.
type literal struct{ file, text string }

var literals = sync.OnceValues(func() (all []literal, err error) {
	module := os.DirFS("../../..")
	err = fs.WalkDir(module, ".", func(file string, entry fs.DirEntry, err error) error {
		if file != "." && strings.HasPrefix(file, ".") && entry != nil && entry.IsDir() {
			return fs.SkipDir
		}
		isForTests := strings.HasSuffix(file, "_test.go") || strings.HasSuffix(path.Dir(file), "test")
		if err != nil || path.Ext(file) != ".go" || isForTests {
			return err
		}
		source, err := fs.ReadFile(module, file)
		if err != nil {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.SkipObjectResolution)
		for node := range ast.Preorder(parsed) {
			if basic, ok := node.(*ast.BasicLit); ok && basic.Kind == token.STRING {
				text, _ := strconv.Unquote(basic.Value)
				all = append(all, literal{file, text})
			}
		}
		return err
	})
	return all, err
})

// literalsOf returns the strings in the agents' own files, or those in all the others.
func literalsOf(t *testing.T, agentsOwn bool) []literal {
	t.Helper()
	all, err := literals()
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, agent := range registry.Agents() {
		ids = append(ids, agent.ID)
	}
	ownFile := regexp.MustCompile(`^scanner/internal/(agents|history/formats)/(` + strings.Join(ids, "|") + `)(_\w+)?\.go$`)
	all = slices.DeleteFunc(slices.Clone(all), func(l literal) bool { return ownFile.MatchString(l.file) != agentsOwn })
	if len(all) == 0 {
		t.Fatal("no source was found")
	}
	return all
}

// names says whether a text, which may be a regular expression, has a name that is not part of a longer one.
func names(text, name string) bool {
	text, name = strings.ReplaceAll(text, `\.`, "."), strings.TrimPrefix(name, "*")
	return strings.Contains(text, name) && regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(name)+`\b`).MatchString(text)
}

func TestNoOtherFileNamesAnAgentsFolderFileOrVariable(t *testing.T) {
	var known []string
	for _, agent := range registry.Agents() {
		known = slices.Concat(known, agent.Folders, agent.Homes, agent.Variables, agent.SignInFiles, agent.Names, agent.Memory)
	}
	slices.Sort(known)
	known = slices.DeleteFunc(slices.Compact(known), func(name string) bool { return name == "XDG_CONFIG_HOME" }) // we keep files there too
	used := map[string]bool{}
	for _, l := range literalsOf(t, false) {
		for _, name := range known {
			if !names(l.text, name) {
				continue
			}
			if used[name] = true; namedElsewhere[name] == "" {
				t.Errorf("%s names %s: ask the registry", l.file, name)
			}
		}
	}
	for name := range namedElsewhere {
		if !used[name] {
			t.Errorf("%s needs no exception", name)
		}
	}
}

// One agent in a file is an example or a feature made for it. Two are a list.
func TestNoOtherFileListsAgents(t *testing.T) {
	byFile := map[string][]string{}
	for _, l := range literalsOf(t, false) {
		for _, agent := range registry.Agents()[1:] { // but Antigravity, as above
			if names(strings.ToLower(l.text), agent.ID) && !slices.Contains(byFile[l.file], agent.ID) {
				byFile[l.file] = append(byFile[l.file], agent.ID)
			}
		}
	}
	for file, ids := range byFile {
		if len(ids) > 1 {
			t.Errorf("%s lists %v: ask the registry", file, ids)
		}
	}
}

func TestEveryVariableThatIsReadIsRegistered(t *testing.T) {
	call, read := regexp.MustCompile(`\.(?:Getenv|Dir)\("(\w+)"`), map[string]bool{}
	files := slices.CompactFunc(literalsOf(t, true), func(a, b literal) bool { return a.file == b.file })
	for _, l := range files {
		source, err := os.ReadFile("../../../" + l.file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range call.FindAllStringSubmatch(string(source), -1) {
			if read[match[1]] = true; !slices.Contains(slices.Concat(registry.Variables(), systemVariables), match[1]) {
				t.Errorf("%s reads %s, which a scheduled report would not get: add it to the agent's Variables", l.file, match[1])
			}
		}
	}
	for _, variable := range registry.Variables() {
		if !read[variable] {
			t.Errorf("nothing reads %s", variable)
		}
	}
}
