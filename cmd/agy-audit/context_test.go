package main

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestContextFoldsLongListsUnlessVerbose(t *testing.T) {
	w := newWorld(t)
	w.write("CLAUDE.md", "Be brief.\n")
	for i := range 30 {
		w.write(fmt.Sprintf(".agents/skills/s%02d/SKILL.md", i), fmt.Sprintf("---\nname: s%02d\ndescription: Use it.\n---\nGo.\n", i))
		w.write(fmt.Sprintf("p%02d/CLAUDE.md", i), "Be exact.\n")
	}
	folded, verbose := w.run("context").stdout, w.run("context", "--verbose").stdout
	for _, want := range []string{"Describing 30 skills costs a further ~100 tokens", "and 10 more, which --verbose lists", ".agents/skills/ (30)", "and 8 more"} {
		if !strings.Contains(folded, want) {
			t.Errorf("want %q in:\n%s", want, folded)
		}
	}
	if strings.Contains(verbose, " more") || strings.Count(verbose, "/SKILL.md") != 60 || strings.Count(verbose, "/CLAUDE.md") != 30 {
		t.Errorf("--verbose must list each file in the table and the grid:\n%s", verbose)
	}
}

func TestContextShowsNeitherKeysNorControlCharacters(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a file's name cannot hold these characters")
	}
	w, key := newWorld(t), fakeKey("github", "context")
	const wipe = "\x1b[2J\u202e"
	w.write("CLAUDE.md", "@docs/"+key+".md\n")
	w.write("docs/"+key+".md", "Be brief.\n")
	w.write(".agents/rules/a"+wipe+".md", "---\ntrigger: glob\nglobs: "+key+wipe+"\n---\nGo.\n")
	w.write(".agents/rules/"+key+".md", "---\ntrigger: "+key+"\n---\nGo.\n")
	for _, args := range [][]string{{"--file", "b" + wipe}, {"--agent", "claude"}, {"--format", "json"}} {
		result := w.run(append([]string{"context"}, args...)...)
		if result.code != exitClean || strings.Contains(result.stdout, "\x1b") || strings.Contains(result.stdout, key[4:]) {
			t.Errorf("context %q: exit %d:\n%q", args, result.code, result.stdout)
		}
	}
}
