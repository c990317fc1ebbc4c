package markdown

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

type fields = map[string]any

func TestParseFrontmatterReadsWhatPeopleType(t *testing.T) {
	for _, test := range []struct {
		name, header string
		want         fields
		quirk        string
	}{
		{"plain", "trigger: glob\nglobs: src/**", fields{"trigger": "glob", "globs": "src/**"}, ""},
		{"quoted", `"trigger": 'always_on'`, fields{"trigger": "always_on"}, ""},
		{"comments", "# why\ntrigger: manual # for now", fields{"trigger": "manual"}, ""},
		{"empty values", "trigger: always_on\nglobs:\ndescription: ~", fields{"trigger": "always_on"}, ""},
		{"indented mapping", "  trigger: glob\n  globs: a", fields{"trigger": "glob", "globs": "a"}, ""},
		{"folded text", "description: >\n  Use for\n  refunds.", fields{"description": "Use for refunds."}, ""},
		{"quote that runs on", "description: \"Use for\nrefunds.\"", fields{"description": "Use for refunds."}, ""},
		{"list", "globs:\n- a\n- b", fields{"globs": []any{"a", "b"}}, ""},
		{"object", "metadata:\n  icon: x", fields{"metadata": fields{"icon": "x"}}, ""},
		{"other scripts", "mô tả: 退款规则", fields{"mô tả": "退款规则"}, ""},
		{"bare star", "globs: *.ts, *.tsx", fields{"globs": "*.ts, *.tsx"}, "bare-star"},
		{"bare stars in a list", "globs:\n  - *.ts\n  - *.tsx", fields{"globs": []any{"*.ts", "*.tsx"}}, "not-yaml"},
		{"negated glob", "globs: !*.md", fields{"globs": "!*.md"}, "not-yaml"},
		{"colon in a text", "description: Use when: reviewing", fields{"description": "Use when: reviewing"}, "unquoted-colon"},
		{"key set twice", "trigger: manual\ntrigger: glob", fields{"trigger": "glob"}, "repeated-key"},
		{"alias", "a: &x [1, 2]\nb: *x", fields{"a": []any{"1", "2"}, "b": "*x"}, "bare-star"},
	} {
		t.Run(test.name, func(t *testing.T) {
			text := "---\n" + test.header + "\n---\nBody.\n"
			header, bodyStart := ParseFrontmatter(text)
			var quirks []string
			for _, quirk := range header.Quirks {
				quirks = append(quirks, quirk.Kind)
			}
			if header.State != Valid || !reflect.DeepEqual(header.Fields, test.want) || strings.Join(quirks, " ") != test.quirk {
				t.Errorf("got %s %v with quirks %q, want %v with %q", header.State, header.Fields, quirks, test.want, test.quirk)
			}
			if body := text[bodyStart:]; body != "Body.\n" {
				t.Errorf("the body is %q", body)
			}
		})
	}
}

func TestParseFrontmatterNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"---\ntrigger: glob\n":                                            "unclosed 1",
		"---\na: b\ntrigger:glob\n---\n":                                  "no-space 3",
		"---\ntrigger:\u00a0glob\n---\n":                                  "odd-space 2",
		"---\ntrigger：glob\n---\n":                                        "wide-colon 2",
		"---\ntrigger = glob\n---\n":                                      "stray-line 2",
		"---\na: b\nglobs: [a, b\n---\n":                                  "open-value 3",
		"---\na: " + strings.Repeat("b", maxFrontmatterBytes) + "\n---\n": "too-large 1",
	} {
		header, _ := ParseFrontmatter(text)
		if header.State != Invalid {
			t.Errorf("%.40q is %s", text, header.State)
		} else if got := fmt.Sprint(header.Error.Kind, " ", header.Error.Line); got != want {
			t.Errorf("%.40q: got %s, want %s", text, got, want)
		}
	}
}

func TestParseFrontmatterNeedsAFenceFirst(t *testing.T) {
	for _, text := range []string{"", "# Title\n---\na: b\n---\n", "----\na: b\n----\n", "```\n---\na: b\n---\n```\n"} {
		if header, bodyStart := ParseFrontmatter(text); header.State != Absent || bodyStart != 0 {
			t.Errorf("%q is %s, with its body at %d", text, header.State, bodyStart)
		}
	}
}

// Whatever a YAML library writes must come back as it was, and with no remark.
func TestParseFrontmatterAgreesWithYAML(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Tests must repeat.
	pieces := []string{"*.ts", ": ", " #", "\"", "'", "[", "}", "- ", "\n", "word ", "退款", "\\", "|", "&a", "true", "---"}
	for range 2000 {
		want := fields{}
		for _, key := range []string{"description", "globs", "name"} {
			var value strings.Builder
			for range 1 + random.IntN(8) {
				value.WriteString(pieces[random.IntN(len(pieces))])
			}
			if text := strings.TrimSpace(value.String()); text != "" {
				want[key] = text
			}
		}
		written, err := yaml.Marshal(want)
		if err != nil {
			t.Fatal(err)
		}
		header, _ := ParseFrontmatter("---\n" + string(written) + "---\n")
		if header.State != Valid || header.Quirks != nil || !reflect.DeepEqual(header.Fields, want) {
			t.Fatalf("%s\ngave %s %q with quirks %v", written, header.State, header.Fields, header.Quirks)
		}
	}
}

func TestList(t *testing.T) {
	for _, test := range []struct {
		value any
		want  []string
	}{
		{"*.ts, *.tsx,", []string{"*.ts", "*.tsx"}},
		{"src/*.{ts,tsx},docs/**", []string{"src/*.{ts,tsx}", "docs/**"}},
		{`["*.go", '*.mod']`, []string{"*.go", "*.mod"}},
		{"[id]/page.tsx", []string{"[id]/page.tsx"}},
		{[]any{"a, b", "c"}, []string{"a", "b", "c"}},
		{nil, nil},
	} {
		if got := List(test.value); !slices.Equal(got, test.want) {
			t.Errorf("List(%q) = %q, want %q", test.value, got, test.want)
		}
	}
}

func FuzzParseFrontmatter(f *testing.F) {
	f.Add("---\ntrigger: glob\nglobs: *.ts, {a,b}\n---\nBody\n")
	f.Add("\n---\n  a: \"b\nc\"\n  d:\n  - *e\n---\n---\nf: g\n---")
	f.Add("---\na: &x [*x]\nb: |\n\tc\n...\n---")
	f.Fuzz(func(t *testing.T, text string) {
		header, bodyStart := ParseFrontmatter(text)
		if bodyStart < 0 || bodyStart > len(text) || (header.State == Invalid) != (header.Error != nil) {
			t.Fatalf("%s with error %v, and its body at %d", header.State, header.Error, bodyStart)
		}
		lines := strings.Split(text, "\n")
		for _, key := range header.Keys {
			if !strings.Contains(lines[key.Line-1], key.Raw) {
				t.Errorf("line %d does not hold %q", key.Line, key.Raw)
			}
			if slices.Contains(List(header.Fields[key.Name]), "") {
				t.Errorf("%s lists an empty item", key.Name)
			}
		}
	})
}
