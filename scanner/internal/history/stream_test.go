package history

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"

	ht "agy-audit/scanner/internal/history/historytest"
)

func TestAPackedFileIsReadUpToALimit(t *testing.T) {
	home := ht.NewHome(t)
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	home.Write("bomb.jsonl.zst", string(encoder.EncodeAll([]byte("first\n"+strings.Repeat(" ", 4<<20)+"\nlast"), nil)))
	var text []byte
	reader := NewReader(t.Context(), Handlers{Text: func(p *Piece) { text = append(text, p.Text...) }})
	reader.leastUnpacked = 1 << 20
	file := &File{Path: home.Path("bomb.jsonl.zst"), Format: JSONLines(func(*File) Dialect { return Dialect{} })}
	reader.Read(&Conversation{Files: []*File{file}}, Everything)
	if got := string(bytes.TrimSpace(text)); got != "first" || len(reader.Gaps) != 1 || reader.Gaps[0].Reason != ReasonTooLarge {
		t.Errorf("read %q, with the gaps %v", got, reader.Gaps)
	}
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
			f.Add([]byte(strings.Repeat(seed+strings.Repeat("]", cut), 5*blockSize/len(seed))), 9*cut)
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
		text := decoded(func(s *splitter) { s.writeValue(Message(blob), nil, 0) })
		if !bytes.Contains(append([]byte("\n"), text...), []byte("\nwanted\n")) {
			t.Errorf("the string was lost: %q", text)
		}
		valid, err := eachLargeField(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), func(FieldNumber, *io.SectionReader) error { return nil })
		if err != nil || valid != Message(data).isValid() {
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
