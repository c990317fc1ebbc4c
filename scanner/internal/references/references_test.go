package references

import (
	"slices"
	"strings"
	"testing"

	"agy-audit/scanner/internal/markdown"
)

func TestReferencesFindsEachForm(t *testing.T) {
	for text, want := range map[string][]string{
		"Read `docs/a.md:12` and `Makefile`.":                               {"code docs/a.md", "code Makefile"},
		"Call `console.log`, `os.Exit` or `@scope/pkg`.":                    nil,
		"See [`src/a.ts`](../b%20c.md#top), ![x](i/x.png).":                 {"link ../b c.md", "link i/x.png"},
		"[a](https://example.com/a.md) [b](#top) [c](mailto:a@example.com)": nil,
		"[a](mdc:web/a.ts) [b](file:///C:/Users/kim/a.md)":                  {"link web/a.ts", "link C:/Users/kim/a.md"},
		"See [guide][g].\n\n[g]: docs/guide.md":                             {"link docs/guide.md"},
		"Follow @docs/a.md, then **docs/b.md**.":                            {"mention docs/a.md", "prose docs/b.md"},
		"Edit pkg/__init__.py (or _lib/a.py_).":                             {"prose pkg/__init__.py", "prose lib/a.py"},
		"请先阅读docs/gates.md再合并，见docs/设计.md。":                                 {"prose docs/gates.md", "prose docs/设计.md"},
		"Đọc tài-liệu/hướng-dẫn.md trước.":                                  {"prose tài-liệu/hướng-dẫn.md"},
		"Open `docs/Release Notes.md` or `src\\app\\a.cs`.":                 {"code docs/Release Notes.md", "code src/app/a.cs"},
		"Pages are in `app/(shop)/[id]/page.tsx`.":                          {"code app/(shop)/[id]/page.tsx"},
		"<rules>\nRead `a/b.md`.\n</rules>\n\n    c/d.md":                   {"code a/b.md", "prose c/d.md"},
		"<!-- a/b.md -->\n\n```go\nimport \"a/b\"\n```":                     nil,
		"See `.env.example`, `Dockerfile.dev` and `.map`.":                  {"code .env.example", "code Dockerfile.dev"},
		"`lint --config=a/b.yml`":                                           {"code lint --config=a/b.yml", "argument a/b.yml"},
		"- Try:\n  ```py\n  x()\n```\nThen read `a/b.md`.":                  {"code a/b.md"},
		"Import `@/lib/money`, and read @docs/a.md\\`.":                     {"code /lib/money", "mention docs/a.md"},
		"It is so:\nshop/\n├── src\n│ └── a.ts\n└── b.md":                   {"tree shop/", "tree shop/src", "tree shop/src/a.ts", "tree shop/b.md"},
		"├── `a/b.md`\n└── `c.md`":                                          {"code a/b.md", "code c.md"},
		"```\nweb/\n  ↓\n```":                                               {"tree web/"},
		"`App\\Models\\` is in `src\\models\\`.":                            {"code src/models/"},
		"Edit the Makefile.":                                                {"prose Makefile"},
		"~~~\nmake all\n~~~":                                                {"fenced make all"},
		"Then npm\u00a0run\u202fe2e, or `make\u00a0all`.":                   {"prose npm run e2e", "code make all"},
		"![a](10\u202fAM.png)":                                              {"link 10\u202fAM.png"},
		"Then npm run e2e.":                                                 {"prose npm run e2e"},
		"`CI=1 make test`":                                                  {"code make test"},
		"```sh\n$ cd web # here\nsh \"bin/a.sh\" | wc\n```":                 {"fenced cd web", "fenced sh bin/a.sh in web", "argument bin/a.sh in web", "fenced wc in web"},
		"```\n.\n├── src/  # code\n│   └── a.ts\n└── b.md\n```":             {"tree src/", "tree src/a.ts", "tree b.md"},
		"```\nsrc/\n  lib/\n    a.ts\n  b.ts\n```":                          {"tree src/", "tree src/lib/", "tree src/lib/a.ts", "tree src/b.ts"},
	} {
		var got []string
		for _, ref := range In(markdown.Parse(text)).References() {
			found := string(ref.Form) + " " + ref.Path + strings.Join(ref.Command, " ")
			if ref.Dir != "" {
				found += " in " + ref.Dir
			}
			got = append(got, found)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestReferencesLocatesThePathAlone(t *testing.T) {
	for _, text := range []string{"é `a/b.md:3`", "> - [a/b.md](<a/b.md#x>)", "见@a/b.md。", "(**a/b.md**).", "```\ncat 'a/b.md'\n```"} {
		refs := In(markdown.Parse(text)).References()
		if last := refs[len(refs)-1]; last.Start != strings.LastIndex(text, "a/b.md") || last.End != last.Start+len("a/b.md") {
			t.Errorf("%q: the path is at %d to %d", text, last.Start, last.End)
		}
	}
}

func TestReferencesReadsCues(t *testing.T) {
	for text, want := range map[string]Cues{
		"In ../wiki:\n- `a/b.md`":                      {Conditional: true},
		"As `../README.md` says:\n- `a/b.md`":          {},
		"Follow `a/b.md`.":                             {},
		"Never edit `a/b.md`.":                         {},
		"Do not use globals (use `a/b.md`).":           {},
		"Take it from the API, not from `a/b.md`.":     {Negated: true},
		"Be brief, not wordy, in `a/b.md`.":            {},
		"`a/b.md` was later removed.":                  {Negated: true},
		"- ❌ Flat names\n- ✅ `a/b.md`":                 {Example: true},
		"- ✅ `a/b.md`":                                 {},
		"Do not use globals; read `a/b.md`.":           {},
		"That was removed. Read `a/b.md`.":             {},
		"Compare `old/removed.md` and `a/b.md`.":       {},
		"Cite files, e.g. `a/b.md`.":                   {Example: true},
		"## Examples\n\n- `a/b.md`":                    {Example: true},
		"## Examples\n\n## Rules\n\n- `a/b.md`":        {},
		"Name it `a/<name>.md`.":                       {Placeholder: true},
		"Do not recreate\n`a/b.md`.":                   {Negated: true},
		"`a/b.md` no longer exists.":                   {Negated: true},
		"**Removed:**\n- `a/b.md`":                     {Negated: true},
		"不要使用a/b.md":                                   {Negated: true},
		"Read `a/b.md` (if available).":                {Hedged: true},
		"If prices change, update `a/b.md`.":           {Conditional: true},
		"If `a/b.md` is there, read it.":               {Hedged: true, Conditional: true},
		"If you edit `a/b.md`, tell us.":               {Conditional: true},
		"If `a/b.md` changes, tell us.":                {Conditional: true},
		"Drafts: `a/b.md` (if used).":                  {Hedged: true},
		"Test for the existence of:\n- `a/b.md`":       {Hedged: true},
		"**Safe to delete:**\n- `a/b.md`":              {Negated: true},
		"Follow `a/b.md` and list new terms.":          {},
		"See `a/b.md` (new).":                          {Created: true},
		"图片放在`a/b/`":                                   {Destination: true},
		"Prohibido importar `a/b.md`.":                 {Negated: true},
		"Never require `a/b.md`.":                      {Negated: true},
		"## Version history\n\n- `a/b.md`":             {Negated: true},
		"Next steps:\n1. Search (`a/b/`)":              {Conditional: true},
		"Notes moved from `c.md` to `a/b.md`.":         {},
		"```md\nTick these:\n```\n- run a/b.sh":        {Example: true},
		"```md\nTick these.\n```\n- run a/b.sh":        {},
		"Example: a long\nstory shows:\n\n1. `a/b.md`": {Example: true},
		"Once added, read `a/b.md`.":                   {Conditional: true},
		"Bad: see a/b.md":                              {Example: true},
		"Add new routes to `a/b.md`.":                  {Destination: true},
		"The build writes `a/b.md`.":                   {Created: true, Destination: true},
		"`lint --output=a/b.md`":                       {Created: true, Destination: true},
		"```sh\nsort > a/b.md\n```":                    {Created: true},
	} {
		refs := In(markdown.Parse(text)).References()
		if got := refs[len(refs)-1].Cues; got != want {
			t.Errorf("%q has cues %+v, want %+v", text, got, want)
		}
	}
}

func TestSpellings(t *testing.T) {
	for pattern, want := range map[string][]string{
		"a/{b,c}.ts":         {"a/b.ts", "a/c.ts"},
		"{a,b}/c{,.test}.ts": {"a/c.ts", "a/c.test.ts", "b/c.ts", "b/c.test.ts"},
		"a/{name}.ts":        nil, "a/{b,c": nil, "{a,b}/{name}": nil, "{a,{b,c}}": nil,
		strings.Repeat("{a,b}", 70): nil,
	} {
		if got := Spellings(pattern); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", pattern, got, want)
		}
	}
}

func FuzzReferences(f *testing.F) {
	for _, seed := range []string{"`a/b.md` [x](c.md) @d/e.md", "```\na/\n├── b.go\n```", "```sh\ncd a && make b\n```", "# 见a/设计.md\n\n[a]: b/c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		previous := 0
		for _, ref := range In(markdown.Parse(text)).References() {
			if ref.Start < previous || ref.End <= ref.Start || ref.End > len(text) || (ref.Path == "") == (ref.Command == nil) {
				t.Fatalf("%q gives %+v", text, ref)
			}
			if spelt := Spellings(ref.Path); len(spelt) > 16 {
				t.Fatalf("%q spells %q", ref.Path, spelt)
			}
			previous = ref.Start
		}
	})
}

func BenchmarkReferences(b *testing.B) {
	for name, piece := range map[string]string{
		"prose": "Keep each function small, and see `src/a.ts` or docs/b.md for the style of the house.\n",
		"lists": "- ", "quotes": "> ", "brackets": "[a](", "links": "[a](b/c.md) ", "ticks": "`a``", "slashes": "a/设",
	} {
		text := strings.Repeat(piece, 200_000/len(piece)) + "x"
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				In(markdown.Parse(text)).References()
			}
		})
	}
}
