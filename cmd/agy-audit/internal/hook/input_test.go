package hook

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const failing = "(cannot be told)"

func applied(changes []change, before string) string {
	if len(changes) == 1 {
		if after, ok := changes[0].apply(before); ok {
			return after
		}
	}
	return failing
}

var patchCases = []struct{ before, section, after string }{
	{"", "Add File: a\n+one\n+\n+*** End Patch", "one\n\n*** End Patch\n"},
	{"a\nb\nc\n", "Update File: a\n@@\n a\n-b\n+B\n c", "a\nB\nc\n"},
	{"a\nb", "Update File: a\n-b\n+B", "a\nB\n"},
	{"x\n# One\nx\n# Two\nx\n", "Update File: a\n@@ # One\n-x\n+1\n@@ # Two\n-x\n+2", "x\n# One\n1\n# Two\n2\n"},
	{"x\ny\nx\n", "Update File: a\n@@\n-x\n+z\n*** End of File", "x\ny\nz\n"},
	{"a\nb\n", "Update File: a\n@@ a\n+c", "a\nb\nc\n"},
	{"a\n\nb\n", "Update File: a\n@@\n a\n\n-b\n+c\n", "a\n\nc\n"},
	{"  a \r\nb\r\n", "Update File: a\r\n@@\r\n-a\r\n+A", "A\nb\r\n"},
	{"a\n", "Update File: a\n@@\n-absent\n+b", failing},
	{"a\n", "Update File: a\n@@ absent\n-a\n+b", failing},
	{"a\n", "Update File: a\nno sign", failing},
	{"a\n", "Rewrite File: a\n+b", failing},
}

func TestPatchesApplyAsTheToolDoes(t *testing.T) {
	for _, c := range patchCases {
		if got := applied(parsePatch("*** Begin Patch\n*** "+c.section+"\n*** End Patch\n"), c.before); got != c.after {
			t.Errorf("%q on %q: got %q, want %q", c.section, c.before, got, c.after)
		}
	}
}

func TestReplacementsApplyAsTheToolDoes(t *testing.T) {
	several := tool{chunks: "chunks", old: "old", replacement: "new", all: "all", from: "from"}
	for _, c := range []struct{ before, chunks, after string }{
		{"a b", `{"old": "b", "new": "c"}`, "a c"},
		{"", `{"old": "", "new": "a"}`, "a"},
		{"a a", `{"old": "a", "new": "b", "all": true}`, "b b"},
		{"a\r\nb\r\n", `{"old": "a\nb", "new": "b\na"}`, "b\r\na\r\n"},
		{"x\nx\nx\n", `{"old": "x", "new": "1\n2", "from": 1}, {"old": "x", "new": "3", "from": 3}`, "1\n2\nx\n3\n"},
		{"a a", `{"old": "a", "new": "b"}`, failing},
		{"a", `{"old": "", "new": "b", "all": true}`, failing},
		{"a", `{"old": "a"}`, failing},
		{strings.Repeat("a", 1<<12), `{"old": "a", "all": true, "new": "` + strings.Repeat("b", 1<<12) + `"}`, failing},
	} {
		if got := applied(several.changes(gjson.Parse(`{"chunks": [`+c.chunks+`]}`)), c.before); got != c.after {
			t.Errorf("%.80s on %.20q: got %.20q, want %q", c.chunks, c.before, got, c.after)
		}
	}
}

// FuzzInput takes its text as a hook's whole input, and as a patch inside one.
func FuzzInput(f *testing.F) {
	for _, c := range patchCases {
		f.Add("*** Begin Patch\n*** "+c.section+"\n*** End Patch", c.before)
	}
	f.Add("*** Begin Patch\n*** Delete File: a\n*** Update File: b\n*** Move to: c\n*** End Patch", "")
	f.Add(`{"cwd": "/p", "tool_name": "Edit", "tool_input": {"file_path": "a", "old_string": "a", "new_string": "b", "replace_all": true}}`, "a a")
	f.Add(`{"cwd": "/p", "toolName": "create", "toolArgs": "{\"path\": \"a\", \"file_text\": \"b\"}"}`, "")
	f.Add(`{"toolCall": {"name": "multi_replace_file_content", "args": {"TargetFile": "/a",
		"ReplacementChunks": [{"TargetContent": "a", "ReplacementContent": "b", "StartLine": 2}]}}}`, "a\na\n")
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text, before string) {
		wrapped, _ := json.Marshal(object{"cwd": folder, "tool_name": "apply_patch", "tool_input": object{"command": text}})
		changes := codex().parse(string(wrapped)).changes
		for _, p := range Protocols() {
			changes = append(changes, p.parse(text).changes...)
		}
		for _, c := range changes {
			if !filepath.IsAbs(c.path) {
				t.Errorf("%q is not absolute", c.path)
			}
			if c.apply == nil {
				continue
			}
			if after, _ := c.apply(before); len(after) > mostInput+len(before)+3*len(text) {
				t.Errorf("the text grew to %d bytes", len(after))
			}
		}
	})
}
