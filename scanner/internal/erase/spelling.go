package erase

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"
)

// Secret is a value to look for.
type Secret struct {
	Story, Value string
	// Prefix is the start that its provider gives to every key.
	Prefix string
	// IsPrivateKey says that Value is only the start of a PEM body.
	IsPrivateKey bool
}

// spelling is one way to write a secret, with the mask written in the same way.
type spelling struct {
	*Secret
	text, mask []byte
	// shared is how much of its start other keys have too. A piece counts by what lies beyond.
	shared int
	// isEncoded is true of all but the value as it stands.
	isEncoded bool
}

// spell returns the forms in which a value is found in JSON, URLs, Markdown, UTF-16, hex and base64.
func spell(secret *Secret) (all []*spelling) {
	value, shared := secret.Value, len(secret.Prefix)
	switch {
	case secret.IsPrivateKey:
		const telling = 32 // the rest may be the format's own header
		value = value[max(0, len(value)-telling):]
	case strings.HasPrefix(value, "eyJ") && strings.Count(value, ".") == 2: // tokens of one issuer differ little before the signature
		shared = strings.LastIndex(value, ".")
	case isAddress(value): // a webhook's host, team and channel are no secret
		shared = strings.LastIndex(strings.TrimSuffix(value, "/"), "/") + 1
	case shared == 0 && !looksRandom(value): // a piece of a phrase is an ordinary word
		shared = len(value)
	}
	add := func(text, mask string) {
		isKnown := slices.ContainsFunc(all, func(s *spelling) bool { return string(s.text) == text })
		if s := (&spelling{secret, []byte(text), []byte(mask), shared * len(text) / len(value), all != nil}); text != "" && !isKnown {
			if strings.ContainsAny(text, `\"`) { // a piece could end inside an escape, or take the end of a string
				s.shared = len(text)
			}
			all = append(all, s)
		}
	}
	mask := crosses(value)
	if add(value, mask); secret.IsPrivateKey {
		return all
	}
	for _, text := range escapes(value) {
		add(text, crosses(text))
	}
	if isPlain(value) {
		return all
	}
	for _, encode := range encodings() {
		add(encode(value), encode(mask))
	}
	return all
}

func isAddress(value string) bool {
	host, _, hasPath := strings.Cut(strings.TrimPrefix(value, "https://"), "/")
	return hasPath && (strings.HasPrefix(value, "https://") || strings.HasSuffix(host, ".com"))
}

func isNumber(text string) bool { return strings.Trim(text, "0123456789") == "" }

func crosses(like string) string { return strings.Repeat("x", len(like)) }

func escapes(value string) []string {
	quote := func(text string, forHTML bool) string {
		var quoted bytes.Buffer
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(forHTML)
		_ = encoder.Encode(text) // a string cannot fail
		return quoted.String()[1 : quoted.Len()-2]
	}
	var ascii, units strings.Builder
	for _, r := range quote(value, false) {
		if r > unicode.MaxASCII {
			fmt.Fprintf(&ascii, `\u%04x`, r)
		} else {
			ascii.WriteRune(r)
		}
	}
	for _, r := range value {
		fmt.Fprintf(&units, `\u%04x`, r)
	}
	once := []string{
		quote(value, false), quote(value, true), ascii.String(), units.String(), url.QueryEscape(value), url.PathEscape(value),
		strings.ReplaceAll(quote(value, false), "/", `\/`), strings.ReplaceAll(value, "_", `\_`),
	}
	if typed, err := url.PathUnescape(value); err == nil && !isPlain(typed) { // a password that is known from a URL
		once = append(once, typed)
	}
	for _, text := range once { // a tool's arguments are JSON inside JSON
		once = append(once, quote(text, false), quote(text, true))
	}
	return once
}

func encodings() []func(string) string {
	all := []func(string) string{
		func(text string) string { return hex.EncodeToString([]byte(text)) },
		func(text string) string { // without its last zero, this is found in either byte order
			wide, _ := utf.UTF16(utf.LittleEndian, utf.IgnoreBOM).NewEncoder().String(text)
			return strings.TrimSuffix(wide, "\x00")
		},
	}
	for _, alphabet := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for shift := range 3 {
			// The characters at either end also hold bits of the neighbours, and so stay.
			all = append(all, func(text string) string {
				return alphabet.EncodeToString(append(make([]byte, shift), text...))[(8*shift+5)/6 : 8*(shift+len(text))/6]
			})
		}
	}
	return all
}

// isPlain is true of a password that could as well be a word or a number of the conversation.
func isPlain(value string) bool {
	const longestWord = 15
	return len(value) < shortestPiece || len(value) <= longestWord &&
		(isNumber(value) || strings.Trim(strings.ToLower(value[:1])+value[1:], "abcdefghijklmnopqrstuvwxyz-_") == "")
}

// looksRandom is true if letters and digits, or the two cases, take turns more often than words make them.
func looksRandom(value string) bool {
	turns, last := 0, 0
	for _, r := range value {
		class := 1 + slices.IndexFunc([]func(rune) bool{unicode.IsLower, unicode.IsUpper, unicode.IsDigit}, func(is func(rune) bool) bool { return is(r) })
		if class != 0 && last != 0 && class != last && (last != 2 || class != 1) { // a capital may start a word
			turns++
		}
		last = class
	}
	return len(value) >= 16 && 5*turns >= len(value)
}
