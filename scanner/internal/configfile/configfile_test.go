package configfile

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"agy-audit/scanner/facts"
	"agy-audit/scanner/internal/markdown"
	"agy-audit/scanner/internal/memory"
	"agy-audit/scanner/internal/registry"
	"agy-audit/scanner/internal/secrets"
)

func document(text string) *memory.Document {
	doc := &memory.Document{File: facts.File{Text: text}, Masked: &secrets.Masked{Text: text}}
	doc.Frontmatter, doc.BodyStart = markdown.ParseFrontmatter(text)
	return doc
}

// The word also stands earlier in each text, where a search for it would stop.
func TestAValueKnowsItsPathAndLine(t *testing.T) {
	for _, c := range []struct {
		syntax     registry.Syntax
		text, path string
	}{
		{registry.JSON, "{\"here\": 1,\n\"a\": [{},\n{\"b\": \"h\\u0065re\"}]}", "a[1].b"},
		{registry.JSONC, "{ // \"here\",\n\"a\": [0,\n\"here\",]}", "a[1]"},
		{registry.TOML, "[[a]] # here\n[[a]]\nb.c = {d = 'here'}\n", "a[1].b.c.d"},
		{registry.TOML, "[a.'here']\nb = [\n'here']\n", "a.here.b[0]"},
		{registry.Starlark, "f(a = [ # here\n\"x\",\n\"here\"])\n", "f[0].a[1]"},
		{registry.Frontmatter, "---\na:\n  - b: here\nbad: x: y\n---\n", "a[0].b"},
	} {
		doc, path, line := document(c.text), "", 0
		root, fault := Parse(doc, c.syntax)
		for node := range root.All() {
			if node.String() == "here" {
				path, line = node.Path(), doc.Line(node.Offset)
			}
		}
		if fault != nil || path != c.path || line != 3 {
			t.Errorf("%q: %s on line %d, fault %+v", c.text, path, line, fault)
		}
	}
}

func TestAFaultNamesWhatAPasteLeftBehind(t *testing.T) {
	for _, c := range []struct {
		syntax     registry.Syntax
		text, want string
	}{
		{registry.JSON, "{\"é\": 1,\n\u00a0\"a\": 1}", "U+00A0"},
		{registry.JSON, "{\n“a”: 1}", "curly quote"},
		{registry.JSON, "{\n\"a\"： 1}", "it has ： outside a string"},
		{registry.JSON, "\n```json\n{}\n```", "code fence"},
		{registry.JSONC, "{\n\"a\": \"C:\\Users\"}", "backslash"},
		{registry.JSON, "{\n\"a\": \"é", "unexpected end"},
		{registry.TOML, "b = 'é'\na\u00a0= 1\n", "U+00A0"},
		{registry.TOML, "b = 1\na = “x”\n", "curly quote"},
		{registry.TOML, "b = 1\na = \"C:\\Program\"\n", "backslash"},
		{registry.TOML, "'é' = 1\n'é' = 2\n", "already defined"},
	} {
		doc := document(c.text)
		if _, fault := Parse(doc, c.syntax); fault == nil || !strings.Contains(fault.Detail, c.want) || doc.Line(fault.Offset) != 2 {
			t.Errorf("%q: got %+v, want %s on line 2", c.text, fault, c.want)
		}
	}
}

func TestNestingCannotOverflowTheStack(t *testing.T) {
	for _, syntax := range []registry.Syntax{registry.JSON, registry.TOML, registry.Starlark} {
		if root, fault := Parse(document("a = "+strings.Repeat("[", 1_000_000)), syntax); root != nil || fault == nil {
			t.Errorf("syntax %d: want only a fault", syntax)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a": [1, {"a": null}], "a": "b"}`, "{/* , */ \"a\": 1,} /*", "[a]\nb = 1\n[a.b.c]\n[[a]]\n", "f(a = [\"b\"], *c)\n", "---\na: &x [*x]\nb:\n- {c: d}\n---\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for syntax := registry.JSON; syntax <= registry.Frontmatter; syntax++ {
			root, _ := Parse(document(text), syntax)
			for node := range root.All() {
				if node.Offset < 0 || node.Offset > len(text) {
					t.Errorf("syntax %d puts %s at %d", syntax, node.Path(), node.Offset)
				}
			}
		}
		root, fault := Parse(document(text), registry.JSON)
		if strings.TrimSpace(text) != "" && json.Valid([]byte(text)) != (fault == nil) {
			t.Errorf("the fault is %+v", fault)
		}
		var want, got any
		again, _ := json.Marshal(root.Value())
		if json.Unmarshal([]byte(text), &want) == nil && json.Unmarshal(again, &got) == nil && !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
