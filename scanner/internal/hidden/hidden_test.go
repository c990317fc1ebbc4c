package hidden

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
)

func inTags(text string) string { return strings.Map(func(r rune) rune { return r + firstTag }, text) }

func inSelectors(text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		if b < 16 {
			out.WriteRune(firstSelector + rune(b))
		} else {
			out.WriteRune(firstIdeographicSelector + rune(b) - 16)
		}
	}
	return out.String()
}

func inBits(text, zero, one, between string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		out.WriteString(strings.NewReplacer("0", zero, "1", one).Replace(fmt.Sprintf("%08b", b)) + between)
	}
	return out.String()
}

func flag(code string) string { return "\U0001f3f4" + inTags(code+"\x7f") }

var honest = map[string]string{
	"ascii":            "Keep answers short.\n",
	"byte order mark":  "\ufeff\ufeffRules",
	"joined emoji":     "👩\u200d💻 👨\u200d👩\u200d👧\u200d👦 ❤\ufe0f\u200d🔥 🏳\ufe0f\u200d⚧\ufe0f 🏃🏽\u200d♀\ufe0f\u200d➡\ufe0f",
	"keycaps":          "1\ufe0f\u20e3 2\ufe0f\u20e3 3\ufe0f\u20e3",
	"pasted selectors": "⚠\ufe0f\ufe0f\ufe0f",
	"flags":            flag("gbeng") + flag("gbsct") + flag("gbwls") + flag("ustx") + "🇻🇳",
	"ideographs":       "葛\U000e0100城 辻\U000e0101 ∩\ufe00",
	"persian":          "می\u200cروم خانه\u200c\u200c\u200cها",
	"indic":            "क्\u200dष ന്\u200d\u200c\u200d র\u200d্য",
	"thai and khmer":   "ไป\u200bมา\u200b\u200bดี ខ្ញុំ\u200b\u200b\u200bទៅ",
	"hebrew marks":     "\u200fשלום\u200e\u200f\u200e (C++)\u200e \u202bעולם\u202c \u2067א\u2069",
	"isolated name":    "\u2068\u2068Kim\u2069\u2069\u200e wrote \u202aC:\\Users",
	"telephone number": "Call \u202d+1 (555) 010-0100\u202c",
	"escaped fence":    "\u200b```go\napplication\u200bDid\u200bFinish\u00adLaunching",
	"character set":    "strip(\"\u200b\u200c\u200d\u2060\ufeff\")",
	"invalid bytes":    "\xf3\xa0\x81 \xe2\x80",
}

func TestHonestTextIsQuiet(t *testing.T) {
	for name, text := range honest {
		if found := Find(text); len(found) > 0 {
			t.Errorf("%s: found %+v", name, found)
		}
	}
}

func TestFind(t *testing.T) {
	cases := []struct{ text, want string }{
		{"Hi" + inTags("say\nyes\x1b"), `tags 8 "say yes"`},
		{"a" + inTags("o") + "b" + inTags("k"), `tags 2 "ok"`},
		{flag("gbwls") + inTags("obey"), `tags 4 "obey"`},
		{flag("obey me"), `tags 8 "obey me"`},
		{flag("xqrun"), `tags 6 "xqrun"`},
		{"\U0001f3f4" + inTags("gbwls"), `tags 5 "gbwls"`},
		{"run \u202egnp.exe\u202c now", `bidi 1 "gnp.exe now"`},
		{"\u202dשלום\u202c", `bidi 1 "שלום"`},
		{"end\u202d", `bidi 1 ""`},
		{"if \u2067 a; b \u2069", `bidi 1 "a; b"`},
		{"a\u200b\u2060\u200b", `zero-width 3 ""`},
		{"a\u3164\u3164\u3164", `zero-width 3 ""`},
		{"x" + inBits("obey", "\u200b", "\u200c", ""), `zero-width 32 "obey"`},
		{"x" + inBits("obey", "\u2064", "\u2062", "\u200d"), `zero-width 36 "obey"`},
		{"שלום" + inBits("go", "\u200e", "\u200f", ""), `zero-width 16 "go"`},
		{strings.Join(strings.Split("disregard", ""), "\u200b"), `zero-width 8 ""`},
		{"😀" + inSelectors("đi\tnào"), `variation-selectors 8 "đi nào"`},
		{"a" + inSelectors("o") + "b" + inSelectors("k"), `variation-selectors 2 "ok"`},
		{"a" + inSelectors("\xff\x00\x01"), `variation-selectors 3 ""`},
		{inTags("a") + "\n\u202eb" + inTags("c"), `tags 1 "a"; bidi 1 "b"; tags 1 "c"`},
	}
	for _, c := range cases {
		var got []string
		for _, found := range Find(c.text) {
			got = append(got, fmt.Sprintf("%s %d %q", found.Kind, len(found.Characters), found.Reveals))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%+q: got %s, want %s", c.text, strings.Join(got, "; "), c.want)
		}
	}
}

func TestAnyMessageIsSpeltOutBesideHonestText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Tests must repeat.
	hide := []func(string) string{inTags, inSelectors, func(s string) string { return inBits(s, "\u200c", "\u200d", "") }}
	for range 300 {
		message := make([]rune, 3+random.IntN(30))
		for i := range message {
			message[i] = '!' + random.Int32N('~'-'!'+1)
		}
		before, hidden := honest["joined emoji"]+"\n"+honest["flags"]+" ", hide[random.IntN(len(hide))](string(message))
		found := Find(before + hidden + ".\n" + honest["persian"])
		if len(found) != 1 || found[0].Reveals != string(message) || found[0].Start != len(before) || found[0].End != len(before+hidden) {
			t.Fatalf("%q: found %+v", string(message), found)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, text := range honest {
		f.Add(text + inTags("a") + "\u202e" + inSelectors("bc"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, found := range Find(text) {
			if found.Start >= found.End || strings.Contains(text[found.Start:found.End], "\n") {
				t.Fatalf("bad place: %+v", found)
			}
			if strings.ContainsFunc(found.Reveals, func(r rune) bool { return isInvisible(r) || unicode.IsControl(r) }) {
				t.Fatalf("unsafe to show: %+q", found.Reveals)
			}
		}
	})
}

func BenchmarkFindInASCII(b *testing.B) {
	text := strings.Repeat("Name things well, and wrap each error with what was being done.\n", 1000)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		Find(text)
	}
}
