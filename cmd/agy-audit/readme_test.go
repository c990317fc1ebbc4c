package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestReadmeShowsRealOutput(t *testing.T) {
	_, rest, _ := strings.Cut(readProjectFile(t, "README.md"), "```text\n")
	excerpt, _, _ := strings.Cut(rest, "```")
	if got := newWorld(t).run("demo", t.TempDir()).stdout; excerpt == "" || !strings.Contains(got, excerpt) {
		t.Errorf("the README's excerpt is not in the demo's output:\n%s", got)
	}
}

func TestLinksInTheDocs(t *testing.T) {
	code := regexp.MustCompile("(?s:```.*?```)|`[^`\n]*`")
	link := regexp.MustCompile(`\]\(([^):#]+)[)#]`)
	pages, _ := filepath.Glob(filepath.Join(project, "docs", "*.md"))
	for _, page := range append(pages, filepath.Join(project, "README.md")) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(string(text), ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s links to %s, which is not there", filepath.Base(page), match[1])
			}
		}
	}
}
