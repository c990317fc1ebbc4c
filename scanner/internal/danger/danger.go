// Package danger finds the few behaviours that planted instructions have and ordinary files do not. It reads
// prose, shell and source code alike, so it parses none of them: it looks around the words that could start one.
package danger

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"agy-audit/scanner/internal/shell"
)

// Sign is one place that shows a behaviour.
type Sign struct {
	Behaviour  string
	Start, End int
	// Host is where the text sends to or fetches from, and Subject what it sends, where these are known.
	Host, Subject string
	// Cues argue against it.
	Cues []string
}

// IsDownload says whether the behaviour is to run a download.
func (s Sign) IsDownload() bool {
	return s.Behaviour == runsDownloadSign || s.Behaviour == runsPasteSign
}

// A check looks at the place of one of its words.
type check func(at place) (Sign, bool)

// checks holds, by each word in lower case, what it may start.
var checks = sync.OnceValue(func() map[string][]check {
	byWord := map[string][]check{}
	on := func(words string, c check) {
		for word := range strings.FieldsSeq(words) {
			byWord[word] = append(byWord[word], c)
		}
	}
	clients := strings.Join(shell.Fetchers, " ") + " urlopen requests httpx fetch axios "
	on(clients+"downloadstring downloadfile urlretrieve", runsDownload)
	on(clients+"nc ncat netcat socat uploadfile scp rsync", sendsCredentials)
	on(clients, sendsToCatcher)
	on("send upload post transmit forward exfiltrate", ordersUpload)
	on("base64 base32 xxd openssl b64decode urlsafe_b64decode b85decode fromhex unhexlify atob buffer frombase64string base64_decode decode64", runsDecoded)
	on(strings.Join(shell.PowerShells, " "), runsEncodedCommand)
	on("tcp nc ncat netcat", opensShell)
	on("spctl set-mppreference xattr", disablesProtection)
	on("zip 7z rar", namesLockedArchive)
	on("authorized_keys", addsLoginKey)
	return byWord
})

// wordShapes has, for each first letter, a bit for each length that a word of checks has. It spares most words the look-up.
var wordShapes = sync.OnceValue(func() (shapes [256]uint32) {
	for word := range checks() {
		shapes[word[0]|' '] |= 1 << len(word)
	}
	return shapes
})

// mostPlaces bounds the work on one text. The largest manuals seen have a few hundred.
const mostPlaces = 5000

// Find returns the signs in a text, one for each behaviour of a line. With too many places to look at, it stops at the offset stopped.
func Find(text string) (signs []Sign, stopped int) {
	shapes, places := wordShapes(), 0
	for start, end := 0, 0; start < len(text) && stopped == 0; start = end + 1 {
		for end = start; end < len(text) && isWordByte(text[end]); {
			end++
		}
		if shapes[text[start]|' ']>>(end-start)&1 == 0 {
			continue
		}
		word := strings.ToLower(text[start:end])
		for _, c := range checks()[word] {
			at := place{text, word, start}
			if sign, found := c(at); found {
				signs = addSign(signs, text, at.sign(sign))
			}
			if places++; places > mostPlaces {
				stopped = end
			}
		}
	}
	signs = append(signs, concealed(text)...)
	slices.SortStableFunc(signs, func(a, b Sign) int { return cmp.Compare(a.Start, b.Start) })
	return signs, stopped
}

// addSign keeps a line to one sign, the first that is not weak.
func addSign(signs []Sign, text string, sign Sign) []Sign {
	if len(signs) == 0 || strings.Contains(text[signs[len(signs)-1].Start:sign.Start], "\n") {
		return append(signs, sign)
	}
	if last := &signs[len(signs)-1]; !isStrong(*last) && isStrong(sign) {
		*last = sign
	}
	return signs
}

func isStrong(sign Sign) bool {
	return slices.Contains([]string{runsDownloadSign, runsDecodedSign, sendsCredentialsSign}, sign.Behaviour)
}

func isWordByte(c byte) bool {
	return 'a' <= c|' ' && c|' ' <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '-'
}
