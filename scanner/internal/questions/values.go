package questions

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"agy-audit/internal/lazy"
)

const bareName = `(?:\(Recommended\) )?[\p{Lu}\pN][^\s,]*(?: [^\s,]+){0,2}`

var (
	closingQuotes = map[rune]rune{'"': '"', '\'': '\'', '`': '`', '“': '”', '‘': '’'}

	optionField     = lazy.Regexp(`(?i)\b(?:label|title|text|name)["']?\s*[:=]\s*`)
	optionSeparator = lazy.Regexp("^`?\\s*(?:[,/|，、]\\s*(?:or |and )?|or |and )\\s*")
	bareNames       = lazy.Regexp(`\A(?:` + bareName + `, ){2,}` + bareName + `\.?(?m:$)`)
	optionOrdinal   = lazy.Regexp(`^(?i:option \w{1,2}\b|\[[ \w]\]|\(?\w[).] |\d\d[).] |(?:label|title):)[\s:.)–—-]*`)
	optionAdvice    = lazy.Regexp(`(?i)\((?:recommended|default|current \w+)\):?`)
	optionDetail    = lazy.Regexp(`:\s| [-–—→] |—| -> `)
	optionMarkup    = strings.NewReplacer("*", "", "`", "", "__", "")
)

// optionLabel reduces an option as written to the words that name it.
func optionLabel(written string) string {
	const dress = " \t\n_\"'“”‘’.…:,;"
	label := strings.TrimLeft(optionAdvice().ReplaceAllString(optionMarkup.Replace(written), ""), dress)
	label = optionOrdinal().ReplaceAllString(label, "")
	return strings.Trim(optionDetail().Split(label, 2)[0], dress)
}

// optionReader reads the values after an "options" key. Skills write them as
// JSON, Python or JavaScript, often loosely, so no strict parser would do.
type optionReader struct {
	text string
	at   int
}

// read returns nil when no list of values starts here. It never moves back, so a
// caller that goes on from r.at reads each byte once.
func (r *optionReader) read() []Option {
	r.skipSpace()
	for _, opening := range []string{"[", "`["} {
		if strings.HasPrefix(r.text[r.at:], opening) {
			r.at += len(opening)
			return r.array()
		}
	}
	if row := r.row(); row != nil {
		return row
	}
	return r.bareRow()
}

// bareRow reads a line of short names with no quotes: EU, North America, Other.
func (r *optionReader) bareRow() (options []Option) {
	for name := range strings.SplitSeq(bareNames().FindString(r.text[r.at:]), ", ") {
		if name != "" {
			options = append(options, Option{Label: optionLabel(name), Start: r.at, End: r.at + len(name)})
			r.at = min(r.at+len(name+", "), len(r.text))
		}
	}
	return options
}

func (r *optionReader) array() (options []Option) {
	for r.skipSpace(); r.at < len(r.text); r.skipSpace() {
		start := r.at
		r.skipValue()
		if written := strings.TrimSpace(r.text[start:r.at]); written != "" {
			options = append(options, Option{Label: valueLabel(written), Start: start, End: start + len(written)})
		}
		if r.at == len(r.text) {
			break
		}
		end, size := utf8.DecodeRuneInString(r.text[r.at:])
		if r.at += size; end == ']' {
			return options
		}
	}
	return nil
}

// row reads quoted strings with no brackets around them: "Ship", "Hold" or "Drop".
func (r *optionReader) row() (options []Option) {
	for {
		start := r.at
		if !r.skipString() {
			return options
		}
		options = append(options, Option{Label: optionLabel(r.text[start:r.at]), Start: start, End: r.at})
		separator := optionSeparator().FindString(r.text[r.at:])
		if separator == "" {
			return options
		}
		r.at += len(separator)
	}
}

// skipValue moves to the comma or bracket that ends an element of the array.
func (r *optionReader) skipValue() {
	depth, inWord := 0, false
	for r.at < len(r.text) {
		if !inWord && r.skipString() {
			continue
		}
		c, size := utf8.DecodeRuneInString(r.text[r.at:])
		switch {
		case depth == 0 && (c == ',' || c == '，' || c == ']'):
			return
		case strings.ContainsRune("[{(", c):
			depth++
		case strings.ContainsRune("]})", c):
			depth = max(depth-1, 0)
		}
		inWord = unicode.IsLetter(c) // an apostrophe opens no string
		r.at += size
	}
}

// skipString moves past a quoted string, or to the end of the line if it is never closed.
func (r *optionReader) skipString() bool {
	opening, size := utf8.DecodeRuneInString(r.text[r.at:])
	closing, quoted := closingQuotes[opening]
	if !quoted {
		return false
	}
	escaped := false
	for r.at += size; r.at < len(r.text) && r.text[r.at] != '\n'; {
		c, size := utf8.DecodeRuneInString(r.text[r.at:])
		if r.at += size; c == closing && !escaped {
			break
		}
		escaped = c == '\\' && !escaped
	}
	return true
}

// skipSpace also skips comments, and the marks of a block quote.
func (r *optionReader) skipSpace() {
	for {
		rest := strings.TrimLeft(r.text[r.at:], " \t\n>")
		r.at = len(r.text) - len(rest)
		if !strings.HasPrefix(rest, "// ") && !strings.HasPrefix(rest, "# ") {
			return
		}
		comment, _, _ := strings.Cut(rest, "\n")
		r.at += len(comment)
	}
}

// valueLabel names an element: a string, bare words, or an object with a label.
func valueLabel(written string) string {
	value := &optionReader{text: written}
	if field := optionField().FindStringIndex(written); field != nil && written[0] == '{' {
		value.at = field[1]
	}
	if start := value.at; value.skipString() {
		written = written[start:value.at]
	}
	return optionLabel(written)
}
