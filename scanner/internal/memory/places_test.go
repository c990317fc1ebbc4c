package memory

import (
	"path/filepath"
	"testing"
)

func TestBelowAgreesWithRel(t *testing.T) {
	paths := []string{"", ".", "a", "a/b", "/", "/a", "/a/", "/ab", "/a/b", "/a//b/", "/a/..b", "/a/../b", "/a/b/..", "/b/../a/c"}
	for _, dir := range paths {
		for _, path := range paths {
			want, err := filepath.Rel(dir, path)
			if err != nil || !filepath.IsLocal(want) {
				want = ""
			}
			if got, ok := Below(dir, path); got != filepath.ToSlash(want) || ok != (want != "") {
				t.Errorf("Below(%q, %q) = %q, %v; want %q", dir, path, got, ok, want)
			}
		}
	}
}

func TestTooWideToBeAProject(t *testing.T) {
	top := t.TempDir()
	home := filepath.Join(top, "users", "kim")
	places := Places{Home: home, Gemini: filepath.Join(home, ".gemini")}
	for dir, want := range map[string]bool{
		filepath.VolumeName(top) + string(filepath.Separator): true, home: true, places.Gemini: true, filepath.Dir(home): true,
		filepath.Join(home, "shop"): false,
	} {
		if got := places.IsTooWide(dir); got != want {
			t.Errorf("IsTooWide(%q) = %v", dir, got)
		}
	}
}
