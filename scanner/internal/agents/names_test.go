package agents

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
)

// A deleted file is found in git by its name alone, so what loading knows and the registry does not is a silent skip.
func TestEveryFileLoadedInTheFixturesIsKnownByName(t *testing.T) {
	scripts, _ := filepath.Glob("../../../fixtures/*/*.txtar")
	var ids []string
	for _, agent := range All() {
		ids = append(ids, agent.ID)
	}
	root, loaded := newProject(t).root, map[string]bool{}
	for _, script := range append(scripts, "../../../fixtures/demo.txtar") {
		for _, doc := range loadScript(t, script, root, ids) {
			if doc.Kind != facts.KindSettings && !registry.IsMemoryPath(doc.Path) {
				t.Errorf("%s: %s is read, but is in no agent's Memory", filepath.Base(script), doc.Path)
			}
			for _, reading := range doc.Readings {
				loaded[reading.Agent] = true
			}
		}
	}
	for _, id := range ids {
		if !loaded[id] {
			t.Errorf("no fixture has a file of %s", id)
		}
	}
}

// loadScript loads a script's repository. Its files are emptied, so that no include, setting or manifest names another.
func loadScript(t *testing.T, script, root string, ids []string) []*memory.Document {
	t.Helper()
	archive, err := txtar.ParseFile(script)
	if err != nil {
		t.Fatal(err)
	}
	drafts := map[string][]byte{}
	for _, file := range archive.Files {
		if name, inRepo := strings.CutPrefix(file.Name, "repo/"); inRepo {
			drafts[filepath.Join(root, name)] = []byte("\n")
		}
	}
	places := memory.Places{Root: root, Start: root, Home: filepath.Join(root, "no home"), Getenv: func(string) string { return "" }}
	if places.Source, err = places.Source.WithDrafts(drafts, time.Time{}); err != nil {
		t.Fatal(err)
	}
	tree, err := places.ListWorkspace(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	store := memory.NewStore(memory.Plan{Places: places}, testMasker(), &memory.Derived{})
	Load(Request{Store: store, Tree: tree, Agents: ids})
	return store.Documents()
}
