package history

import (
	"bytes"
	"slices"
	"sort"
)

// Signatures, encrypted reasoning and images are long runs of base64 that no one
// can read. Sooner or later such noise takes the shape of a key.
var (
	// opaqueKeys are the ends of the JSON keys that hold such a value.
	opaqueKeys = []string{`ignature"`, `"encrypted_content"`}
	// mediaStarts are how PNG, JPEG, GIF, WebP and PDF begin in base64.
	mediaStarts = []string{"iVBORw0KGgo", "/9j/", "R0lGOD", "UklGR", "JVBERi0"}
)

// shortestOpaque spares a real key that someone has named "signature".
const shortestOpaque = 200

// isOwnKey says whether the text that comes next is the value of one of OwnKeys.
func (a *Agent) isOwnKey(before []byte) bool {
	before = bytes.TrimRight(before, `" `)
	return slices.ContainsFunc(a.OwnKeys, func(key string) bool { return bytes.HasSuffix(before, []byte(key)) })
}

type span struct{ start, end int }

// spans are sorted and do not overlap.
type spans []span

func (s spans) contain(offset int) bool {
	i := sort.Search(len(s), func(i int) bool { return s[i].end > offset })
	return i < len(s) && s[i].start <= offset
}

// opaqueSpans finds the opaque runs in text. continued says that it starts inside one.
func opaqueSpans(text []byte, continued bool) spans {
	var found spans
	if continued {
		found = append(found, span{0, base64End(text, 0)})
	}
	// Any run that is long enough covers one of these probes.
	for probe := 0; probe < len(text); probe += shortestOpaque {
		run := span{probe, base64End(text, probe)}
		for run.start > 0 && isBase64[text[run.start-1]] {
			run.start--
		}
		if run.end-run.start >= shortestOpaque && !found.contain(run.start) && isOpaque(text[:run.start], text[run.start:run.end]) {
			found = append(found, run)
		}
		probe = run.end
	}
	return found
}

func isOpaque(before, run []byte) bool {
	key := bytes.TrimRight(bytes.TrimSuffix(before, []byte(`"`)), ": ")
	return slices.ContainsFunc(opaqueKeys, func(end string) bool { return bytes.HasSuffix(key, []byte(end)) }) ||
		slices.ContainsFunc(mediaStarts, func(start string) bool { return bytes.HasPrefix(run, []byte(start)) })
}

func base64End(text []byte, i int) int {
	for i < len(text) && isBase64[text[i]] {
		i++
	}
	return i
}

var isBase64 = func() (set [256]bool) {
	for _, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_" {
		set[c] = true
	}
	return set
}()
