package textfile

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestDecodeUndoesEachEncoding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Seeded, so that a failure repeats.
	pieces := []string{"a", "rule ", "\n", "é", "語", "😀"}
	for length := range 300 {
		var written strings.Builder
		for range length {
			written.WriteString(pieces[random.IntN(len(pieces))])
		}
		want := written.String()
		for _, mark := range []string{"", "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"} {
			saved, err := EncodeLike([]byte(mark), want)
			if err != nil {
				t.Fatal(err)
			}
			checked, _ := Decode(saved)
			if unchecked, _ := DecodeUnchecked(string(saved)); checked != want || unchecked != want {
				t.Fatalf("with the mark %q, %q became %q and %q", mark, want, checked, unchecked)
			}
		}
	}
}

func TestOnlyDecodeMendsInvalidBytes(t *testing.T) {
	saved := strings.Repeat("a", 500) + "caf\xe9"
	if got, _ := Decode(saved); got != strings.TrimSuffix(saved, "\xe9")+"\uFFFD" {
		t.Errorf("Decode gave %q", got)
	}
	if got, _ := DecodeUnchecked(saved); got != saved {
		t.Errorf("DecodeUnchecked gave %q", got)
	}
}
