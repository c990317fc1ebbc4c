package secrets

// charset is a set of bytes.
type charset [256]bool

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	spaces  = " \t\n\f\r"
)

var (
	alphanumeric = charsOf(letters + digits)
	wordChars    = charsOf(letters + digits + "_")
	spaceChars   = charsOf(spaces)
)

func charsOf(members string) *charset {
	var set charset
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

// after returns where the run of members that starts at from ends, or limit if that is sooner.
func (c *charset) after(text []byte, from, limit int) int {
	limit = min(limit, len(text))
	for from < limit && c[text[from]] {
		from++
	}
	return from
}

// before returns where the run of members that ends at from starts, or limit if that is later.
func (c *charset) before(text []byte, from, limit int) int {
	limit = max(limit, 0)
	for from > limit && c[text[from-1]] {
		from--
	}
	return from
}

func (c *charset) holdsAll(text []byte) bool { return c.after(text, 0, len(text)) == len(text) }

// span is the part of a text from start up to end.
type span struct{ start, end int }

func (s span) len() int              { return s.end - s.start }
func (s span) in(text []byte) []byte { return text[s.start:s.end] }
