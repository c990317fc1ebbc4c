package preferences

import (
	"fmt"
	"strings"
	"testing"
)

func TestMentions(t *testing.T) {
	for text, want := range map[string]string{
		"Read `user_prefs.json`, then save user_prefs.json.":      "user_prefs.json",
		"<workspace>/user_prefs.json and $ROOT/a/user_prefs.json": "a/user_prefs.json user_prefs.json",
		"[prefs](.agents/user_prefs.json)":                        ".agents/user_prefs.json",
		`.agents\user_prefs.json`:                                 ".agents/user_prefs.json",
		"~/.gemini/user_prefs.json or /user_prefs.json":           "user_prefs.json ~/.gemini/user_prefs.json",
		"my_user_prefs.json, user_prefs.jsonl, prefs.json":        "",
	} {
		if got := strings.Join(Mentions(text), " "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	const text = ` {"a": 1e999, "b\u0062" : {"c": [[], "(X) (Y) z", {"d": "(X) "}], "(K) k": "x (X) y"}, "e": ["(X)y"]}`
	content, flaw := Parse(text)
	var got []string
	for _, key := range content.Keys {
		got = append(got, fmt.Sprint(key.Name, "=", text[key.Start:key.End], key.Object))
	}
	for _, prefix := range content.Prefixes {
		got = append(got, prefix.Key+"="+text[prefix.Start:prefix.End])
	}
	const want = `a="a"false|bb="b\u0062"true|e="e"false|bb.c[1]=(X) (Y) |bb.c[2].d=(X) `
	if flaw != nil || strings.Join(got, "|") != want {
		t.Errorf("got %q and %v, want %q", got, flaw, want)
	}
}

func TestFlaws(t *testing.T) {
	for text, offset := range map[string]int{`{"a": 1,}`: 8, `{"a": `: 5, "\n[1]": 1, `{} {}`: 3, "// c\n{}": 0} {
		if _, flaw := Parse(text); flaw == nil || flaw.Offset != offset {
			t.Errorf("%q: got %+v, want a flaw at %d", text, flaw, offset)
		}
	}
	if _, flaw := Parse(" \n"); flaw != nil {
		t.Errorf("an empty file has the flaw %+v", flaw)
	}
}

func TestAMaskIsNoFlaw(t *testing.T) {
	content, flaw := Parse(`{"card": xxxxxxxxxxxxxxxx, "key": "a\xxxxxxxx \\xxxxxxxx"}`)
	if flaw != nil || len(content.Keys) != 2 {
		t.Errorf("got %+v and the flaw %+v", content, flaw)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"a": {"b": ["(Current Setting) x", null]}, "": 1}`)
	f.Fuzz(func(t *testing.T, text string) {
		content, _ := Parse(text)
		for _, key := range content.Keys {
			if text[key.Start] != '"' || text[key.End-1] != '"' {
				t.Fatalf("no key at %+v", key)
			}
		}
		for _, prefix := range content.Prefixes {
			if !strings.HasPrefix(text[prefix.Start-1:], `"(`) || !strings.HasSuffix(text[:prefix.End], ") ") {
				t.Fatalf("no prefix at %+v", prefix)
			}
		}
	})
}
