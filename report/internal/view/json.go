package view

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"agy-audit/internal/text"
)

// EncodeJSON gives JSON that is also safe to print to a terminal or a job's
// log. The extra escapes change no value.
func EncodeJSON(doc any) ([]byte, error) {
	var raw bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(doc); err != nil {
		return nil, err
	}
	// What is replaced here can occur only inside strings.
	data := raw.Bytes()
	if text.LogCommand().Match(data) {
		data = text.LogCommand().ReplaceAll(data, []byte(`$1\u005b`))
	}
	hidden := func(r rune) bool { return r != '\n' && text.Unprintable(r) }
	var out []byte
	for {
		at := bytes.IndexFunc(data, hidden)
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
