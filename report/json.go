package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"agy-audit/internal/text"
)

func writeJSON(w io.Writer, doc any) error {
	data, err := encodeJSON(doc)
	if err != nil {
		return err
	}
	_, err = w.Write(data)
	return err
}

// encodeJSON gives JSON that is also safe to print to a terminal or a job's
// log. The extra escapes change no value.
func encodeJSON(doc any) ([]byte, error) {
	var raw bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(doc); err != nil {
		return nil, err
	}
	// What is replaced here can occur only inside strings.
	data := raw.Bytes()
	if text.LogCommand.Match(data) {
		data = text.LogCommand.ReplaceAll(data, []byte(`$1\u005b`))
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

// orEmpty keeps a nil slice from being written as null.
func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
