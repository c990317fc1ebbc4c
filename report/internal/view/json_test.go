package view

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"agy-audit/internal/text"
)

// FuzzEncodeJSON holds that the value stays, nothing unprintable does, and the layout is the standard library's.
func FuzzEncodeJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a": [], "b": {}, "c": [1, [2.5], {"d": null}], "e\\": "\"]},"}`, `"\u202e \u007f \udb40\udc41 é 語"`, `["##[error]", true]`, `-1e21`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		var want, got any
		if json.Unmarshal([]byte(source), &want) != nil {
			return
		}
		data, err := EncodeJSON(want)
		if err != nil || json.Unmarshal(data, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s became %s: %v", source, data, err)
		}
		if strings.ContainsFunc(strings.ReplaceAll(string(data), "\n", ""), text.Unprintable) {
			t.Errorf("%q is not safe to print", data)
		}
		var usual bytes.Buffer
		if err := json.Indent(&usual, data, "", "  "); err != nil || !bytes.Equal(usual.Bytes(), data) {
			t.Errorf("got the layout %s, want %s", data, &usual)
		}
	})
}
