package history

import (
	"bufio"
	"strings"
	"testing"
)

// However a file is split into records, nothing but the punctuation between them is lost.
func FuzzRecords(f *testing.F) {
	for _, seed := range []string{"{\"a\":1}\r{\"b\":2}", "[{\"a\":\"}\\\"\"},\n{\"b\":[{}]}]", "{\n \"a\": \"torn\n}}x"} {
		f.Add(seed)
	}
	bare := strings.NewReplacer("[", "", "]", "", ",", "")
	letters := func(text string) string { return bare.Replace(strings.Join(strings.Fields(text), "")) }
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text[:min(len(text), chunkSize/2)], "")
		var joined strings.Builder
		for records := new(Reader).newRecords(bufio.NewReaderSize(strings.NewReader(text), chunkSize), true); records.next(); {
			joined.Write(records.start)
		}
		if letters(joined.String()) != letters(text) {
			t.Errorf("%q became %q", text, joined.String())
		}
	})
}
