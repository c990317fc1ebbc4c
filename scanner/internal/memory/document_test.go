package memory

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"

	"agy-audit/scanner/facts"
)

func TestSpansCountUTF16UnitsOnLinesOfAnyLength(t *testing.T) {
	random, offsets := rand.New(rand.NewPCG(1, 0)), []int{0} //nolint:gosec // The test must repeat.
	var text strings.Builder
	for range 5000 {
		if random.IntN(300) == 0 {
			text.WriteString("\n")
		} else {
			text.WriteString([]string{"a", "é", "語", "😀"}[random.IntN(4)])
		}
		offsets = append(offsets, text.Len())
	}
	doc := &Document{File: facts.File{Text: text.String()}}
	units := func(s string) int { return len(utf16.Encode([]rune(s))) }
	for i, start := range offsets {
		end, before := offsets[min(i+random.IntN(200), len(offsets)-1)], doc.Text[:start]
		first, _, _ := strings.Cut(doc.Text[start:end], "\n")
		column := 1 + units(before[strings.LastIndex(before, "\n")+1:])
		want := facts.Span{Line: 1 + strings.Count(before, "\n"), Column: column, EndColumn: column + units(first)}
		if got := doc.Span(start, end); got != want {
			t.Fatalf("Span(%d, %d) = %+v, want %+v", start, end, got, want)
		}
	}
}

func TestDeriveComputesOnceForEachTextAndKey(t *testing.T) {
	var derived Derived
	computed := 0
	derive := func(text, key string, wantComputed int) {
		t.Helper()
		got := Derive(&Document{File: facts.File{Text: text}, derived: &derived}, key, func() string { computed++; return text + key })
		if got != text+key || computed != wantComputed {
			t.Errorf("Derive(%q, %q) = %q after %d computations, want %d", text, key, got, computed, wantComputed)
		}
	}
	derive("global", "a", 1)
	derive("global", "b", 2)
	derive("workspace", "a", 3)
	for range 20 {
		derived.NextScan()
		derive("global", "a", 3)
	}
	derive("workspace", "a", 4)
}

func BenchmarkSpansOnOneLongLine(b *testing.B) {
	text := strings.Repeat("é ", MaxBytes/3)
	for b.Loop() {
		doc := &Document{File: facts.File{Text: text}}
		for start := 0; start < len(text); start += 300 {
			doc.Span(start, start+2)
		}
	}
}
