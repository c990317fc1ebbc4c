package history

import (
	"bytes"
	"context"
)

// SchemaOf returns what a database means, or the zero schema for one that we know nothing of.
func SchemaOf(ctx context.Context, f *File) (schema Schema) {
	r := NewReader(ctx, Handlers{})
	r.Depth, r.schema = Header, &schema
	_ = f.Format(r, f) // any other format has no schema to give
	return schema
}

// Changeable returns an SQL condition on the rows of a table that may be overwritten, or "" for none.
func (s Schema) Changeable(table string) string {
	condition := "true"
	if s.Only != nil {
		condition = s.Only(table)
	}
	if fixed := s.Addressed[table]; condition != "" && fixed != "" {
		return "(" + condition + ") AND NOT (" + fixed + ")"
	}
	return condition
}

// EachText passes on as much of a file's decoded text as can be read.
func EachText(ctx context.Context, f *File, visit func([]byte)) {
	NewReader(ctx, Handlers{Text: func(p *Piece) { visit(p.Text) }}).readFile(f, Everything)
}

// IsBinary says whether the bytes are a message, and could not as well be text.
func (m Message) IsBinary() bool { return m.isValid() && !isPrintable(m) }

// EachString visits the innermost fields that have bytes, each with its offset.
func (m Message) EachString(visit func(offset int, field []byte)) {
	var walk func(value Message, depth int)
	walk = func(value Message, depth int) {
		// A message that holds only text can be printable, but then it starts with the tag of field 1.
		if depth == maxNesting || !value.IsBinary() && (!bytes.HasPrefix(value, []byte{'\n'}) || !value.isValid()) {
			visit(cap(m)-cap(value), value)
			return
		}
		for f := range value.fields() {
			walk(f.Bytes, depth+1)
		}
	}
	walk(m, 0)
}
