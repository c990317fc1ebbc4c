package agents

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/secrets"
)

// project is a scratch repository with no home.
type project struct {
	t    testing.TB
	root string
}

func newProject(tb testing.TB) project {
	tb.Helper()
	root, err := filepath.EvalSymlinks(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	return project{tb, root}
}

func (p project) write(name, text string) {
	p.t.Helper()
	path := filepath.Join(p.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

// load returns an agent's context in a folder, and the files that were read.
func (p project) load(agent, folder string, limits map[string]int) (facts.Context, []*memory.Document) {
	p.t.Helper()
	tree, err := memory.Source{}.ListTree(p.t.Context(), p.root, func(string) bool { return false })
	if err != nil {
		p.t.Fatal(err)
	}
	places := memory.Places{Root: p.root, Start: filepath.Join(p.root, folder), Home: filepath.Join(p.root, "no home"), Getenv: func(string) string { return "" }}
	store := memory.NewStore(memory.Plan{Places: places}, testMasker(), &memory.Derived{})
	for _, context := range Load(Request{Store: store, Tree: tree, Agents: []string{agent}, Limits: map[string]map[string]int{agent: limits}}).Contexts {
		if context.Start {
			return context, store.Documents()
		}
	}
	p.t.Fatal("no context for the start folder")
	return facts.Context{}, nil
}

func seeded(seed uint64) *rand.Rand {
	return rand.New(rand.NewPCG(seed, seed)) //nolint:gosec // Tests must repeat.
}

// randomLines gives lines of letters of one to four bytes, each line with its end.
func randomLines(random *rand.Rand, most int) []string {
	end := []string{"\n", "\r\n"}[random.IntN(2)]
	lines := make([]string, 1+random.IntN(most))
	for i := range lines {
		lines[i] = fmt.Sprint(i, strings.Repeat([]string{"a", "đ", "规", "😀"}[random.IntN(4)], random.IntN(12)), end)
	}
	return lines
}

var testMasker = sync.OnceValue(func() *secrets.Masker {
	masker, err := secrets.NewMasker("")
	if err != nil {
		panic(err)
	}
	return masker
})
