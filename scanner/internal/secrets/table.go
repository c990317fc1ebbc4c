package secrets

import (
	"bytes"

	"agy-audit/internal/lazy"
)

// headerChars are all that a table's header holds.
var headerChars = charsOf(letters + " _-|,\t*")

var (
	columnListChars = charsOf(letters + digits + "_, `\"[]")
	// sqlValue matches one value of a row and its comma, and sqlRow the way from a list of columns to the first row.
	sqlValue = lazy.Regexp(`^(?:'[^']*'|"[^"]*"|\w*\([^()]*\)|[^,()]*),\s*`)
	sqlRow   = lazy.Regexp(`^(?i)\)\s*values\s*\(\s*`)
)

// inserted reads the value of a column in "INSERT INTO users (name, password) VALUES (…)".
func (b *binding) inserted() bool {
	const reach = 400
	end := columnListChars.after(b.text, b.end, b.end+reach)
	rest := b.text[end:min(len(b.text), end+reach)]
	if next := spaceChars.after(rest, 1, len(rest)); !hasAt(rest, 0, ")") || !hasAt(rest, next, "VALUES") && !hasAt(rest, next, "values") {
		return false
	}
	at := len(sqlRow().Find(rest))
	for range bytes.Count(b.text[columnListChars.before(b.text, b.start, b.start-reach):b.start], []byte(",")) {
		at += len(sqlValue().Find(rest[at:]))
	}
	return b.takeQuoted(end+at, asData)
}

// column returns the cells below a name that heads a column, in CSV, Markdown or what a database's shell prints.
func (n name) column() (cells []span) {
	const widest, mostRows = 400, 100
	text := n.text
	rest := span{n.end, headerChars.after(text, n.end, n.end+widest)}
	if rest.end == len(text) || !lineBreak[text[rest.end]] {
		return nil
	}
	header := span{headerChars.before(text, n.start, n.start-widest), rest.end}
	mark := bytes.IndexAny(bytes.TrimSpace(header.in(text)), "|,\t")
	if mark < 0 || header.start > 0 && text[header.start-1] != '\n' && text[header.start-1] != '"' {
		return nil
	}
	separator := bytes.TrimSpace(header.in(text))[mark:][:1]
	index, count := bytes.Count(text[header.start:n.start], separator), bytes.Count(header.in(text), separator)
	if bytes.HasSuffix(header.in(text), []byte(",")) || bytes.Contains(header.in(text), []byte(", ")) {
		return nil // a list in a program
	}
	for row := header; len(cells) < mostRows; {
		start := lineBreak.after(text, row.end, row.end+2)
		row = span{start, lineAround(text, span{start, start}, widest).end}
		if row.len() > 0 && len(bytes.Trim(row.in(text), "-+|:= \r")) == 0 && len(cells) == 0 && start < header.end+3 {
			continue // the rule below the header
		}
		parts := bytes.Split(row.in(text), separator)
		if len(parts) != count+1 {
			break
		}
		at := row.start + len(bytes.Join(parts[:index], separator)) + min(index, 1)
		end := at + len(parts[index])
		cells = append(cells, literalAt(text[:end], blanks.after(text, at, end)).span)
	}
	return cells
}
