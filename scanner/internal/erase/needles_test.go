package erase

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"agy-audit/scanner/internal/history/historytest"
)

const testKey = "key_" + "n7Qa2Zr9" + "Bm4Xc6Lp1Vd8Hs3Tk5Wy0Fg"

func masked(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	n := newNeedles([]Secret{{Value: testKey, Prefix: "key_"}}, nil)
	if err := n.stream(t.Context(), strings.NewReader(text), false, &out, func(hit, int64) {}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestOnlyCopiesAreMasked(t *testing.T) {
	wide := func(text string) string { return strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	sibling, signed := testKey[:len(testKey)-1]+"z", `{"thinking": "so \"`+testKey+`", "signature": "c2ln"}`
	// The tag of field 8 is "B", which is the key's next character.
	title := func(text string) string {
		return historytest.Field(historytest.Field(text, 4)+historytest.Field("\x01", 8), 30)
	}
	for text, want := range map[string]string{
		wide(testKey):                     wide(crosses(testKey)),
		`"cut\n` + testKey[5:] + `"`:      `"cut\n` + crosses(testKey[5:]) + `"`,
		"key_ and key_n7Q and " + sibling: "key_ and key_n7Q and " + sibling,
		title(testKey[:12]):               title(crosses(testKey[:12])),
		signed:                            signed,
		`{"thinking":"` + testKey + `"}`:  `{"thinking":"` + crosses(testKey) + `"}`,
	} {
		if got := masked(t, text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestANumberInJSONStaysOne(t *testing.T) {
	const pin = "4821397560218834"
	hits := newNeedles([]Secret{{Value: pin}}, nil).find([]byte(`{"pin": `+pin+`, "said": "`+pin+`"}`), false)
	if len(hits) != 2 || string(hits[0].mask) != "0.00000000000000" || string(hits[1].mask) != crosses(pin) {
		t.Errorf("got %+v", hits)
	}
}

func TestACopyMayLieAcrossWindows(t *testing.T) {
	for _, at := range []int{windowSize - margin - 9, windowSize - margin, windowSize - 9} {
		filler := strings.Repeat(" ", at)
		if masked(t, filler+testKey+filler) != filler+crosses(testKey)+filler {
			t.Errorf("the copy at %d was missed", at)
		}
	}
}

func FuzzMaskKeepsJSONWhole(f *testing.F) {
	f.Add("a\n", "\x01", uint8(5), uint8(30))
	f.Add(`\`, `"`, uint8(0), uint8(255))
	f.Fuzz(func(t *testing.T, before, after string, from, length uint8) {
		piece := testKey[min(int(from), len(testKey)):min(int(from)+int(length), len(testKey))]
		text, _ := json.Marshal(before + piece + after)
		if got := masked(t, string(text)); len(got) != len(text) || !json.Valid([]byte(got)) || strings.Contains(got, testKey) {
			t.Errorf("%s became %s", text, got)
		}
	})
}
