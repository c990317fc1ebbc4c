package markdown

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestOffsetsLeadBackToWhatWasWritten(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"a", "é", " ", "\n", "\u00a0", "\u202f", "\u2007", "](", ")"} //nolint:gosec // It is a test.
	for range 200 {
		var written strings.Builder
		for range 30 {
			written.WriteString(pieces[random.IntN(len(pieces))])
		}
		d := Parse(written.String())
		for offset := range d.Text {
			if at := d.Written(offset); d.Plain(at) != offset || d.Text[offset] != ' ' && d.Text[offset] != written.String()[at] {
				t.Fatalf("%q: offset %d leads to %d", &written, offset, at)
			}
		}
	}
}
