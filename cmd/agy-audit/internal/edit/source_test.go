package edit

import (
	"bytes"
	"strings"
	"testing"
)

func FuzzLinesKeepEveryByte(f *testing.F) {
	for _, seed := range []string{"", "a\r\nb\n\r", "a\rb\r", "\xef\xbb\xbfa\xff\n", "\xff\xfea\x00\n\x00", "\xfe\xff\xd8"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var joined strings.Builder
		for _, line := range splitLines(string(data)) {
			joined.WriteString(line.text + line.end)
		}
		if joined.String() != string(data) {
			t.Errorf("%q became %q", data, &joined)
		}
		isUTF16 := bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
		if _, err := decode(data); err != nil && !isUTF16 {
			t.Errorf("%q: %v", data, err)
		}
	})
}
