package agents

import (
	"path/filepath"
	"strings"
	"testing"

	"agy-audit/scanner/internal/memory"
)

func TestProjectWithSlug(t *testing.T) {
	p := newProject(t)
	long := filepath.Join(strings.Repeat("a", 110), strings.Repeat("b", 110))
	for _, dir := range []string{"work/my-shop.v2", "work/my/other", "商店😀", "twin_a", "twin/a", long} {
		p.write(filepath.Join(dir, "file"), "")
	}
	at := func(name string) string { return filepath.Join(p.root, name) }
	cases := []struct{ slug, scanned, want string }{
		{slugOf(p.root) + "-work-my-shop-v2", at("twin_a"), at("work/my-shop.v2")},
		{slugOf(p.root) + "-----", at("twin_a"), at("商店😀")},
		{slugOf(p.root) + "-work-gone", at("twin_a"), ""},
		{slugOf(p.root) + "-twin-a", at("work"), ""},
		{slugOf(p.root) + "-twin-a", at("twin_a"), at("twin_a")},
		{slugOf(at(long))[:longestSlug] + "-1x2y3z", at(long), at(long)},
	}
	for _, c := range cases {
		if got := projectWithSlug(memory.Source{}, c.slug, c.scanned); got != c.want {
			t.Errorf("%s: got %q, want %q", c.slug, got, c.want)
		}
	}
}
