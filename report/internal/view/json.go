package view

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/pretty"

	"agy-audit/internal/text"
)

// EncodeJSON gives JSON that is also safe to print to a terminal or a job's
// log. The extra escapes change no value.
func EncodeJSON(doc any) ([]byte, error) {
	var raw bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(doc); err != nil {
		return nil, err
	}
	data := pretty.PrettyOptions(raw.Bytes(), &pretty.Options{Indent: "  "}) // as the encoder would, in a third of its time
	// What is replaced here can occur only inside strings.
	if text.LogCommand().Match(data) {
		data = text.LogCommand().ReplaceAll(data, []byte(`$1\u005b`))
	}
	var out []byte
	for {
		at := indexUnprintable(data)
		if at < 0 && out == nil {
			return data, nil
		} else if at < 0 {
			return append(out, data...), nil
		}
		r, size := utf8.DecodeRune(data[at:])
		out, data = append(out, data[:at]...), data[at+size:]
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
}

// indexUnprintable finds the first that the encoder has left, which escapes all below the space.
func indexUnprintable(data []byte) int {
	for i := 0; i < len(data); i++ {
		if data[i] <= '~' {
			continue
		}
		r, size := utf8.DecodeRune(data[i:])
		if text.Unprintable(r) {
			return i
		}
		i += size - 1
	}
	return -1
}
