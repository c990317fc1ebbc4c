package history

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	ht "agy-audit/scanner/internal/history/historytest"
)

func TestTranscriptsAsPeopleSaveThem(t *testing.T) {
	text := ht.LogLine(0, "USER_INPUT", "xin chào") + "\n" + ht.LogLine(1, "GENERIC", "a\nMARK_x") + "\n"
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
		return encoded
	}
	for name, saved := range map[string]string{
		"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "BOM": "\uFEFF" + text, "no last line end": strings.TrimSpace(text),
		"torn": text[:len(text)-3], "UTF-16LE": utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE": utf16(unicode.BigEndian, unicode.UseBOM), "UTF-16 without a mark": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
	} {
		t.Run(name, func(t *testing.T) {
			home := ht.NewHome(t)
			home.Write(ht.Transcript("c"), saved)
			o := read(t.Context(), home)
			expect(t, o.found, "MARK_x transcript_full.jsonl:2#1 tool-output")
			expect(t, o.prompts, "xin chào")
			expect(t, o.gaps)
		})
	}
}

// Markers lie close together, so that every boundary between pieces falls in or beside one.
func TestLongRecordsLoseAndInventNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // the test must repeat
	var text strings.Builder
	var want []string
	for line := 1; text.Len() < 3*pieceSize/2; line++ {
		name := fmt.Sprintf("MARK_%d_%s", line, strings.Repeat("z", random.IntN(400)))
		text.WriteString([]string{"<", "😀", `"`, "\t"}[random.IntN(4)] + name + "\n")
		want = append(want, name+" transcript_full.jsonl:2#1 tool-output", fmt.Sprintf("%s plan.md:%d model", name, line), name+" c.db#0 model")
	}
	home := ht.NewHome(t)
	home.Write(ht.Transcript("c"), ht.LogLine(0, "USER_INPUT", ""), ht.LogLine(1, "GENERIC", text.String()))
	home.Write(cli+"/brain/c/plan.md", text.String())
	home.Database(ht.Chat{ID: "c", Steps: []ht.Step{ht.Reply(text.String())}})
	expect(t, read(t.Context(), home).found, want...)
}

func TestAHugeValueIsReadInParts(t *testing.T) {
	home := ht.NewHome(t)
	huge := strings.Repeat("x ", largestValue/2) + "MARK_end"
	// The tag of field 8 is the letter B, which must not join the marker before it.
	payload := ht.Field(ht.Field(huge, 1)+ht.Field("MARK_next", 8)+ht.Field("MARK_signature", 4), 20)
	home.Database(ht.Chat{ID: "c", Steps: []ht.Step{{Type: 15, Payload: payload}}})
	home.SQL(cli+"/conversations/c.db", "CREATE TABLE t (k PRIMARY KEY) WITHOUT ROWID; INSERT INTO t VALUES ('MARK_key')")
	largest := 0
	o := read(t.Context(), home, func(r *Reader) {
		emit := r.text.emit
		r.text.emit = func(p *Piece) { largest = max(largest, len(p.Text)); emit(p) }
	})
	expect(t, o.found, "MARK_end c.db#0 model", "MARK_next c.db#0 model", "MARK_key c.db system")
	if largest > pieceSize+chunkSize {
		t.Errorf("a piece had %d bytes", largest)
	}
}

func TestAnImageStaysOpaqueAcrossPieces(t *testing.T) {
	home := ht.NewHome(t)
	image := "iVBORw0KGgo" + strings.Repeat("Ab1+", pieceSize/3) + "/MARK_noise/Ab1"
	home.Write(".claude/projects/p/s.jsonl", `{"type":"user","data":"`+image+`","text":"MARK_after","signature":"MARK_short"}`)
	expect(t, read(t.Context(), home).found, "MARK_after s.jsonl:1 typed", "MARK_short s.jsonl:1 typed")
}

func decoded(write func(*splitter)) []byte {
	var text []byte
	s := splitter{emit: func(p *Piece) { text = append(text, p.Text[p.from:p.to]...) }}
	s.begin(nil, nil)
	write(&s)
	s.end()
	return text
}

func FuzzUnescape(f *testing.F) {
	for _, seed := range []string{`a\nb\"c\\n\/`, `\u00e9\ud83d\ude00 and more`, `\ud83d\u0041\udc00`, `\u12`, `\x\`, `0123456\t89abcde\u003c`} {
		for cut := range len(seed) {
			f.Add([]byte(seed), cut)
		}
	}
	f.Fuzz(func(t *testing.T, raw []byte, cut int) {
		whole := decoded(func(s *splitter) { s.writeJSON(raw, false) })
		var want string
		if utf8.Valid(raw) && json.Unmarshal([]byte(`"`+string(raw)+`"`), &want) == nil && string(whole) != want {
			t.Errorf("got %q, encoding/json gives %q", whole, want)
		}
		cut = min(max(cut, 0), len(raw))
		if split := decoded(func(s *splitter) { s.writeJSON(raw[:cut], true); s.writeJSON(raw[cut:], false) }); !bytes.Equal(split, whole) {
			t.Errorf("cut at %d it gives %q, and whole %q", cut, split, whole)
		}
	})
}

func FuzzProtobuf(f *testing.F) {
	deep := "text"
	for range 2 * maxNesting {
		deep = ht.Field(deep, 1)
	}
	for _, seed := range []string{"", deep, ht.Typed("hi").Payload, "\x0a\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01", "\x0b\x0c", "x x x "} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		// Whatever its neighbour holds, a string comes out on a line of its own.
		blob := ht.Field(string(data), 2) + ht.Field("wanted", 8, 1) + ht.Field(string(data), 6)
		text := decoded(func(s *splitter) { s.writeValue(message(blob), nil, 0) })
		if !bytes.Contains(append([]byte("\n"), text...), []byte("\nwanted\n")) {
			t.Errorf("the string was lost: %q", text)
		}
		valid, err := eachLargeField(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), func(fieldNumber, *io.SectionReader) error { return nil })
		if err != nil || valid != message(data).isValid() {
			t.Errorf("read in parts it is valid: %t, %v", valid, err)
		}
	})
}

func BenchmarkUnescape(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // the benchmark must repeat
	var raw, text []byte
	for len(raw) < chunkSize {
		raw = append(raw, `\n\t\tif err := load(\"`+strings.Repeat("a", random.IntN(40))+`\"); n \u003c 1 {`...)
	}
	b.SetBytes(int64(len(raw)))
	for b.Loop() {
		text, _ = appendUnescaped(text[:0], raw, false)
	}
}
