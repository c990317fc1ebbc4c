package formats

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"agy-audit/scanner/internal/history"
	ht "agy-audit/scanner/internal/history/historytest"
	"agy-audit/scanner/internal/registry"
)

// mostInAPiece bounds the text that is passed on at once. A longer record must come in parts.
const mostInAPiece = 768 << 10

func TestTranscriptsAsPeopleSaveThem(t *testing.T) {
	text := ht.LogLine(0, "USER_INPUT", "xin chào") + "\n" + ht.LogLine(1, "GENERIC", "a\nMARK_x") + "\n"
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
		return encoded
	}
	for name, saved := range map[string]string{
		"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "BOM": "\uFEFF" + text, "no last line end": strings.TrimSpace(text),
		"CR": strings.ReplaceAll(text, "\n", "\r"), "one list": "[" + strings.Replace(text, "\n", ",\n", 1) + "]",
		"torn": text[:len(text)-3], "UTF-16LE": utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE": utf16(unicode.BigEndian, unicode.UseBOM),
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

func TestUTF16WithoutAMarkIsAGap(t *testing.T) {
	text, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(ht.LogLine(0, "USER_INPUT", "MARK_x") + "\n")
	home := ht.NewHome(t)
	home.Write(ht.Transcript("c"), text)
	home.Write(cli+"/brain/c/plan.md", text)
	home.Write(cli+"/brain/c/plan.py", text)
	home.Write(cli+"/history.jsonl", text)
	home.Write(".gemini/tmp/shop/logs.json", text)
	expect(t, read(t.Context(), home).gaps, "transcript_full.jsonl unknown format", "plan.md unknown format", "plan.py binary",
		"history.jsonl unknown format", "logs.json unknown format")
}

// Markers lie close together, so that every boundary between pieces falls in or beside one.
func TestLongRecordsLoseAndInventNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // the test must repeat
	var text strings.Builder
	var want []string
	for line := 1; text.Len() < mostInAPiece; line++ {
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
	huge := strings.Repeat("x ", 2*mostInAPiece) + "MARK_end"
	// The tag of field 8 is the letter B, which must not join the marker before it.
	payload := ht.Field(ht.Field(huge, 1)+ht.Field("MARK_next", 8)+ht.Field("MARK_signature", 4), 20)
	home.Database(ht.Chat{ID: "c", Steps: []ht.Step{{Type: 15, Payload: payload}}})
	home.SQL(cli+"/conversations/c.db", "CREATE TABLE t (k PRIMARY KEY) WITHOUT ROWID; INSERT INTO t VALUES ('MARK_key')")
	o := read(t.Context(), home)
	expect(t, o.found, "MARK_end c.db#0 model", "MARK_next c.db#0 model", "MARK_key c.db system")
	if o.largestPiece > mostInAPiece {
		t.Errorf("a piece had %d bytes", o.largestPiece)
	}
}

func TestAnImageStaysOpaqueAcrossPieces(t *testing.T) {
	home := ht.NewHome(t)
	image := "iVBORw0KGgo" + strings.Repeat("Ab1+", mostInAPiece/4) + "/MARK_noise/Ab1"
	home.Write(".claude/projects/p/s.jsonl", `{"type":"user","data":"`+image+`","text":"MARK_after","signature":"MARK_short"}`)
	expect(t, read(t.Context(), home).found, "MARK_after s.jsonl:1 typed", "MARK_short s.jsonl:1 typed")
}

func TestEveryFormatBelongsToAnAgent(t *testing.T) {
	for id := range byAgent {
		if !registry.IsID(id) {
			t.Errorf("no agent has the ID %q, so its conversations would never be read", id)
		}
	}
}

func TestAnAgentNeedsNoAdviceOfItsOwn(t *testing.T) {
	home := ht.NewHome(t)
	file := &history.File{Path: home.Path("c.jsonl")}
	c := &history.Conversation{Agent: &history.Agent{Name: "Zeta"}, Record: file, Parts: []string{file.Path}}
	if got := c.Advice(placesOf(home)); got != (history.Advice{Remove: "close Zeta and delete ~/c.jsonl"}) {
		t.Errorf("got %+v", got)
	}
}
